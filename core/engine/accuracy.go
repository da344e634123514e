package engine

import (
	"errors"

	"github.com/ebb/ebb/core/internal/baseline"
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/derived"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/replay"
)

const accuracyListLength = 10

// An Accuracy counts how often a listen was among the ten tracks predicted for it.
type Accuracy struct {
	Listens        int
	Hits           int
	MostPlayedHits int // of the baseline: the ten most played tracks at the time
}

// Accuracy replays the latest listenCount listens, but at most half of all listens.
// Each is predicted from the plays before it, by a model fitted on none of them.
func (e *Engine) Accuracy(listenCount int) (Accuracy, error) {
	defer e.lock()()
	for {
		if accuracy, err := measureAccuracy(e.derived, listenCount, e.checkpoint); !errors.Is(err, derived.ErrInterrupted) {
			return accuracy, err
		}
	}
}

func measureAccuracy(state *derived.State, listenCount int, checkpoint func() error) (Accuracy, error) {
	snapshot, err := state.TakeSnapshot(checkpoint)
	if err != nil {
		return Accuracy{}, err
	}
	start := findHoldoutStart(snapshot.Events, listenCount)
	models := []model.Model{state.NewHoldoutModel(snapshot.Catalog), baseline.NewMostPlayed(snapshot.Catalog)}
	for _, m := range models {
		if _, err := m.Fit(snapshot.Events[:start], snapshot.Checkpoint); err != nil {
			return Accuracy{}, err
		}
	}
	var scoredCounts, hitCounts [2]int // by model
	loop := replay.Loop{
		Models: models, Count: accuracyListLength, OrganicOnly: true, Checkpoint: snapshot.Checkpoint,
		Score: func(result replay.Result) {
			scoredCounts[result.ModelIndex]++
			hitCounts[result.ModelIndex] += min(replay.FindRank(result.Predictions, result.Target), 1)
		},
	}
	err = loop.Run(snapshot.Events, start)
	return Accuracy{Listens: scoredCounts[0], Hits: hitCounts[0], MostPlayedHits: hitCounts[1]}, err
}

// findHoldoutStart returns the index from which events has listenCount organic listens, or half of all if that is fewer.
func findHoldoutStart(events []catalog.Event, listenCount int) int {
	totalCount := 0
	for _, event := range events {
		if event.IsOrganicListen() {
			totalCount++
		}
	}
	start := len(events)
	for remainingCount := min(listenCount, totalCount/2); remainingCount > 0; {
		if start--; events[start].IsOrganicListen() {
			remainingCount--
		}
	}
	return start
}
