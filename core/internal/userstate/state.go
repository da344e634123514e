// Package userstate maintains one user's indexes and statistics: the plays, linked by item
// and by artist, per-item and per-artist counts, transition rates, and the profile.
// Models read a [State]; it depends on no model's weights.
package userstate

import (
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/internal/dense"
	"github.com/ebb/ebb/internal/topk"
)

// checkpointInterval is the number of events that take a few milliseconds to observe.
const checkpointInterval = 4096

// A State indexes one user's events. The cost of an update or a lookup is
// independent of the history's length. It is not safe for concurrent use.
type State struct {
	catalog *catalog.Catalog
	profile *profile.Profile

	plays          []Play
	items, artists statsTable
	transitions    transitionStats
	unorderedItems []topk.Key // items, scored by their unordered listen counts
	favorites      favoriteCache

	undoLog        []undoRecord // one per tentative play, and per other play since the savepoint
	tentativeCount int
	savedProfile   *profile.Profile // as of the savepoint; nil if there is none
}

// An undoRecord contains the values that a play overwrote.
type undoRecord struct {
	item, artist ItemStats
	transitions  transitionStats
}

// New returns an empty State over c. A change to c's library invalidates it.
func New(c *catalog.Catalog) *State { return &State{catalog: c, profile: profile.New(c)} }

// Catalog returns the catalog that was passed to [New].
func (s *State) Catalog() *catalog.Catalog { return s.catalog }

// Profile returns the profile of the observed events, excluding tentative ones.
func (s *State) Profile() *profile.Profile { return s.profile }

// IsEmpty reports whether the user has neither plays nor unordered listens.
func (s *State) IsEmpty() bool { return len(s.plays) == 0 && len(s.unorderedItems) == 0 }

// Reserve allocates capacity for events, plus a margin. WebAssembly never
// releases memory, so incremental growth would raise the peak permanently.
func (s *State) Reserve(events []catalog.Event) {
	s.plays = dense.Reserve(s.plays, len(events))
	s.items.slots = dense.Grow(s.items.slots, s.catalog.Len())
	s.items.values = dense.Reserve(s.items.values, catalog.CountItems(events))
}

// ReserveTentative allocates capacity to roll back eventCount more tentative events.
func (s *State) ReserveTentative(eventCount int) { s.undoLog = slices.Grow(s.undoLog, eventCount) }

// AddUnorderedListens adds listens that have no timestamps, such as a library's play count.
// They raise the counts of item and its artist, and add no transitions. lastAt is the time
// of the latest one, or 0 if unknown. Call it before the first Observe.
func (s *State) AddUnorderedListens(item catalog.Item, listenCount int, lastAt int64) {
	if listenCount <= 0 {
		return
	}
	s.items.getOrAdd(item).addUnorderedListens(listenCount, lastAt)
	s.artists.getOrAdd(s.catalog.Artist(item)).addUnorderedListens(listenCount, lastAt)
	s.unorderedItems = append(s.unorderedItems, topk.NewKey(float32(listenCount), int(item)))
}

// Observe calls Rollback, and then appends events, which must be in time order.
// One call with many events is faster than one call per event.
func (s *State) Observe(events ...catalog.Event) {
	_ = s.ObserveWithCheckpoint(events, func() error { return nil }) // only the checkpoint can fail
}

// ObserveWithCheckpoint is [State.Observe], but calls checkpoint every few
// milliseconds. An error from checkpoint ends it, and is returned.
func (s *State) ObserveWithCheckpoint(events []catalog.Event, checkpoint func() error) error {
	s.Rollback()
	for i := range events {
		if i%checkpointInterval == 0 {
			if err := checkpoint(); err != nil {
				return err
			}
		}
		s.profile.Observe(events[i])
		if s.HasSavepoint() {
			s.appendUndoRecord(events[i].Item)
		}
		s.appendPlay(&events[i], len(events)-i <= rateHorizon)
	}
	return nil
}

// ObserveTentative appends event until the next Rollback or Observe: a queued
// track, a list's earlier item, or a play in progress.
func (s *State) ObserveTentative(event catalog.Event) {
	s.appendUndoRecord(event.Item)
	s.appendPlay(&event, true)
	s.tentativeCount++
}

// Rollback removes every tentative event.
func (s *State) Rollback() {
	s.undoPlays(s.tentativeCount)
	s.tentativeCount = 0
}

func (s *State) appendUndoRecord(item catalog.Item) {
	s.undoLog = append(s.undoLog, undoRecord{*s.items.get(item), *s.artists.get(s.catalog.Artist(item)), s.transitions})
}

func (s *State) undoPlays(count int) {
	for end := len(s.undoLog) - count; len(s.undoLog) > end; s.undoLog = s.undoLog[:len(s.undoLog)-1] {
		record, play := &s.undoLog[len(s.undoLog)-1], s.GetRecentPlay(1)
		*s.items.getOrAdd(play.Item) = record.item
		*s.artists.getOrAdd(play.Artist) = record.artist
		s.transitions = record.transitions
		s.plays = s.plays[:len(s.plays)-1]
	}
}

// appendPlay indexes event. affectsRates is false if at least rateHorizon events will follow it.
func (s *State) appendPlay(event *catalog.Event, affectsRates bool) {
	index := s.Len()
	sessionStart := index
	if !s.IsNewSession(event.At) {
		sessionStart = s.plays[index-1].SessionStart
	}
	play, itemStats := dense.ExtendByOne(&s.plays), s.items.getOrAdd(event.Item)
	play.At, play.Item, play.Artist, play.Skip, play.Chosen = event.At, event.Item, s.catalog.Artist(event.Item), event.Skip, event.Chosen
	play.SessionStart, play.PreviousOfItem, play.PreviousOfArtist = sessionStart, itemStats.LastPlay(), s.artists.get(play.Artist).LastPlay()

	var incoming transition
	s.classifyTransition(&incoming, &itemStats.latestPlays)
	if affectsRates && index > 0 {
		s.updateRates(&incoming)
	}
	itemStats.addPlay(play, index, &incoming)
	if play.Artist != catalog.None {
		s.artists.getOrAdd(play.Artist).addPlay(play, index, &incoming)
	}
}
