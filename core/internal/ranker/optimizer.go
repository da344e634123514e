package ranker

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/ebb/ebb/core/internal/vector"
)

// A schedule contains the hyperparameters of trainNetwork.
type schedule struct {
	epochCount   int
	batchSize    int
	workerCount  int     // independent of the CPU count, since it determines the order of summation
	learningRate float32 // the initial rate, which decays linearly to 0
}

// The learning rate rises over warmUpSteps, so a short history barely changes the prior.
const warmUpSteps = 20

// trainNetwork minimizes the softmax loss of examples, starting from a copy of initial. It calls checkpoint before each batch.
func trainNetwork(initial *network, examples []trainingExample, config schedule, rng *rand.Rand, checkpoint func() error) (*network, error) {
	net, workers := *initial, make([]gradientWorker, config.workerCount)
	optimizer := newAdam(&net, &workers[0].gradient)
	totalSteps := config.epochCount * ((len(examples) + config.batchSize - 1) / config.batchSize)
	for range config.epochCount {
		for batch := range slices.Chunk(rng.Perm(len(examples)), config.batchSize) {
			if err := checkpoint(); err != nil {
				return nil, err
			}
			computeBatchGradient(workers, &net, examples, batch)
			clear(workers[0].gradient.input[firstMonotoneFeature:]) // these features bypass the hidden layer
			step := float32(optimizer.stepCount)
			optimizer.applyGradient(config.learningRate * (1 - step/float32(totalSteps)) * min((step+1)/warmUpSteps, 1))
		}
	}
	return &net, nil
}

type gradientWorker struct {
	pass     forwardPass
	gradient network
}

// computeBatchGradient sums the gradients of the examples that batch indexes into workers[0].gradient.
func computeBatchGradient(workers []gradientWorker, net *network, examples []trainingExample, batch []int) {
	runWorker := func(w int) {
		for i := w; i < len(batch); i += len(workers) {
			workers[w].pass.accumulateGradient(net, &examples[batch[i]], &workers[w].gradient)
		}
	}
	var group sync.WaitGroup
	for w := 1; w < len(workers); w++ {
		group.Go(func() { runWorker(w) })
	}
	runWorker(0)
	group.Wait()
	for w := 1; w < len(workers); w++ {
		sums := workers[0].gradient.listLayers()
		for i, partialSum := range workers[w].gradient.listLayers() {
			sums[i].AddScaled(1, partialSum)
			*partialSum = layer{}
		}
	}
}

// adam is the optimizer of Kingma and Ba.
type adam struct {
	weights, gradients, firstMoments, secondMoments []*layer
	stepCount                                       int
}

func newAdam(net, gradient *network) *adam {
	return &adam{
		weights: net.listLayers(), gradients: gradient.listLayers(),
		firstMoments: new(network).listLayers(), secondMoments: new(network).listLayers(),
	}
}

// applyGradient takes one descent step, and zeroes the gradient.
func (a *adam) applyGradient(learningRate float32) {
	const (
		firstMomentRate, secondMomentRate = 0.1, 0.01 // 1 - β₁ and 1 - β₂

		epsilon     = 0.01  // large, so that a rare feature's few examples cause only small updates
		momentFloor = 1e-12 // keeps the moments of unused weights out of the slow subnormal range
	)
	a.stepCount++
	learningRate *= float32(math.Sqrt(1 - math.Pow(1-secondMomentRate, float64(a.stepCount))))
	rate, floor, offset := vector.Broadcast(learningRate), vector.Broadcast(momentFloor), vector.Broadcast(epsilon)
	firstRate, secondRate := vector.Broadcast(firstMomentRate), vector.Broadcast(secondMomentRate)
	for i, weights := range a.weights {
		gradients, firstMoments, secondMoments := a.gradients[i], a.firstMoments[i], a.secondMoments[i]
		for k := 0; k <= hiddenSize-vector.LaneCount; k += vector.LaneCount {
			gradient, first, second := gradients.Load(k), firstMoments.Load(k), secondMoments.Load(k)
			first = first.Add(firstRate.Mul(gradient.Add(floor).Sub(first)))
			second = second.Add(secondRate.Mul(gradient.Mul(gradient).Add(floor).Sub(second)))
			firstMoments.Store(k, first)
			secondMoments.Store(k, second)
			weights.Store(k, weights.Load(k).Sub(rate.Mul(first).Div(second.Sqrt().Add(offset))))
			gradients.Store(k, vector.Broadcast(0))
		}
	}
}
