package ranker_test

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/ranker"
	"github.com/ebb/ebb/core/internal/userstate"
	"github.com/ebb/ebb/core/table"
)

// replayMetrics are means over listens.
type replayMetrics struct{ loss, hitRate, topProbability float64 }

// replayEvents predicts each listen in events with m, and then observes it.
func replayEvents(m *ranker.Model, events []catalog.Event) replayMetrics {
	var sum replayMetrics
	listenCount := 0.0
	for _, event := range events {
		if !event.Skip {
			predictions, probability := m.Predict(model.Query{At: event.At, Count: 20}), 1e-3
			rank := slices.IndexFunc(predictions, func(p model.Prediction) bool { return p.Item == event.Item })
			if rank >= 0 {
				probability += predictions[rank].Probability
			}
			if rank == 0 {
				sum.hitRate++
			}
			sum.loss -= math.Log(probability)
			sum.topProbability += predictions[0].Probability
			listenCount++
		}
		m.Observe(event)
	}
	return replayMetrics{sum.loss / listenCount, sum.hitRate / listenCount, sum.topProbability / listenCount}
}

// evaluateFit returns the metrics on events[split:] of the prior, and of a fit on events[:split].
func evaluateFit(t *testing.T, c *catalog.Catalog, events []catalog.Event, split int) (prior, fitted replayMetrics) {
	t.Helper()
	m, _ := fitModel(t, c, events[:split])
	return replayEvents(observeEvents(c, events[:split]), events[split:]), replayEvents(m, events[split:])
}

func TestFitLearnsUserSpecificPattern(t *testing.T) {
	// Every fourth play repeats the item at lag 3, and the others are new items.
	user, names := newScriptedUser(nil), generateNames("a", 900)
	for group := range slices.Chunk(names, 3) {
		user.addListens(group[0], group[1], group[2], group[0])
	}
	if prior, fitted := evaluateFit(t, user.catalog, user.events, 1000); fitted.hitRate < 0.24 || fitted.loss >= prior.loss {
		t.Errorf("fitted metrics = %+v, expected a hit rate of at least 0.24 and a loss below the prior's %v", fitted, prior.loss)
	}
}

func TestFitOnShortHistoryDoesNotRaiseLoss(t *testing.T) {
	c, events := simulateUser(t, 6000)
	for _, trainCount := range []int{1, 5, 20, 100} {
		var priorLoss, fittedLoss float64
		for start := 0; start+300 < len(events); start += 300 {
			prior, fitted := evaluateFit(t, c, events[start:start+trainCount+50], trainCount)
			priorLoss += prior.loss
			fittedLoss += fitted.loss
		}
		if fittedLoss > 1.005*priorLoss {
			t.Errorf("%d training plays: loss = %.3f, expected at most the prior's %.3f", trainCount, fittedLoss, priorLoss)
		}
	}
}

func TestProbabilityIsCalibrated(t *testing.T) {
	c, events := simulateUser(t, 6000)
	m, _ := fitModel(t, c, events[:3000])
	if metrics := replayEvents(m, events[3000:]); math.Abs(metrics.topProbability-metrics.hitRate) > 0.04 {
		t.Errorf("mean top probability = %.3f, expected within 0.04 of the hit rate %.3f", metrics.topProbability, metrics.hitRate)
	}
}

func TestForgettingRateDependsOnUser(t *testing.T) {
	// The next item depends on lag 1 for one user. For the other, unrelated items
	// are interleaved, so it depends on lag 2.
	direct, interleaved := newScriptedUser(nil), newScriptedUser(nil)
	cycle := generateNames("a", 40)
	for i, noise := range generateNames("n", 800) {
		direct.addListens(cycle[i%len(cycle)])
		interleaved.addListens(cycle[i%len(cycle)], noise)
	}
	fitAlpha := func(user *scriptedUser) float64 {
		_, weights := fitModel(t, user.catalog, user.events)
		return weights.Forgetting.Alpha
	}
	if directAlpha, interleavedAlpha := fitAlpha(direct), fitAlpha(interleaved); directAlpha <= interleavedAlpha {
		t.Errorf("α = %v for the direct user, expected more than the interleaved user's %v", directAlpha, interleavedAlpha)
	}
}

