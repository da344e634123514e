// Package modeltest verifies that a [model.Model] meets the interface's contract.
package modeltest

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/table"
)

const (
	itemCount   = 40
	artistCount = 5
	// playedCount is the number of items in the history. The other items are unseen.
	playedCount = 25
	tolerance   = 1e-4
)

// Run runs every test of the contract as a subtest of t. newModel returns a model with no events.
func Run(t *testing.T, newModel func(*catalog.Catalog) model.Model) {
	t.Helper()
	for name, test := range map[string]func(*testing.T, *fixture){
		"Predict returns a ranking":           testRanking,
		"Predict applies filters":             testFilters,
		"Predict changes no state":            testPredictIsPure,
		"Observe is independent of batching":  testBatching,
		"tentative events can be rolled back": testRollback,
		"Fit equals Observe and SetWeights":   testFit,
		"Fit returns the checkpoint's error":  testFitInterruption,
		"SetWeights rejects foreign weights":  testForeignWeights,
		"Explain returns shares of the score": testExplain,
	} {
		t.Run(name, func(t *testing.T) { test(t, newFixture(newModel)) })
	}
}

type fixture struct {
	newModel func() model.Model
	events   []catalog.Event
	query    model.Query
}

func newFixture(newModel func(*catalog.Catalog) model.Model) *fixture {
	c, events := catalog.New(buildTable()), simulateEvents()
	return &fixture{
		newModel: func() model.Model { return newModel(c) },
		events:   events,
		query:    model.Query{At: events[len(events)-1].At + 200_000, Count: 10},
	}
}

func (f *fixture) newObservedModel() model.Model {
	m := f.newModel()
	m.Observe(f.events...)
	return m
}

// buildTable returns a table in which each item leads to the next two and to an unseen one.
func buildTable() *table.Table {
	t := &table.Table{Listeners: 50}
	for artist := range artistCount {
		t.ArtistNames.Append("Artist " + strconv.Itoa(artist))
	}
	for item := range int32(itemCount) {
		t.Titles.Append("Track " + strconv.Itoa(int(item)))
		t.Artist, t.Popularity = append(t.Artist, item%artistCount), append(t.Popularity, 50-item)
		row := []table.Entry{
			{To: (item + 1) % playedCount, Weight: 0.5},
			{To: (item + 2) % playedCount, Weight: 0.25},
			{To: playedCount + item%(itemCount-playedCount), Weight: 0.125},
		}
		slices.SortFunc(row, func(a, b table.Entry) int { return cmp.Compare(a.To, b.To) })
		t.Next.Append(row)
	}
	return t
}

// simulateEvents returns sessions of 12 events that move forward by 1 to 3 items.
func simulateEvents() []catalog.Event {
	rng, events := rand.New(rand.NewPCG(1, 2)), make([]catalog.Event, 240)
	item, at := catalog.Item(0), int64(1_700_000_000_000)
	for i := range events {
		if at += 200_000; i%12 == 0 {
			at += 86_400_000
		}
		item = (item + 1 + rng.Int32N(3)) % playedCount
		events[i] = catalog.Event{At: at, Item: item, PlayedMs: catalog.Unknown, Skip: i%12 == 5}
	}
	return events
}

func requireEqual(t *testing.T, label string, actual, expected []model.Prediction) {
	t.Helper()
	if len(expected) == 0 || !slices.Equal(actual, expected) {
		t.Fatalf("%s: got %v, expected the non-empty list %v", label, actual, expected)
	}
}

func testRanking(t *testing.T, f *fixture) {
	m := f.newObservedModel()
	for _, count := range []int{0, 1, 3, 1000} {
		f.query.Count = count
		predictions := m.Predict(f.query)
		if len(predictions) > count || len(predictions) < min(count, 2) {
			t.Errorf("Count %d: got %d predictions", count, len(predictions))
		}
		isListed, total := map[catalog.Item]bool{}, 0.0
		for i, p := range predictions {
			if isListed[p.Item] || p.Item < 0 || p.Item >= itemCount {
				t.Errorf("Count %d: item %d is repeated or not in the catalog", count, p.Item)
			}
			if !(p.Probability >= 0) || i > 0 && p.Probability > predictions[i-1].Probability {
				t.Errorf("Count %d: probability %v at index %d is negative or out of order", count, p.Probability, i)
			}
			isListed[p.Item], total = true, total+p.Probability
		}
		if total > 1+tolerance {
			t.Errorf("Count %d: the probabilities sum to %v, expected at most 1", count, total)
		}
	}
}

