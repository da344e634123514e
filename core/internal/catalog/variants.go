package catalog

import (
	"slices"

	"github.com/ebb/ebb/core/track"
)

// maxVariants limits the variants that one item retains. Later ones are matched against them, but not retained.
const maxVariants = 8

// HasName reports whether t names item, judging without IDs. It must agree with
// every variant of the item, so that a vague one cannot join two different tracks.
func (c *Catalog) HasName(item Item, t *track.Track) bool {
	local := c.locals.get(item)
	if local == nil && c.matchesTableName(item, t) {
		return true
	}
	isMatch := track.HasSameName(new(c.TrackNames(item)), t)
	for _, id := range c.locals.getVariantIDs(item) {
		if local.isRenamed {
			isMatch = isMatch || track.HasSameName(new(c.locals.decodeNames(id)), t)
		} else {
			isMatch = isMatch && track.HasSameName(new(c.locals.decodeNames(id)), t)
		}
	}
	return isMatch
}

// matchesTableName is the fast path of HasName: t has the table's exact name, and no other album.
func (c *Catalog) matchesTableName(item Item, t *track.Track) bool {
	return t.Title == c.Table.Titles.At(int(item)) && len(t.Artists) == 0 && t.Artist == c.Table.Credit(int(item)) &&
		isEqualOrZero(t.Album, c.Table.Albums.At(int(item)))
}

// getVariantIDs returns the encodings of the conflicting names and details that were merged into item. Most items have none.
func (s *localStore) getVariantIDs(item Item) []int32 {
	if local := s.get(item); local == nil || !local.hasVariants {
		return nil
	}
	return s.variantIDs[item]
}

// addVariant retains t, which is about to be merged into metadata, if the result would not describe both.
func (s *localStore) addVariant(item Item, metadata, t *track.Track) {
	ids := s.getVariantIDs(item)
	if len(ids) == 0 {
		if isMergeLossless(metadata, t) {
			return
		}
		ids = append(make([]int32, 0, 2), s.internTrack(metadata))
	}
	isRetained := slices.ContainsFunc(ids, func(id int32) bool {
		variant := s.decodeNames(id)
		return isMergeLossless(&variant, t) && variant.Album == t.Album && (variant.DurationMs == 0) == (t.DurationMs == 0)
	})
	if !isRetained && len(ids) < maxVariants {
		ids = append(ids, s.internTrack(t))
	}
	s.variantIDs[item], s.get(item).hasVariants = ids, true
}

// isMergeLossless reports whether a and b have equal names, and equal details where both have them.
func isMergeLossless(a, b *track.Track) bool {
	return a.Title == b.Title && a.Artist == b.Artist && slices.Equal(a.Artists, b.Artists) && isEqualOrZero(a.Album, b.Album) &&
		isEqualOrZero(a.TrackNumber, b.TrackNumber) && isEqualOrZero(a.DurationMs/1000, b.DurationMs/1000)
}

func isEqualOrZero[T comparable](a, b T) bool {
	var zero T
	return a == b || a == zero || b == zero
}
