package ifmm

import (
	"reflect"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/model/modeltest"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
)

// sessionBreak is the argument of newTestModel that ends a session.
const sessionBreak = -1

// newTestModel returns a model that has observed items one minute apart. Its
// experience is 1, and its retention is 1/j.
func newTestModel(items ...catalog.Item) *Model {
	testTable := &table.Table{Artist: slices.Repeat([]int32{table.None}, 5), Popularity: []int32{1, 2, 3, 4, 10}}
	for _, title := range []string{"a", "b", "c", "d", "e"} {
		testTable.Titles.Append(title)
	}
	testTable.Next.Append([]table.Entry{{To: 1, Weight: 1}, {To: 2, Weight: 0.5}})
	testTable.Next.Append([]table.Entry{{To: 2, Weight: 0.25}, {To: 3, Weight: 0.125}})
	m, at := NewModel(catalog.New(testTable), NOLL), int64(0)
	m.params = Params{Variant: NOLL, Alpha: 1, C: 1}
	for _, item := range items {
		if at += 60_000; item == sessionBreak {
			at += track.SessionGapMs
		} else {
			m.Observe(catalog.Event{At: at, Item: item})
		}
	}
	return m
}

func TestModelContract(t *testing.T) {
	for _, variant := range Variants {
		t.Run(variant.String(), func(t *testing.T) {
			modeltest.Run(t, func(c *catalog.Catalog) model.Model { return NewModel(c, variant) })
		})
	}
}

func TestPredict(t *testing.T) {
	withSkip := newTestModel(0, 1)
	withSkip.Observe(catalog.Event{At: 180_000, Item: 2, Skip: true})
	withTentative := newTestModel(0)
	withTentative.ObserveTentative(catalog.Event{At: 120_000, Item: 1})
	withTentative.ObserveTentative(catalog.Event{At: 180_000, Item: 0, Skip: true})
	afterAB := []model.Prediction{{Item: 1, Probability: 4.0 / 9}, {Item: 2, Probability: 4.0 / 9}, {Item: 3, Probability: 1.0 / 9}, {Item: 4}}
	for name, testCase := range map[string]struct {
		model    *Model
		query    model.Query
		expected []model.Prediction
	}{
		"Eq. 4, then popular": {newTestModel(0, 1), model.Query{Count: 4}, afterAB},
		"count":               {newTestModel(0, 1), model.Query{Count: 1}, afterAB[:1]},
		"zero count":          {newTestModel(0, 1), model.Query{}, nil},
		"unseen only":         {newTestModel(0, 1), model.Query{Count: 9, UnseenOnly: true}, afterAB[1:]},
		"filter":              {newTestModel(0, 1), model.Query{Count: 2, Filter: func(item catalog.Item) bool { return item > 2 }}, afterAB[2:]},
		"tentative events":    {withTentative, model.Query{Count: 4}, afterAB},
		"earlier session":     {newTestModel(1, 1, sessionBreak, 0, 1), model.Query{Count: 4}, afterAB},
		"skip":                {withSkip, model.Query{Count: 4}, afterAB},
		"cold start":          {newTestModel(), model.Query{Count: 2}, []model.Prediction{{Item: 4, Probability: 0.5}, {Item: 3, Probability: 0.2}}},
	} {
		// The second call fails if the first leaves scores behind.
		for range 2 {
			if actual := testCase.model.Predict(testCase.query); !slices.Equal(actual, testCase.expected) {
				t.Errorf("%s: Predict = %v, expected %v", name, actual, testCase.expected)
			}
		}
	}
}

func TestPredictWithoutTable(t *testing.T) {
	emptyCatalog := catalog.New(nil)
	m := NewModel(emptyCatalog, NOHY)
	var events []catalog.Event
	for _, title := range []string{"a", "b", "b", "b"} {
		events = append(events, emptyCatalog.AddPlay(&track.Play{Track: track.Track{Title: title}}))
	}
	if _, err := m.Fit(events, model.NoCheckpoint); err != nil {
		t.Fatal(err)
	}
	expected := []model.Prediction{{Item: 1, Probability: 0.75}, {Item: 0, Probability: 0.25}}
	if actual := m.Predict(model.Query{Count: 5}); !slices.Equal(actual, expected) {
		t.Errorf("Predict = %v, expected %v", actual, expected)
	}
}

func TestExplainReportsLargestTerm(t *testing.T) {
	m := newTestModel(1, 0)
	for item, expected := range map[catalog.Item][]model.Contribution{
		2: {{Cause: model.CrowdSequence, Source: 0, Share: 1}},
		3: {{Cause: model.CrowdSequence, Source: 1, Share: 1}},
		4: nil,
	} {
		if actual := m.Explain(item); !slices.Equal(actual, expected) {
			t.Errorf("Explain(%d) = %v, expected %v", item, actual, expected)
		}
	}
}

func TestBuildExamplesTargetsLastItemOfEachSession(t *testing.T) {
	expected := [][]Lag{
		{{Count: 1, Total: 1, Target: 1, Mass: 1.5}},
		{{Count: 2, Total: 5, Target: 0.25, Mass: 0.375}, {Count: 2, Total: 5, Target: 0.5, Mass: 1.5}},
	}
	if actual := newTestModel(0, 1, sessionBreak, 4, sessionBreak, 0, 1, 2).BuildExamples(); !reflect.DeepEqual(actual, expected) {
		t.Errorf("BuildExamples = %v, expected %v", actual, expected)
	}
}