func encodeWeights(t *testing.T, weights *ranker.Weights) []byte {
	t.Helper()
	data, err := weights.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestFitIsDeterministicAndRoundTrips(t *testing.T) {
	c, events := simulateUser(t, 1000)
	fitted, weights := fitModel(t, c, events)
	if _, refitted := fitModel(t, c, events); !bytes.Equal(encodeWeights(t, weights), encodeWeights(t, refitted)) {
		t.Error("two fits on equal events have different weights")
	}
	var decoded ranker.Weights
	if err := decoded.UnmarshalBinary(encodeWeights(t, weights)); err != nil {
		t.Fatal(err)
	}
	restored, query := observeEvents(c, events), model.Query{Count: 20}
	if err := restored.SetWeights(&decoded); err != nil {
		t.Fatal(err)
	}
	if actual, expected := restored.Predict(query), fitted.Predict(query); !slices.Equal(actual, expected) {
		t.Errorf("predictions with decoded weights = %v, expected %v", actual, expected)
	}
}

var errCanceled = errors.New("canceled")

// fitUntilCanceled runs Fit with a checkpoint that fails from call number failingCall on.
func fitUntilCanceled(state *userstate.State, events []catalog.Event, failingCall int) (callCount int, err error) {
	_, err = ranker.New(state).Fit(events, func() error {
		if callCount++; callCount >= failingCall {
			return errCanceled
		}
		return nil
	})
	return callCount, err
}

func TestCheckpointErrorStopsFitAtEveryStage(t *testing.T) {
	c, events := simulateUser(t, 100)
	totalCalls, err := fitUntilCanceled(userstate.New(c), events, math.MaxInt)
	// The forgetting fit and example building each call it once per event, and training once per batch.
	if err != nil || totalCalls <= 2*len(events) {
		t.Fatalf("Fit returned %v after %d checkpoint calls, expected nil after more than %d", err, totalCalls, 2*len(events))
	}
	for failingCall := totalCalls; failingCall > 0; failingCall -= 7 {
		if callCount, err := fitUntilCanceled(userstate.New(c), events, failingCall); !errors.Is(err, errCanceled) || callCount != failingCall {
			t.Fatalf("Fit returned %v after %d checkpoint calls, expected %v after %d", err, callCount, errCanceled, failingCall)
		}
	}
}

func TestCheckpointErrorStopsFitBeforeTrainingWindow(t *testing.T) {
	c, events := simulateUser(t, 10_000)
	state := userstate.New(c)
	if _, err := fitUntilCanceled(state, events, 1); !errors.Is(err, errCanceled) || state.Len() != 0 {
		t.Errorf("Fit returned %v after %d events, expected %v after 0", err, state.Len(), errCanceled)
	}
}

func TestGetPriorUsesOnlyValidTableWeights(t *testing.T) {
	valid := ranker.NewRandomWeights().Flatten()
	if !slices.Equal(ranker.GetPrior(&table.Table{Prior: valid}).Flatten(), valid) {
		t.Error("GetPrior ignored the table's valid weights")
	}
	for name, invalid := range map[string][]float32{
		"length":    valid[:len(valid)-1],
		"revision":  slices.Concat([]float32{valid[0] + 1}, valid[1:]),
		"magnitude": slices.Concat(valid[:len(valid)-1], []float32{1e6}),
	} {
		if ranker.GetPrior(&table.Table{Prior: invalid}) != ranker.GetPrior(nil) {
			t.Errorf("GetPrior used table weights with an invalid %s", name)
		}
	}
}
