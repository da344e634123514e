package listmodel

import (
	"math"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/fastmath"
)

// LibraryStats are a host's statistics for one library track.
type LibraryStats struct {
	Item         catalog.Item
	PlayCount    int
	LastPlayedAt int64 // 0 if unknown
	Favorite     bool
}

// ListenCount returns the play count, which is at least 1 if LastPlayedAt is set.
func (l *LibraryStats) ListenCount() int {
	return min(max(l.PlayCount, int(fastmath.IntIndicator(l.LastPlayedAt != 0))), math.MaxUint16)
}

// addLibrary adds the library's counts as listens that have no order.
func (s *Stats) addLibrary(library []LibraryStats) {
	for i := range library {
		s.lastHour = max(s.lastHour, decay.ToHour(library[i].LastPlayedAt))
	}
	const undatedIdleHours = 90 * 24
	s.items = slices.Grow(s.items, len(library))
	for i := range library {
		entry, hour := &library[i], s.lastHour-undatedIdleHours
		if entry.LastPlayedAt != 0 {
			hour = decay.ToHour(entry.LastPlayedAt)
		}
		s.addLibraryEntry(entry, hour)
	}
	if len(s.libraryTags) > 0 {
		maxWeight := slices.Max(s.libraryTags)
		for tag := range s.libraryTags {
			s.libraryTags[tag] /= maxWeight
		}
	}
}

func (s *Stats) addLibraryEntry(entry *LibraryStats, hour decay.Hour) {
	item, count := s.ensureItem(entry.Item), int32(entry.ListenCount())
	item.LibraryPlayedAt, item.LibraryPlayCount = max(item.LibraryPlayedAt, entry.LastPlayedAt), max(item.LibraryPlayCount, uint16(count))
	item.IsFavorite = item.IsFavorite || entry.Favorite
	item.LastPlayedAt = max(item.LastPlayedAt, entry.LastPlayedAt)
	s.hasFavorites = s.hasFavorites || entry.Favorite
	if count > 0 {
		item.IsSeen = true
		item.addUnorderedListens(count, hour)
	}
	// A favorite with no count is still evidence for its artist, album and tags.
	count = max(count, 1)
	s.artists.Ensure(s.catalog.Artist(entry.Item)).addUnorderedListens(count, hour)
	s.albums.Ensure(s.catalog.Album(entry.Item)).addUnorderedListens(count, hour)
	for tag := range s.catalog.AllTags(entry.Item) {
		*s.libraryTags.Ensure(tag) += fastmath.Sqrt(float32(count))
	}
}