func testFilters(t *testing.T, f *fixture) {
	m := f.newObservedModel()
	unfiltered := m.Predict(f.query)
	filteredQuery := f.query
	filteredQuery.Filter = func(item catalog.Item) bool { return item != unfiltered[0].Item }
	filtered := m.Predict(filteredQuery)
	requireEqual(t, "without the best item", filtered[:min(len(filtered), len(unfiltered)-1)], unfiltered[1:])

	f.query.UnseenOnly = true
	for _, p := range m.Predict(f.query) {
		if slices.ContainsFunc(f.events, func(e catalog.Event) bool { return e.Item == p.Item && !e.Skip }) {
			t.Errorf("UnseenOnly returned item %d, which has a listen", p.Item)
		}
	}
}

func testPredictIsPure(t *testing.T, f *fixture) {
	m := f.newModel()
	for _, event := range f.events {
		m.Predict(model.Query{At: event.At, Count: 5, UnseenOnly: event.Item%2 == 0})
		m.Observe(event)
	}
	requireEqual(t, "after earlier predictions", m.Predict(f.query), f.newObservedModel().Predict(f.query))
}

func testBatching(t *testing.T, f *fixture) {
	m := f.newModel()
	for batch := range slices.Chunk(f.events, 7) {
		m.Observe(batch...)
	}
	requireEqual(t, "in batches of 7", m.Predict(f.query), f.newObservedModel().Predict(f.query))
}

func testRollback(t *testing.T, f *fixture) {
	m := f.newObservedModel()
	expected := m.Predict(f.query)
	for name, rollback := range map[string]func(){"Rollback": m.Rollback, "Observe": func() { m.Observe() }} {
		for _, item := range []catalog.Item{expected[0].Item, itemCount - 1, expected[0].Item} {
			m.ObserveTentative(catalog.Event{At: f.query.At, Item: item, PlayedMs: catalog.Unknown})
			m.Predict(f.query)
		}
		rollback()
		requireEqual(t, "after "+name, m.Predict(f.query), expected)
	}
}

func testFit(t *testing.T, f *fixture) {
	fitted, refitted := f.newModel(), f.newModel()
	weights, err := fitted.Fit(f.events, model.NoCheckpoint)
	if _, refitErr := refitted.Fit(f.events, model.NoCheckpoint); err != nil || refitErr != nil {
		t.Fatal(errors.Join(err, refitErr))
	}
	expected := fitted.Predict(f.query)
	requireEqual(t, "a second fit", refitted.Predict(f.query), expected)

	m := f.newObservedModel()
	if err := m.SetWeights(weights); err != nil {
		t.Fatal(err)
	}
	requireEqual(t, "after SetWeights", m.Predict(f.query), expected)
}

func testFitInterruption(t *testing.T, f *fixture) {
	expected := errors.New("interrupted")
	if _, err := f.newModel().Fit(f.events, func() error { return expected }); !errors.Is(err, expected) {
		t.Errorf("got error %v, expected %v", err, expected)
	}
}

type foreignWeights struct{ model.Weights }

func testForeignWeights(t *testing.T, f *fixture) {
	if err := f.newModel().SetWeights(foreignWeights{}); !errors.Is(err, model.ErrWeightsType) {
		t.Errorf("got error %v, expected %v", err, model.ErrWeightsType)
	}
}

func testExplain(t *testing.T, f *fixture) {
	m := f.newObservedModel()
	for _, p := range m.Predict(f.query) {
		contributions, total := m.Explain(p.Item), float32(0)
		for i, c := range contributions {
			if c.Cause == "" || !(c.Share > 0) || i > 0 && c.Share > contributions[i-1].Share {
				t.Errorf("item %d: contribution %d of %v has no cause, or its share is out of order", p.Item, i, contributions)
			}
			total += c.Share
		}
		if total > 1+tolerance {
			t.Errorf("item %d: the shares sum to %v, expected at most 1", p.Item, total)
		}
	}
}
