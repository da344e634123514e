// Package listmodel predicts what a user will play over a session, a week and a month.
// Call [New], then [Model.NewScorer] for each list.
//
// Each prediction is a logistic model: a plain score, such as a decayed play count,
// plus a residual that is fitted to the user's own history.
//
//	stats.go      decayed counts by item, artist and album
//	undo.go       their rollback to midnight
//	context.go    co-occurrence with the open session, in the history and in the table
//	extractor.go  feature vectors
//	target.go     the plain scores
//	trainer.go    the personal fit
//
// The fit is a pure function of the events before a local midnight, so a list cannot change with a reload.
package listmodel

import (
	"math/bits"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/internal/dense"
)

// A Model caches one user's statistics and weights. Create a new one when the library's
// statistics change. It is not safe for concurrent use.
type Model struct {
	// Disabled is the set of groups that an ablation leaves out. Set it before the first query.
	Disabled Group

	catalog      *catalog.Catalog
	library      []LibraryStats
	listedCounts dense.Column[int32] // by artist: its items in the table or the library
	context      sessionContext      `memdump:"-"`

	trainingCount  int // the number of events that weights were fitted on
	weights        [targetCount]weights
	retentionHours float32
	stats          *Stats // as of the latest query
}

// New returns a model for the items of c. library may omit tracks that have no statistics.
func New(c *catalog.Catalog, library []LibraryStats) *Model {
	m := &Model{catalog: c, library: library}
	m.RefreshLibrary()
	return m
}

// RefreshLibrary accounts for items that have joined or left the library. They must have no plays and no library statistics.
func (m *Model) RefreshLibrary() {
	c := m.catalog
	clear(m.listedCounts)
	for item := range catalog.Item(c.CommittedLen()) {
		if isListed(c, item) && c.Canonical(item) == item {
			if artist := c.Artist(item); artist != catalog.None {
				*m.listedCounts.Ensure(artist)++
			}
		}
	}
}

// TruncateEvents discards what depends on the events from index count on, which have changed.
func (m *Model) TruncateEvents(count int) {
	switch {
	case m.stats == nil:
	case m.stats.canSeek(count):
		m.stats.undoUntil(count)
	default:
		m.stats = nil
	}
}

// A Query specifies the point in a user's history at which items are scored.
type Query struct {
	Events        []catalog.Event // a prefix of one history, which is append-only from query to query
	MidnightCount int             // how many of Events precede the user's latest midnight
	At            int64
	Horizon       Horizon
	Session       []catalog.Event // the open session and then the queue; only for the horizon Session

	Profile      *profile.Profile // as of Events
	IsSuppressed func(profile.Concept) bool
}

// GetStats returns the statistics of events, of which midnightCount precede the user's
// latest midnight. They are valid until the next call. It refits the weights if that is due.
func (m *Model) GetStats(events []catalog.Event, midnightCount int) *Stats {
	trainingCount := roundTrainingCount(midnightCount)
	if m.stats == nil || trainingCount != m.trainingCount || !m.stats.canSeek(len(events)) {
		m.stats = nil // lets the collector reclaim them during the fit
		m.stats, m.trainingCount = m.fit(events, trainingCount), trainingCount
	}
	m.stats.seek(events, midnightCount)
	return m.stats
}

// TrainingCount returns the number of events that the current weights were fitted on, or 0 if the next query must fit them.
func (m *Model) TrainingCount() int {
	if m.stats == nil {
		return 0
	}
	return m.trainingCount
}

// roundTrainingCount keeps the 6 leading bits of count, so that a refit is due after 2 to 3% more events.
func roundTrainingCount(count int) int {
	shift := max(bits.Len(uint(count))-6, 0)
	return count >> shift << shift
}
