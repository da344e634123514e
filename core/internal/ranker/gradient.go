package ranker

import (
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/internal/vector"
)

// A forwardPass retains the intermediate values of one example for backpropagation.
type forwardPass struct {
	context       sparseContext
	weights       contextWeights
	items         [maxExampleItems]activations
	probabilities [maxExampleItems]float32
}

// computeProbabilities returns the softmax over the items of example. The result is valid until the next call.
func (p *forwardPass) computeProbabilities(net *network, example *trainingExample) []float32 {
	p.context.reset(&example.context)
	p.weights.reset(net, &p.context)
	values, total := p.probabilities[:len(example.endOffsets)], float32(0)
	for i := range values {
		values[i] = net.computeScore(&p.weights, example.getFeatures(i), &p.items[i]) +
			example.samplingCorrection*fastmath.Indicator(i >= example.firstSampledIndex)
	}
	outsideScore := values[0]
	for i, score := range values {
		values[i] = fastmath.Exp(score - outsideScore)
		total += values[i]
	}
	for i := range values {
		values[i] /= total
	}
	return values
}

// A negative with a lower probability than minScoreGradient is not worth its own backward pass.
const minScoreGradient = 0.01

// accumulateGradient adds the gradient of example's cross-entropy loss to gradient.
func (p *forwardPass) accumulateGradient(net *network, example *trainingExample, gradient *network) {
	scoreGradients := p.computeProbabilities(net, example)
	scoreGradients[example.targetIndex]--

	var contextGradient contextWeights
	residual := float32(0)
	for i := len(scoreGradients) - 1; i > 0; i-- {
		scoreGradient := scoreGradients[i]
		// Small gradients are carried over in residual, so that all still sum to zero.
		if 0 <= scoreGradient && scoreGradient < minScoreGradient {
			if residual += scoreGradient; residual < minScoreGradient/2 {
				continue
			}
			scoreGradient, residual = minScoreGradient, residual-minScoreGradient
		}
		p.backpropagateItem(example.getFeatures(i), &p.items[i], scoreGradient, &contextGradient, gradient)
	}
	p.backpropagateItem(example.getFeatures(0), &p.items[0], scoreGradients[0]+residual, &contextGradient, gradient)

	for f := firstMonotoneFeature; f < featureCount; f++ {
		// A weight that is clamped to its bound may only move into the feasible range.
		bound, weightGradient := monotoneBounds[f], contextGradient.getLinearWeight(f)
		if *p.weights.getLinearWeight(f) == bound && *weightGradient*bound > 0 {
			*weightGradient = 0
		}
	}
	for k := range contextGradient {
		vector.AddOuterProduct(gradient.context[k][:], p.context.elements, &contextGradient[k])
	}
}

// backpropagateItem propagates scoreGradient, the derivative of the loss
// with respect to one item's score, to contextGradient and gradient.input.
func (p *forwardPass) backpropagateItem(features []featureValue, item *activations, scoreGradient float32, contextGradient *contextWeights, gradient *network) {
	var hiddenGradient layer // with respect to the pre-activations
	hiddenGradient.SetMasked(scoreGradient, &p.weights[outputLayer], &item.hidden)
	contextGradient[outputLayer].AddScaled(scoreGradient, &item.hidden)
	contextGradient[biasLayer].AddScaled(1, &hiddenGradient)
	inputs := item.inputs[:len(features)]
	for _, input := range inputs {
		*contextGradient.getLinearWeight(feature(input.Index)) += float32(scoreGradient * input.Value)
	}
	vector.AddOuterProduct(gradient.input[:], inputs, &hiddenGradient)
}
