package ranker_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/ranker"
	"github.com/ebb/ebb/core/internal/userstate"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/simulate"
)

const (
	minuteMs = 60_000
	dayMs    = 24 * 60 * minuteMs
)

// A scriptedUser builds a history from track names, and predicts from it with the prior weights.
type scriptedUser struct {
	catalog *catalog.Catalog
	state   *userstate.State
	model   *ranker.Model
	events  []catalog.Event
	now     int64
}

func newScriptedUser(t *table.Table) *scriptedUser {
	c := catalog.New(t)
	state := userstate.New(c)
	return &scriptedUser{catalog: c, state: state, model: ranker.New(state), now: 1_600_000_000_000}
}

// internItem returns the item for a name such as "a1", whose first letter is the artist.
func (u *scriptedUser) internItem(name string) catalog.Item {
	return u.catalog.Add(&track.Track{Artist: name[:1], Title: name})
}

// addPlays observes one copy of event for each of names, durationMs apart.
func (u *scriptedUser) addPlays(event catalog.Event, durationMs int64, names ...string) {
	for _, name := range names {
		event.At, event.Item = u.now, u.internItem(name)
		u.events, u.now = append(u.events, event), u.now+durationMs
		u.model.Observe(event)
	}
}

func (u *scriptedUser) addListens(names ...string) { u.addPlays(catalog.Event{}, 3*minuteMs, names...) }
func (u *scriptedUser) addSkips(names ...string) {
	u.addPlays(catalog.Event{Skip: true}, 5000, names...)
}
func (u *scriptedUser) advanceDay() { u.now += dayMs }

func (u *scriptedUser) predictNow(query model.Query) []model.Prediction {
	query.At = u.now
	return u.model.Predict(query)
}

func (u *scriptedUser) predictTopTitle() string {
	return u.catalog.Track(u.predictNow(model.Query{Count: 1})[0].Item).Title
}

func (u *scriptedUser) predictProbability(name string) float64 {
	item := u.internItem(name)
	isTarget := func(other catalog.Item) bool { return other == item }
	return u.predictNow(model.Query{Count: 1, ExtraCandidates: []catalog.Item{item}, Filter: isTarget})[0].Probability
}

// generateNames returns prefix0, prefix1, and so on.
func generateNames(prefix string, count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}

// newSmallTable returns a table of a0, a1, b0 and c0, in which c0 is the most popular and b0 follows a0.
func newSmallTable() *table.Table {
	t := &table.Table{Listeners: 100, Artist: []int32{0, 0, 1, 2}, Popularity: []int32{10, 10, 10, 90}}
	for _, title := range []string{"a0", "a1", "b0", "c0"} {
		t.Titles.Append(title)
	}
	for _, artist := range []string{"a", "b", "c"} {
		t.ArtistNames.Append(artist)
	}
	t.Next.Append([]table.Entry{{To: 2, Weight: 0.7}})
	t.Near.Append([]table.Entry{{To: 2, Weight: 0.2}})
	return t
}

var getDataset = sync.OnceValues(func() (*simulate.Dataset, error) {
	return simulate.New(simulate.Options{Seed: 99, Listeners: 60, Tracks: 3000, Plays: 60_000, Days: 400})
})

// simulateUser returns a simulated user's events, in a catalog with no table.
func simulateUser(t testing.TB, playCount int) (*catalog.Catalog, []catalog.Event) {
	t.Helper()
	dataset, err := getDataset()
	if err != nil {
		t.Fatal(err)
	}
	c := catalog.New(nil)
	var events []catalog.Event
	for _, play := range dataset.SimulateTestUser(playCount) {
		events = append(events, c.AddPlay(&play))
	}
	return c, events
}

// observeEvents returns an unfitted model that has observed events, one per call.
func observeEvents(c *catalog.Catalog, events []catalog.Event) *ranker.Model {
	m := ranker.New(userstate.New(c))
	for _, event := range events {
		m.Observe(event)
	}
	return m
}

// fitModel returns a model that has been fitted on events, and its weights.
func fitModel(t testing.TB, c *catalog.Catalog, events []catalog.Event) (*ranker.Model, *ranker.Weights) {
	t.Helper()
	m := ranker.New(userstate.New(c))
	weights, err := m.Fit(events, model.NoCheckpoint)
	if err != nil {
		t.Fatal(err)
	}
	return m, weights.(*ranker.Weights)
}
