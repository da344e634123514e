package rerank

import (
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/internal/dense"
)

// fatigueState holds the penalties for recent recommendations. It prevents a
// feedback loop: each play of a recommendation lowers the score of its item and its artist.
type fatigueState struct {
	catalog *catalog.Catalog
	items   dense.Column[float32] // by canonical item
	artists dense.Column[float32] // the decayed count of its recommendations

	isInOpenSession dense.Column[bool] // by canonical item; only for mix.Next. A closed session's order can be resumed
}

const (
	fatigueWindowMs      = 45 * decay.DayMs
	maxFatigueEventCount = 5000
	fatigueTimeConstant  = 10 * decay.DayMs

	// The user's own skips have no penalty here: the list model learns what they predict.
	recommendedPenalty     = 5
	recommendedSkipPenalty = 9
	latestSessionPenalty   = 4
)

// reset recomputes the penalties from the latest events of s.
func (f *fatigueState) reset(s *scope) {
	*f = fatigueState{catalog: s.catalog, items: f.items[:0], artists: f.artists[:0], isInOpenSession: f.isInOpenSession[:0]}
	events := takeLast(s.Events[catalog.CountEventsBefore(s.Events, s.now-fatigueWindowMs):], maxFatigueEventCount)
	for i := range events {
		event := &events[i]
		item, age := s.catalog.Canonical(event.Item), float32(s.now-event.At)/fatigueTimeConstant
		switch {
		case event.Chosen && event.Skip:
			*f.items.Ensure(item) += recommendedSkipPenalty * fastmath.Exp(-age)
		case event.Chosen:
			*f.items.Ensure(item) += recommendedPenalty * fastmath.Exp(-age)
		case !event.Skip && f.items.Get(item) > 0:
			f.items[item] = 0 // the user has chosen it since
		}
		if event.Chosen {
			*f.artists.Ensure(s.catalog.Artist(item)) += fastmath.Exp(-age)
		}
	}
	if s.Kind == mix.Next && len(events) > 0 {
		f.addLatestSession(s, events)
	}
}

// addLatestSession penalizes the latest session's items, the latest most, so that a list never replays it.
func (f *fatigueState) addLatestSession(s *scope, events []catalog.Event) {
	session := catalog.FindOpenSession(events, events[len(events)-1].At)
	isOpen := len(catalog.FindOpenSession(takeLast(session, 1), s.At)) > 0
	for i, event := range session {
		recency := float32(i+1) / float32(len(session))
		item := s.catalog.Canonical(event.Item)
		*f.items.Ensure(item) += latestSessionPenalty * (1 + recency) / 2
		*f.isInOpenSession.Ensure(item) = isOpen
	}
}

func (f *fatigueState) getItemPenalty(item catalog.Item) float32 {
	return f.items.Get(f.catalog.Canonical(item))
}

func (f *fatigueState) getArtistPenalty(artist catalog.Artist) float32 {
	return fastmath.Sqrt(f.artists.Get(artist)) / 2
}
