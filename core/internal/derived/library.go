package derived

import (
	"maps"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/library"
	"github.com/ebb/ebb/core/internal/listmodel"
	"github.com/ebb/ebb/core/track"
)

// ReplaceLibrary moves the tracks of replacement into the library, instead of its own.
func (s *State) ReplaceLibrary(replacement *library.Library) {
	*s.sources.Library = *replacement
	s.Invalidate(Change{Scope: ScopeCatalog})
}

// AddToLibrary adds the tracks of added. Unless they have plays or statistics, nothing is replayed.
func (s *State) AddToLibrary(added *library.Library) {
	for source, metadata := range added.Tracks() {
		switch entry, edit := s.sources.Library.Upsert(metadata, source.GetStats()); {
		case s.timeline == nil:
		case edit == library.Replaced: // a catalog cannot remove a track's old names and tags
			s.Invalidate(Change{Scope: ScopeCatalog})
		case edit == library.StatsChanged:
			s.Invalidate(Change{Scope: ScopeUser})
		case edit == library.Added:
			s.addLibraryEntry(entry, metadata)
		}
	}
}

func (s *State) addLibraryEntry(entry *library.Entry, metadata *track.Track) {
	c := s.timeline.Catalog
	ambiguityCount, reassignmentCount := c.AmbiguityCount(), c.ReassignmentCount()
	switch entry.Item = c.AddToLibrary(metadata); {
	case c.AmbiguityCount() != ambiguityCount: // plays were assigned to items before this track was known
		s.Invalidate(Change{Scope: ScopeCatalog})
	case c.ReassignmentCount() != reassignmentCount:
		s.Invalidate(Change{Scope: ScopeUser})
	default:
		s.invalidateLibraryEntry(entry)
	}
}

// RemoveFromLibrary removes the tracks that have these ids.
func (s *State) RemoveFromLibrary(ids []track.ID) {
	for _, id := range ids {
		if entry, found := s.sources.Library.Remove(id); found && s.timeline != nil {
			s.timeline.Catalog.RemoveFromLibrary(entry.Item)
			s.invalidateLibraryEntry(&entry)
		}
	}
}

// invalidateLibraryEntry drops what is stale after entry has joined or left the library.
func (s *State) invalidateLibraryEntry(entry *library.Entry) {
	t, scope := s.timeline, ScopeLibrary
	if _, hasTotal := t.totals[entry.Item]; hasTotal || t.HasPlays(entry.Item) || entry.GetStats() != (library.Stats{}) {
		scope = ScopeUser
	}
	s.Invalidate(Change{Scope: scope})
}

// addLibraryToCatalog fills the catalog of t, which has no plays yet. The
// tracks of imported library files become known, but not playable.
func (s *State) addLibraryToCatalog(t *Timeline) {
	t.Catalog.ReserveLibrary(s.sources.Library.Len())
	for entry, metadata := range s.sources.Library.Tracks() {
		entry.Item = t.Catalog.AddToLibrary(metadata)
	}
	t.totals = map[catalog.Item]library.Stats{}
	for total := range s.sources.Log.Totals() {
		item := t.Catalog.Add(&total.Track)
		// A track without plays was stored because it is a favorite. One listen makes it evidence of taste.
		t.totals[item] = mergeStats(t.totals[item], library.Stats{PlayCount: max(total.PlayCount, 1), LastPlayedAt: total.At})
	}
}

// mergeStats takes the maximum of the counts, because a later copy of a library includes the earlier plays.
func mergeStats(a, b library.Stats) library.Stats {
	return library.Stats{PlayCount: max(a.PlayCount, b.PlayCount), LastPlayedAt: max(a.LastPlayedAt, b.LastPlayedAt), Favorite: a.Favorite || b.Favorite}
}

// collectLibraryStats returns the statistics of the host's library and of imported library files.
func (s *State) collectLibraryStats(t *Timeline) (collected []listmodel.LibraryStats) {
	addStats := func(item catalog.Item, stats library.Stats) {
		collected = append(collected, listmodel.LibraryStats{Item: item, PlayCount: stats.PlayCount, LastPlayedAt: stats.LastPlayedAt, Favorite: stats.Favorite})
	}
	totals := maps.Clone(t.totals)
	for entry := range s.sources.Library.Entries {
		if stats := entry.GetStats(); stats != (library.Stats{}) {
			addStats(entry.Item, mergeStats(stats, totals[entry.Item]))
			delete(totals, entry.Item)
		}
	}
	for _, item := range slices.Sorted(maps.Keys(totals)) {
		addStats(item, totals[item])
	}
	return collected
}
