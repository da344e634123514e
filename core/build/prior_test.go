package build_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/ebb/ebb/core/build"
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/ranker"
	"github.com/ebb/ebb/core/internal/userstate"
	"github.com/ebb/ebb/core/track"
)

// makeLagTwoRepeats returns a history with a pattern that the built-in prior has not seen:
// every track is repeated two plays later. No two listeners share a track.
func makeLagTwoRepeats(listener int) (plays []track.Play) {
	for i := range 400 {
		title := strconv.Itoa(listener*1000 + i/4*2 + i%2)
		plays = append(plays, track.Play{Track: track.Track{Title: title}, At: int64(i) * 200_000})
	}
	return plays
}

func trainPrior(t *testing.T, listeners []int) []float32 {
	collector, err := build.NewCollector()
	if err != nil {
		t.Fatal(err)
	}
	defer collector.Close()
	for _, listener := range listeners {
		for _, play := range makeLagTwoRepeats(listener) {
			if err := collector.Add(strconv.Itoa(listener), &play); err != nil {
				t.Fatal(err)
			}
		}
	}
	store, err := collector.Sort()
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	prior, err := build.TrainPrior(t.Context(), store, build.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return prior
}

func TestPriorLearnsRepeatPattern(t *testing.T) {
	prior := trainPrior(t, []int{1, 2, 3, 4, 5, 6})
	if !slices.Equal(prior, trainPrior(t, []int{6, 5, 4, 3, 2, 1})) {
		t.Error("the order of the log changed the prior")
	}
	predictRepeat := func(prior []float32) model.Prediction {
		c := catalog.New(nil)
		c.Table.Prior = prior
		m := ranker.New(userstate.New(c))
		plays := makeLagTwoRepeats(9)[:43]
		for _, play := range plays[:42] {
			m.Observe(c.AddPlay(&play))
		}
		repeatedItem := c.Add(&plays[42].Track)
		return m.Predict(model.Query{At: plays[42].At, Count: 1, Filter: func(item catalog.Item) bool { return item == repeatedItem }})[0]
	}
	trained, builtIn := predictRepeat(prior), predictRepeat(nil)
	if trained.Probability < max(0.5, 2*builtIn.Probability) {
		t.Errorf("probability of the repeat = %v, and %v with the built-in prior", trained.Probability, builtIn.Probability)
	}
}

func TestPriorIsNilBelowThreshold(t *testing.T) {
	if prior := trainPrior(t, []int{1, 2, 3, 4}); prior != nil {
		t.Errorf("the prior has %d weights, expected nil", len(prior))
	}
}
