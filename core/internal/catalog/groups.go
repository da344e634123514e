package catalog

import (
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/internal/dense"
)

// ItemsByArtist returns the items whose first artist, or whole joint credit, is artist.
func (c *Catalog) ItemsByArtist(artist Artist) []Item {
	if artist == None {
		return nil
	}
	return c.itemsByArtist.get(artist + 1)
}

// ItemsWithoutArtist returns the items that have no artist.
func (c *Catalog) ItemsWithoutArtist() []Item { return c.itemsByArtist.get(None + 1) }

// ItemsByTag returns the items that have the tag, directly or through their artist.
// It omits items outside the table that have it only through their artist.
func (c *Catalog) ItemsByTag(tag Tag) []Item { return c.itemsByTag.get(tag) }

// groups maps an artist or tag ID to its items.
type groups [][]Item

// newGroups returns empty groups whose capacities are sizes plus one sixteenth, in one allocation.
func newGroups(sizes []int32) groups {
	total := int32(0)
	for _, size := range sizes {
		total += size + size/16
	}
	g, buffer := make(groups, len(sizes)), make([]Item, total)
	for i, size := range sizes {
		size += size / 16
		g[i], buffer = buffer[:0:size], buffer[size:]
	}
	return g
}

// groupByArtist indexes its groups by artist + 1, because None is -1.
func groupByArtist(t *table.Table, itemCounts []int32) groups {
	g := newGroups(itemCounts)
	for item, artist := range t.Artist {
		g[artist+1] = append(g[artist+1], Item(item))
	}
	return g
}

func groupByTag(t *table.Table) groups {
	g := newGroups(t.TagCounts())
	for item := 0; item < t.Len() && len(g) > 0; item++ {
		for _, tag := range t.Tags.At(item) {
			g.add(tag, Item(item))
		}
		for _, tag := range t.ArtistTags.At(int(t.Artist[item])) {
			g.add(tag, Item(item))
		}
	}
	return g
}

func (g *groups) add(group int32, item Item) {
	if items := dense.EnsureIndex((*[][]Item)(g), group); len(*items) == 0 || (*items)[len(*items)-1] != item {
		*items = append(*items, item)
	}
}

func (g *groups) get(group int32) []Item {
	if group < 0 || int(group) >= len(*g) {
		return nil
	}
	return (*g)[group]
}
