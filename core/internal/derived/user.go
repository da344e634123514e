package derived

import (
	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/userstate"
	"github.com/ebb/ebb/core/profile"
)

// minRevertibleCount is how many of the latest plays can change or be removed without a replay of the history.
const minRevertibleCount = 512

// A User is a model and the user state that observes the same events.
type User struct {
	Model model.Model `memdump:"-"`
	State *userstate.State

	observedCount  int // of the timeline's finalized events
	savepointCount int // the value of observedCount at the savepoint of State, if it has one
}

// GetUser returns the user with every finalized event observed, the pending events observed
// tentatively, and the rules applied to the profile. The next call rolls back any tentative event.
func (s *State) GetUser() *User {
	t := s.GetTimeline()
	if s.user == nil {
		s.user = s.newUser(t, t.Events)
		s.applyWeights()
	}
	if s.sources.Model.IsStateless {
		s.user.advanceSavepoint(t.FinalizedEvents())
	}
	s.user.observeEvents(t.FinalizedEvents())
	for _, event := range t.PendingEvents() {
		s.user.Model.ObserveTentative(event)
	}
	s.GetRules().ApplyToProfile(s.user.State.Profile())
	return s.user
}

// observeEvents observes the events that follow the observed ones, which are a prefix of events.
func (u *User) observeEvents(events []catalog.Event) {
	u.Model.Observe(events[u.observedCount:]...)
	u.observedCount = len(events)
}

// advanceSavepoint keeps the savepoint between one and two times minRevertibleCount before the end of events.
func (u *User) advanceSavepoint(events []catalog.Event) {
	if u.State.HasSavepoint() && len(events) <= u.savepointCount+2*minRevertibleCount {
		return
	}
	u.truncateEvents(u.savepointCount)
	u.observeEvents(events[:max(len(events)-minRevertibleCount, u.observedCount)])
	u.State.SetSavepoint()
	u.savepointCount = u.observedCount
}

// truncateEvents reverts u to at most eventCount observed events, and reports whether that was possible.
func (u *User) truncateEvents(eventCount int) bool {
	if eventCount < u.observedCount && u.State.HasSavepoint() && eventCount >= u.savepointCount {
		u.State.RevertToSavepoint()
		u.observedCount = u.savepointCount
	}
	return u.observedCount <= eventCount
}

// newUser returns a user that has the library's statistics and the rules, and capacity for events.
func (s *State) newUser(t *Timeline, events []catalog.Event) *User {
	state := userstate.New(t.Catalog)
	state.Reserve(events)
	for _, stats := range s.collectLibraryStats(t) {
		state.AddUnorderedListens(stats.Item, stats.ListenCount(), stats.LastPlayedAt)
	}
	s.GetRules().InitProfile(state.Profile())
	return &User{Model: s.sources.Model.NewModel(t.Catalog, state), State: state}
}

// NewHoldoutModel returns a model with no events and without the library's
// statistics, which would leak later plays into a replay.
func (s *State) NewHoldoutModel(c *catalog.Catalog) model.Model {
	return s.sources.Model.NewModel(c, userstate.New(c))
}

// BuildProfileReport returns the interests as of the plays at or before at.
func (s *State) BuildProfileReport(at int64) []profile.Interest {
	t := s.GetTimeline()
	events := t.Events[:catalog.CountEventsBefore(t.Events, min(at, history.MaxTime)+1)]
	return s.getReporter(events).BuildReport(events, at)
}

// getReporter returns a reporter that has observed all but the latest of events, a prefix of the timeline's.
func (s *State) getReporter(events []catalog.Event) *profile.Reporter {
	rules := s.GetRules()
	if s.reporter == nil || s.reporter.EventCount() > len(events) {
		s.reporter = profile.NewReporter(profile.New(s.timeline.Catalog))
		rules.InitProfile(s.reporter.Profile())
	}
	rules.ApplyToProfile(s.reporter.Profile())
	s.reporter.ObserveEvents(events[:max(len(events)-minRevertibleCount, s.reporter.EventCount())])
	return s.reporter
}
