package baseline

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/model/modeltest"
	"github.com/ebb/ebb/core/table"
)

var constructors = map[string]func(*catalog.Catalog) *Model{
	"popular": NewPopular, "most-played": NewMostPlayed, "own-markov": NewOwnMarkov, "crowd-rules": NewCrowdRules,
}

func predictItems(m *Model, query model.Query) (items []catalog.Item) {
	query.Count = 100
	for _, prediction := range m.Predict(query) {
		items = append(items, prediction.Item)
	}
	return items
}

func TestModelContract(t *testing.T) {
	for name, newBaseline := range constructors {
		t.Run(name, func(t *testing.T) {
			modeltest.Run(t, func(c *catalog.Catalog) model.Model { return newBaseline(c) })
		})
	}
}

func TestRankings(t *testing.T) {
	testTable := &table.Table{Artist: slices.Repeat([]int32{table.None}, 4), Popularity: []int32{1, 4, 2, 3}}
	for _, title := range []string{"a", "b", "c", "d"} {
		testTable.Titles.Append(title)
	}
	testTable.Next.Append([]table.Entry{{To: 1, Weight: 0.25}, {To: 2, Weight: 0.25}, {To: 3, Weight: 0.5}})
	events := []catalog.Event{{Item: 0}, {Item: 1}, {Item: 0}, {Item: 2}, {Item: 0}, {Item: 3, Skip: true}}

	for name, expected := range map[string]struct{ coldStart, all, unseen []catalog.Item }{
		"popular":     {coldStart: []catalog.Item{1, 3, 2, 0}, all: []catalog.Item{1, 3, 2, 0}, unseen: []catalog.Item{3}},
		"most-played": {all: []catalog.Item{0, 2, 1}},
		"own-markov":  {all: []catalog.Item{2, 1}},
		"crowd-rules": {all: []catalog.Item{3, 1, 2}, unseen: []catalog.Item{3}},
	} {
		m := constructors[name](catalog.New(testTable))
		assertRanking := func(state string, query model.Query, expected []catalog.Item) {
			t.Helper()
			if actual := predictItems(m, query); !slices.Equal(actual, expected) {
				t.Errorf("%s, %s: ranking = %v, expected %v", name, state, actual, expected)
			}
		}
		for _, event := range events {
			m.ObserveTentative(event)
		}
		assertRanking("tentative events", model.Query{}, expected.all)
		m.Rollback()
		assertRanking("no events", model.Query{}, expected.coldStart)
		m.Observe(events...)
		assertRanking("observed events", model.Query{}, expected.all)
		assertRanking("unseen only", model.Query{UnseenOnly: true}, expected.unseen)
	}
}

func TestMostPlayedMatchesFullSort(t *testing.T) {
	rng, m := rand.New(rand.NewPCG(2, 2)), NewMostPlayed(catalog.New(nil))
	counts, latestIndexes := map[catalog.Item]int{}, map[catalog.Item]int{}
	for i := range 2000 {
		item := rng.Int32N(1 + rng.Int32N(50))
		counts[item], latestIndexes[item] = counts[item]+1, i
		m.ObserveTentative(catalog.Event{Item: rng.Int32N(60)})
		m.Observe(catalog.Event{Item: item})
		expected := slices.SortedFunc(maps.Keys(counts), func(a, b catalog.Item) int {
			return cmp.Or(counts[b]-counts[a], latestIndexes[b]-latestIndexes[a])
		})
		if actual := predictItems(m, model.Query{}); !slices.Equal(actual, expected) {
			t.Fatalf("after event %d: ranking = %v, expected %v", i, actual, expected)
		}
	}
}
