package ranker

import (
	"math"
	"math/rand/v2"

	"github.com/ebb/ebb/core/internal/vector"
)

const hiddenSize = vector.Length

// A layer has one element per hidden unit.
type layer = vector.Vector

// A network has one hidden layer over a candidate's features. Its other weights are a linear
// function of the context features, computed once per prediction. Thus the context, such as
// album listening, changes a feature's effect at no cost per candidate.
type network struct {
	input   [featureCount]layer // zero for the monotone-constrained features
	context [contextLayerCount][contextFeatureCount]layer
}

// contextWeights are the weights that depend on the context features.
type contextWeights [contextLayerCount]layer

// The layers of contextWeights.
const (
	biasLayer = iota
	outputLayer
	firstLinearLayer  // by feature: the connections that bypass the hidden layer
	contextLayerCount = firstLinearLayer + linearLayerCount

	linearLayerCount = 2
)

const _ = linearLayerCount*hiddenSize - featureCount // compiles only if every feature has a linear weight

func newRandomNetwork(rng *rand.Rand) *network {
	n := new(network)
	for unit := range hiddenSize {
		for f := range firstMonotoneFeature {
			n.input[f][unit] = float32(rng.NormFloat64()) * 0.25
		}
		for i := range contextFeatureCount {
			n.context[biasLayer][i][unit] = float32(rng.NormFloat64()) * 0.1
		}
		n.context[outputLayer][intercept][unit] = float32(math.Copysign(0.3, float64(unit%2)-0.5))
	}
	return n
}

// listLayers returns pointers to all weights, in storage order.
func (n *network) listLayers() []*layer {
	layers := make([]*layer, 0, len(n.input)+contextLayerCount*contextFeatureCount)
	for i := range n.input {
		layers = append(layers, &n.input[i])
	}
	for i := range contextFeatureCount {
		for k := range n.context {
			layers = append(layers, &n.context[k][i])
		}
	}
	return layers
}

// sparseContext is the nonzero context features.
type sparseContext struct {
	buffer   [contextFeatureCount]vector.Element
	elements []vector.Element
}

func (c *sparseContext) reset(features *contextFeatures) {
	count := 0
	for i, value := range features {
		if value != 0 {
			c.buffer[count] = vector.Element{Index: int32(i), Value: value}
			count++
		}
	}
	c.elements = c.buffer[:count]
}

var zeroLayer layer

// reset computes the weights of net in context, clamped to monotoneBounds.
func (w *contextWeights) reset(net *network, context *sparseContext) {
	for k := range w {
		w[k].SetProduct(&zeroLayer, context.elements, net.context[k][:])
	}
	for f := firstMonotoneFeature; f < featureCount; f++ {
		if weight := w.getLinearWeight(f); *weight/monotoneBounds[f] < 1 {
			*weight = monotoneBounds[f]
		}
	}
}

func (w *contextWeights) getLinearWeight(f feature) *float32 {
	return &w[firstLinearLayer+f/hiddenSize%linearLayerCount][f%hiddenSize]
}

// activations are the intermediate values of one item's score.
type activations struct {
	inputs [featureCount]vector.Element // its features, dequantized
	hidden layer
}

// computeScore returns the logit of features, and writes its intermediate values to result.
func (n *network) computeScore(weights *contextWeights, features []featureValue, result *activations) (score float32) {
	inputs := result.inputs[:len(features)]
	for i, value := range features {
		inputs[i] = vector.Element{Index: int32(value.feature), Value: value.dequantize()}
		score += float32(value.dequantize() * *weights.getLinearWeight(value.feature))
	}
	result.hidden.SetProduct(&weights[biasLayer], inputs, n.input[:])
	return score + result.hidden.ActivateAndDot(&weights[outputLayer])
}
