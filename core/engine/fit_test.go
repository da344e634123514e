package engine

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/table"
)

type fitResult struct {
	Parameters
	predictions []Prediction
}

func fitAndPredict(e *Engine) fitResult {
	return fitResult{requireValue(e.Fit()), e.Predict(Query{Count: 20})}
}

func TestResultsAreIndependentOfRecordingOrder(t *testing.T) {
	plays := getSimulatedPlays()
	recordingOrders := map[string]func(e *Engine){
		"one by one, while playing": func(e *Engine) {
			for _, p := range plays {
				started := p
				started.PlayedMs, started.Playing = 0, true
				requireNoError(e.Record(started))
				e.Predict(Query{Count: 1})
				requireNoError(e.Update(p))
			}
		},
		"the later half first": func(e *Engine) {
			requireNoError(e.Record(plays[200:]...))
			fitAndPredict(e)
			requireNoError(e.Record(plays[:200]...))
		},
		"with a play that is then removed": func(e *Engine) {
			extra := newPlay("Regretted", plays[100].At/60_000)
			requireNoError(e.Record(append(slices.Clone(plays), extra)...))
			fitAndPredict(e)
			requireValue(e.RemovePlay(extra.Play))
		},
		"from an export": func(e *Engine) {
			other := openEngine(t, Options{ManualFit: true})
			requireNoError(other.Record(plays...))
			requireValue(e.Import(t.Context(), newTextFile("renamed", string(requireValue(other.Export()))), ImportOptions{}))
		},
	}
	for _, model := range []string{DefaultModel, "NO+HY"} {
		reference := openEngine(t, Options{Model: model})
		requireNoError(reference.Record(plays...))
		expected := fitAndPredict(reference)
		if expected.Plays != len(plays) || expected.Model != model {
			t.Fatalf("got %+v", expected.Parameters)
		}
		for name, record := range recordingOrders {
			e := openEngine(t, Options{Model: model})
			if record(e); !reflect.DeepEqual(fitAndPredict(e), expected) {
				t.Errorf("%s, %s: the results differ", model, name)
			}
		}
	}
}

func TestAutomaticFitIsStoredAndDroppedOnRemoval(t *testing.T) {
	store, plays := new(history.MemoryStore), getSimulatedPlays()
	e := openEngine(t, Options{Store: store})
	requireNoError(e.Record(plays...))
	e.scheduler.workers.Wait()
	if e.derived.Fit().PlayCount != 324 {
		t.Fatalf("fitted on %d of %d plays", e.derived.Fit().PlayCount, len(plays))
	}

	reopened := openEngine(t, Options{Store: store, ManualFit: true})
	if !reflect.DeepEqual(reopened.Predict(Query{Count: 20}), e.Predict(Query{Count: 20})) {
		t.Error("the next visit predicts differently")
	}
	requireValue(openEngine(t, Options{Store: store, ManualFit: true}).RemovePlay(plays[0].Play))
	requireNoError(reopened.Sync())
	if reopened.derived.Fit().PlayCount != 0 || openEngine(t, Options{Store: store, ManualFit: true}).derived.Fit().PlayCount != 0 {
		t.Error("the fit was retained after one of its plays was removed")
	}
}

// openWithYieldAction returns an engine that calls action once, from a checkpoint of a long call.
func openWithYieldAction(t *testing.T, store history.Store, action func(*Engine)) *Engine {
	var e *Engine
	yieldCount := 0
	e = openEngine(t, Options{Store: store, ManualFit: true, Yield: func() {
		if yieldCount++; yieldCount == 50 {
			action(e)
		}
	}})
	requireNoError(e.Record(getSimulatedPlays()...))
	return e
}

func TestFitYieldsAndRestartsAfterRemoval(t *testing.T) {
	plays := getSimulatedPlays()
	e := openWithYieldAction(t, nil, func(e *Engine) {
		e.Predict(Query{Count: 5})
		requireValue(e.RemoveSpan(math.MinInt64, plays[100].At))
	})
	expected := openEngine(t, Options{})
	requireNoError(expected.Record(plays[100:]...))
	if !reflect.DeepEqual(fitAndPredict(e), fitAndPredict(expected)) {
		t.Error("the removed plays changed the fit")
	}
}

func TestFitIsNotStoredAfterAnotherTabErases(t *testing.T) {
	store := new(history.MemoryStore)
	e := openWithYieldAction(t, store, func(*Engine) { requireNoError(store.Erase()) })
	if fit := requireValue(e.Fit()); fit.Plays != 0 || len(store.Records) != 0 {
		t.Errorf("fitted on %d plays, and stored %d records", fit.Plays, len(store.Records))
	}
}

func TestAutomaticFitIsReportedAndRetriedAfterPanic(t *testing.T) {
	for _, panicAtYield := range []int{1, 50} { // before the fit, and inside it
		yieldCount, plays := 0, getSimulatedPlays()
		e := openEngine(t, Options{Yield: func() {
			if yieldCount++; yieldCount == panicAtYield {
				panic("injected")
			}
		}})
		requireNoError(e.Record(plays[:399]...))
		e.scheduler.workers.Wait()
		if err := e.Status().FitError; err == nil || !strings.Contains(err.Error(), "injected") {
			t.Errorf("after the panic at yield %d, FitError is %v", panicAtYield, err)
		}
		requireNoError(e.Record(plays[399]))
		e.scheduler.workers.Wait()
		if playCount, err := e.derived.Fit().PlayCount, e.Status().FitError; playCount != 324 || err != nil {
			t.Errorf("after the next play, the fit has %d plays and FitError is %v; expected 324 and nil", playCount, err)
		}
	}
}

func TestRepeatedPanicsStopRetriesUntilNextThreshold(t *testing.T) {
	attemptCount, plays := 0, getSimulatedPlays()
	e := openEngine(t, Options{Yield: func() { attemptCount++; panic("injected") }})
	for _, play := range plays[:100] { // crosses the thresholds 64 and 96
		requireNoError(e.Record(play))
		e.scheduler.workers.Wait()
	}
	if attemptCount != maxFitAttempts+1 {
		t.Errorf("got %d attempts, expected %d", attemptCount, maxFitAttempts+1)
	}
}

func TestStoredFitIsKeyedByTableContent(t *testing.T) {
	newTable := func(title string) *table.Table {
		t := &table.Table{Artist: []int32{table.None}, Popularity: []int32{5}}
		t.Titles.Append(title)
		return t
	}
	store := new(history.MemoryStore)
	e := openEngine(t, Options{Store: store, Table: newTable("aaaa"), ManualFit: true})
	requireNoError(e.Record(getSimulatedPlays()[:50]...))
	requireValue(e.Fit())
	for title, expected := range map[string]int{"aaaa": 50, "bbbb": 0} {
		reopened := openEngine(t, Options{Store: store, Table: newTable(title), ManualFit: true})
		if actual := reopened.derived.Fit().PlayCount; actual != expected {
			t.Errorf("with the table of %q, the fit has %d plays, expected %d", title, actual, expected)
		}
	}
}
