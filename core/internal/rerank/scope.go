package rerank

import (
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/listmodel"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/core/profile"
)

const (
	// clockToleranceMs is how far after the request's time a play can start and still count as past.
	clockToleranceMs = 60_000
	// assumedDurationMs is the duration of an item whose own is unknown.
	assumedDurationMs = 210_000
)

// A scope is a request and the part of the history that it can see. Every stage reads it, and none writes it.
type scope struct {
	Request
	UserContext // Events is truncated at now
	catalog     *catalog.Catalog

	now         int64           // Request.At, or the last midnight for a daily mix
	allEvents   []catalog.Event // Events and, except for a daily mix, those dated after now
	session     []catalog.Event // the open session and then the queue; only for mix.Next
	predictions *listmodel.Scorer
	stats       *listmodel.Stats
}

func (r *Reranker) newScope(user UserContext, request Request) *scope {
	s := &scope{Request: request, UserContext: user, catalog: r.catalog, now: request.At, allEvents: user.Events}
	// A wrong clock leaves plays in the future. They are ignored, unless they are all there is.
	if len(user.Events) > 0 && user.Events[0].At > s.now+clockToleranceMs {
		s.now = user.Events[len(user.Events)-1].At
	}
	midnight := s.now - ((s.now+request.UTCOffsetMs)%decay.DayMs+decay.DayMs)%decay.DayMs
	s.Events = user.Events[:catalog.CountEventsBefore(user.Events, s.now+clockToleranceMs)]
	finalizedEvents := s.Events[:min(len(s.Events), user.FinalizedCount)]
	query := listmodel.Query{Events: finalizedEvents, IsSuppressed: user.Rules.isSuppressed}

	switch request.Kind {
	case mix.Daily:
		// Today's plays are hidden, so that the list is the same all day.
		s.now, s.Events = midnight, s.Events[:catalog.CountEventsBefore(s.Events, midnight)]
		s.allEvents, s.Profile = s.Events, r.daily.get(r.catalog, s.Events, user.Rules)
		// A play that a closed tab left open yesterday is finalized during today, so it counts already.
		query.Events, query.Horizon = s.Events, listmodel.Week
	case mix.Forgotten:
		s.Novelty, query.Horizon = 0, listmodel.Month
	default:
		s.session = slices.Concat(catalog.FindOpenSession(s.Events, s.now), newQueueEvents(request.Queue, s.now))
		query.Horizon, query.Session = listmodel.Session, s.session
		if request.Radio != nil {
			query.Horizon, query.Session = listmodel.Week, nil // a radio follows its seeds instead
		}
	}
	query.At, query.Profile, query.MidnightCount = s.now, s.Profile, catalog.CountEventsBefore(query.Events, midnight)
	s.predictions = r.listModel.NewScorer(query)
	s.stats = s.predictions.Stats()
	return s
}

// newQueueEvents returns the expected plays of items, if the first starts at startAt.
func newQueueEvents(items []catalog.Item, startAt int64) []catalog.Event {
	events := make([]catalog.Event, len(items))
	for i, item := range items {
		events[i] = catalog.Event{At: startAt + int64(i)*assumedDurationMs, Item: item, PlayedMs: catalog.Unknown, Chosen: true}
	}
	return events
}

func (s *scope) isSeen(item catalog.Item) bool { return s.stats.Item(item).IsSeen }

func (s *scope) getDurationMs(item catalog.Item) int64 {
	if lengthMs := s.stats.GetLengthMs(item); lengthMs > 0 {
		return lengthMs
	}
	return assumedDurationMs
}

// findLike returns the reason for which item is liked: a rule on it, its artist or a tag, or the library's mark.
func (s *scope) findLike(item catalog.Item) (concept profile.Concept, isLiked bool) {
	if s.isItemLiked(item) {
		return noConcept, true
	}
	if !s.Rules.hasLikes {
		return noConcept, false
	}
	if concept, isLiked = s.Rules.findConcept(item, liked); !isLiked {
		concept, isLiked = s.Rules.findConcept(item, pinned)
	}
	return concept, isLiked
}

func (s *scope) isItemLiked(item catalog.Item) bool {
	return s.stats.Item(item).IsFavorite || s.Rules.itemVerdicts.Get(item) == liked
}

func (s *scope) isLiked(item catalog.Item) bool {
	_, isLiked := s.findLike(item)
	return isLiked
}

// isMostlySkipped reports whether the user has skipped item more than twice as often as listened to it.
func (s *scope) isMostlySkipped(item catalog.Item) bool {
	stats := s.stats.Item(item)
	return stats.SkipCount > 1 && stats.SkipCount > 2*stats.ListenCount()
}

// A dailyProfile caches the profile as of the user's last midnight.
type dailyProfile struct {
	profile    *profile.Profile
	eventCount int
	rules      *Rules
}

func (d *dailyProfile) get(c *catalog.Catalog, events []catalog.Event, rules *Rules) *profile.Profile {
	const maxEventCount = 5000 // the profile forgets older plays anyway
	if d.eventCount != len(events) || d.rules != rules {
		*d = dailyProfile{profile.New(c), len(events), rules}
		rules.InitProfile(d.profile)
		for _, event := range takeLast(events, maxEventCount) {
			d.profile.Observe(event)
		}
	}
	return d.profile
}

// takeLast returns the last count values, or all of them if there are fewer.
func takeLast[T any](values []T, count int) []T { return values[max(len(values)-count, 0):] }
