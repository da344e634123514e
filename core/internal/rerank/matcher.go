package rerank

import (
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/dense"
)

// A matcher evaluates a request's [Filter]. It marks the possible matches in advance, because a
// selective filter leaves candidate generation with no cutoff, and so has to reject the whole catalog.
type matcher struct {
	catalog    *catalog.Catalog
	artistKeys map[string]bool

	isEnabled bool
	items     dense.Column[bool] // matches the tags and the years, and may match the artists
	artists   dense.Column[bool] // by artist: has such an item
}

// reset prepares m for the filter of s, and reuses its buffers.
func (m *matcher) reset(s *scope, credits *creditIndex) {
	c, f := s.catalog, &s.Filter
	*m = matcher{catalog: c, isEnabled: len(f.Artists)+len(f.Tags)+len(f.Years) > 0, items: m.items[:0], artists: m.artists[:0]}
	if !m.isEnabled {
		return
	}
	m.items, m.artistKeys = dense.Grow(m.items, c.Len()), map[string]bool{}
	var tags []catalog.Tag
	for _, name := range f.Tags {
		tags = append(tags, c.FindTag(name))
	}
	addItem := func(item catalog.Item) {
		if m.hasAnyYear(item, f.Years) && m.hasAnyTag(item, tags) {
			m.items[item], *m.artists.Ensure(c.Artist(item)) = true, true
		}
	}
	addItems := func(items []catalog.Item) {
		for _, item := range items {
			addItem(item)
		}
	}
	switch {
	case len(f.Artists) > 0:
		for _, name := range f.Artists {
			m.artistKeys[track.ArtistKey(name)] = true
			addItems(credits.findItems(name))
		}
	case len(tags) > 0:
		visitTaggedItems(c, tags, addItems)
	default:
		for item := range catalog.Item(c.Len()) {
			addItem(item)
		}
	}
}

// visitTaggedItems calls visit with groups of items that include every item with any of tags.
func visitTaggedItems(c *catalog.Catalog, tags []catalog.Tag, visit func([]catalog.Item)) {
	var isListed dense.Column[bool]
	for _, tag := range tags {
		*isListed.Ensure(tag) = true
		visit(c.ItemsByTag(tag))
	}
	// ItemsByTag omits the items outside the table that have a tag only through their artist.
	for artist := range catalog.Artist(c.Table.ArtistNames.Len()) {
		if slices.ContainsFunc(c.Table.ArtistTags.At(int(artist)), isListed.Get) {
			visit(c.ItemsByArtist(artist))
		}
	}
}

func (m *matcher) hasAnyYear(item catalog.Item, ranges []mix.YearRange) bool {
	return len(ranges) == 0 || slices.ContainsFunc(ranges, func(years mix.YearRange) bool {
		year := m.catalog.Year(item)
		return year != 0 && years.From <= year && year <= years.To
	})
}

func (m *matcher) hasAnyTag(item catalog.Item, tags []catalog.Tag) bool {
	return len(tags) == 0 || slices.ContainsFunc(tags, func(tag catalog.Tag) bool { return m.catalog.HasTag(item, tag) })
}

// mayMatch is the fast half of the filter. An item must also pass matchesCredits.
func (m *matcher) mayMatch(item catalog.Item) bool { return !m.isEnabled || m.items.Get(item) }

// mayMatchArtist reports whether any item of artist may match.
func (m *matcher) mayMatchArtist(artist catalog.Artist) bool {
	return !m.isEnabled || artist == catalog.None || m.artists.Get(artist)
}

func (m *matcher) matchesCredits(item catalog.Item) bool {
	return len(m.artistKeys) == 0 || m.catalog.CreditsAny(item, m.artistKeys)
}
