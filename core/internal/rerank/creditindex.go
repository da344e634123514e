package rerank

import (
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/dense"
)

// A creditIndex finds the items that may credit a name, without parsing every credit in the catalog.
// It holds only the items that the catalog does not list under their one artist.
type creditIndex struct {
	catalog        *catalog.Catalog
	itemsByKeyHash map[uint32][]catalog.Item
	isSingleArtist dense.Column[bool] // by artist: its name is known to list no other

	itemCount, eventCount int // indexed so far
}

func newCreditIndex(c *catalog.Catalog) *creditIndex {
	return &creditIndex{catalog: c, itemsByKeyHash: map[uint32][]catalog.Item{}}
}

// update indexes the new items, and the items of new plays, which can add credits.
func (x *creditIndex) update(events []catalog.Event, finalizedCount int) {
	for i := x.eventCount; i < len(events) && x.itemCount > 0; i++ {
		x.addItem(events[i].Item)
	}
	for x.eventCount = finalizedCount; x.itemCount < x.catalog.CommittedLen(); x.itemCount++ {
		x.addItem(catalog.Item(x.itemCount))
	}
}

func (x *creditIndex) addItem(item catalog.Item) {
	c, artist := x.catalog, x.catalog.Artist(item)
	isPlain := c.HasPlainCredit(item)
	if isPlain && x.isSingleArtist.Get(artist) {
		return
	}
	names := c.ListPossibleCredits(item)
	if isPlain && len(names) == 1 && c.FindArtist(names[0]) == artist {
		*x.isSingleArtist.Ensure(artist) = true
		return
	}
	for _, name := range names {
		hash := hashString(0, track.ArtistKey(name))
		if items := x.itemsByKeyHash[hash]; len(items) == 0 || items[len(items)-1] != item {
			x.itemsByKeyHash[hash] = append(items, item)
		}
	}
}

// findItems returns a superset of the items that credit name, possibly with duplicates.
func (x *creditIndex) findItems(name string) []catalog.Item {
	return slices.Concat(x.catalog.ItemsByArtist(x.catalog.FindArtist(name)), x.itemsByKeyHash[hashString(0, track.ArtistKey(name))])
}
