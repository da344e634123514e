package ranker

import (
	_ "embed" // for the built-in prior
	"sync"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/userstate"
	"github.com/ebb/ebb/core/table"
)

//go:embed prior.bin
var builtInPriorData []byte

// getBuiltInPrior returns the weights that internal/genprior trained on simulated users.
var getBuiltInPrior = sync.OnceValue(func() *Weights {
	weights := new(Weights)
	if err := weights.UnmarshalBinary(builtInPriorData); err != nil {
		panic(err) // the features have changed: run go generate
	}
	return weights
})

// GetPrior returns the weights for a user who has no fit: those in t if
// they are valid, and otherwise the built-in prior. t may be nil.
func GetPrior(t *table.Table) *Weights {
	if t != nil {
		if net, ok := parseNetwork(t.Prior); ok {
			return newWeights(defaultForgetting, net)
		}
	}
	return getBuiltInPrior()
}

// NewRandomWeights returns the seeded random initialization from which the built-in prior is trained.
func NewRandomWeights() *Weights { return newWeights(defaultForgetting, newRandomNetwork(newRNG(0))) }

// An ExampleSet contains training examples for [TrainPrior].
type ExampleSet struct{ examples []trainingExample }

// Len returns the number of examples.
func (s ExampleSet) Len() int { return len(s.examples) }

// SampleExamples samples up to count organic listens from one user's events. The table of c
// must be out-of-fold, built without that user, or the prior overweights the global features.
func SampleExamples(c *catalog.Catalog, events []catalog.Event, count int, seed uint64) ExampleSet {
	t := newTrainer(newRetriever(userstate.New(c)), seed)
	return ExampleSet{t.sampleExamples(newWeights(defaultForgetting, nil), events, count)}
}

var priorSchedule = schedule{epochCount: 4, batchSize: 128, workerCount: 2, learningRate: 0.008}

// TrainPrior trains a copy of initial's network on sets, and returns it with the default forgetting parameters.
func TrainPrior(initial *Weights, sets []ExampleSet) *Weights {
	var examples []trainingExample
	for _, set := range sets {
		examples = append(examples, set.examples...)
	}
	net, _ := trainNetwork(initial.network, examples, priorSchedule, newRNG(0), model.NoCheckpoint) // only the checkpoint can fail
	return newWeights(defaultForgetting, net)
}
