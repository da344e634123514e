package listmodel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/core/track"
)

const itemCount = 200

func newTestCatalog() *catalog.Catalog {
	c := catalog.New(nil)
	for i := range itemCount {
		c.AddToLibrary(&track.Track{Title: fmt.Sprint("Track ", i), Artist: fmt.Sprint("Artist ", i%50)})
	}
	return c
}

// simulateEvents returns a session of 20 listens a day. getItem chooses each from the previous one.
func simulateEvents(dayCount int, getItem func(previous catalog.Item) catalog.Item) (events []catalog.Event) {
	var item catalog.Item
	for i := range int64(20 * dayCount) {
		item = getItem(item)
		events = append(events, catalog.Event{At: (20_000+i/20)*decay.DayMs + i%20*240_000, Item: item, PlayedMs: 200_000})
	}
	return events
}

func scoreAllItems(m *Model, events, session []catalog.Event, horizon Horizon) []float32 {
	at := events[len(events)-1].At + 60_000
	scorer := m.NewScorer(Query{
		Events: events, MidnightCount: catalog.CountEventsBefore(events, at-at%decay.DayMs), At: at, Horizon: horizon, Session: session,
		Profile: profile.New(m.catalog), IsSuppressed: func(profile.Concept) bool { return false },
	})
	scores := make([]float32, itemCount)
	for item := range scores {
		scores[item] = scorer.Score(catalog.Item(item))
	}
	return scores
}

func TestScoresAreIndependentOfEarlierQueries(t *testing.T) {
	rng, c := rand.New(rand.NewPCG(1, 2)), newTestCatalog()
	events := simulateEvents(90, func(catalog.Item) catalog.Item { return rng.Int32N(1 + rng.Int32N(itemCount)) })
	library := []LibraryStats{{Item: 3, PlayCount: 9, LastPlayedAt: events[500].At}, {Item: 199, Favorite: true}}
	incremental := New(c, library)
	for range 60 {
		prefix, horizon := events[:4+rng.IntN(len(events)-4)], Horizon(rng.IntN(3))
		for _, prefix := range [][]catalog.Event{prefix[:len(prefix)-1], prefix} {
			session := prefix[len(prefix)-3:]
			if !slices.Equal(scoreAllItems(incremental, prefix, session, horizon), scoreAllItems(New(c, library), prefix, session, horizon)) {
				t.Fatalf("after %d events, the scores for horizon %d differ from a new model's", len(prefix), horizon)
			}
		}
	}
}

func TestTruncatedModelEqualsNewModel(t *testing.T) {
	rng, c := rand.New(rand.NewPCG(3, 4)), newTestCatalog()
	events := simulateEvents(40, func(catalog.Item) catalog.Item { return rng.Int32N(itemCount) })
	m := New(c, nil)
	// The first two lags are within the last day, which the undo log covers.
	for _, lag := range []int{2, 15, 25, 500} {
		scoreAllItems(m, events, nil, Week)
		events = slices.Delete(slices.Clone(events), len(events)-lag, len(events)-lag+1)
		m.TruncateEvents(len(events) + 1 - lag)
		if !slices.Equal(scoreAllItems(m, events, nil, Week), scoreAllItems(New(c, nil), events, nil, Week)) {
			t.Errorf("after the removal at lag %d, the scores differ from a new model's", lag)
		}
	}
}

func TestRefreshedModelEqualsNewModel(t *testing.T) {
	c := newTestCatalog()
	events := simulateEvents(60, func(previous catalog.Item) catalog.Item { return (previous + 1) % 100 })
	m := New(c, nil)
	before := scoreAllItems(m, events, nil, Week)
	c.AddToLibrary(&track.Track{Title: "Added", Artist: "Artist 0"})
	c.RemoveFromLibrary(199)
	m.RefreshLibrary()
	if after := scoreAllItems(m, events, nil, Week); slices.Equal(after, before) || !slices.Equal(after, scoreAllItems(New(c, nil), events, nil, Week)) {
		t.Error("after a library edit, the scores are unchanged or differ from a new model's")
	}
}

func TestLastingFavoriteOutranksShortObsessionWhenIdle(t *testing.T) {
	const lastingItem, briefItem = 1, 2
	events := simulateEvents(200, func(catalog.Item) catalog.Item { return 0 })
	for i := range 12 {
		events[20*(100-7*i)].Item, events[20*(100-i)+1].Item = lastingItem, briefItem
	}
	if scores := scoreAllItems(New(newTestCatalog(), nil), events, nil, Month); scores[lastingItem] <= scores[briefItem] {
		t.Errorf("12 listens score %v over 12 weeks and %v over 12 days, expected the first to be higher", scores[lastingItem], scores[briefItem])
	}
}

func TestSessionContinuesAlongPastSequences(t *testing.T) {
	events := simulateEvents(60, func(previous catalog.Item) catalog.Item { return (previous + 1) % itemCount })
	events = events[:len(events)-17]
	scores, last := scoreAllItems(New(newTestCatalog(), nil), events, events[len(events)-3:], Session), events[len(events)-1].Item
	for offset := range catalog.Item(10) {
		if next, distant := scores[(last+1+offset)%itemCount], scores[(last+100+offset)%itemCount]; next <= distant {
			t.Errorf("the item %d ahead has the score %v, and a distant one %v", 1+offset, next, distant)
		}
	}
}

func TestPersonalFitLearnsThatRecentItemsRest(t *testing.T) {
	// A 10-day cycle: within a week, only the items that have been idle for longest are played.
	events := simulateEvents(200, func(previous catalog.Item) catalog.Item { return (previous + 1) % itemCount })
	getRecencyBonus := func(disabled Group) float32 {
		m := New(newTestCatalog(), nil)
		m.Disabled = disabled
		scores := scoreAllItems(m, events, nil, Week)
		return scores[events[len(events)-30].Item] - scores[events[len(events)-190].Item]
	}
	if plain, fitted := getRecencyBonus(PersonalFit), getRecencyBonus(0); plain <= 0 || fitted > plain-0.02 {
		t.Errorf("the bonus of a recent item is %v without the fit and %v with it, expected a positive one that falls", plain, fitted)
	}
}

func TestLibraryCountsAndDatesRankItems(t *testing.T) {
	events := simulateEvents(1, func(catalog.Item) catalog.Item { return 199 })
	getDate := func(daysAgo int64) int64 { return events[0].At - daysAgo*decay.DayMs }
	scores := scoreAllItems(New(newTestCatalog(), []LibraryStats{
		{Item: 0, PlayCount: 40, LastPlayedAt: getDate(2)}, {Item: 1, PlayCount: 3, LastPlayedAt: getDate(2)}, {Item: 2, PlayCount: 3, LastPlayedAt: getDate(700)},
	}), events, nil, Week)
	// Item 50 is unplayed and by the artist of item 0. Item 60 is by an unplayed artist.
	if !(scores[0] > scores[1] && scores[1] > scores[2] && scores[50] > scores[60]) {
		t.Errorf("scores = %v for the played items, and %v and %v for the unplayed ones", scores[:3], scores[50], scores[60])
	}
}

func TestSolveCholesky(t *testing.T) {
	actual := solveCholesky([][]float64{{4}, {2, 5}, {-2, 1, 6}}, []float64{2, 15, 18})
	if !slices.EqualFunc(actual, []float64{1, 2, 3}, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
		t.Errorf("solution = %v, expected [1 2 3]", actual)
	}
}
