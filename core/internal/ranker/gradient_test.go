package ranker

import (
	"math"
	"testing"
)

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	rng := newRNG(2) // no hidden unit may be within delta of ReLU's kink, which has no derivative
	net := newRandomNetwork(rng)
	example := trainingExample{targetIndex: 1, firstSampledIndex: 3, samplingCorrection: 0.5}
	example.context[intercept], example.context[skipRunLength] = 1, 0.5
	example.addItem(outsideOptionFeatures)
	for range 3 {
		var features []featureValue
		for _, f := range rng.Perm(int(firstMonotoneFeature))[:6] {
			features = append(features, featureValue{feature(f), uint8(10 + rng.IntN(40))})
		}
		example.addItem(features)
	}
	computeLoss := func() float64 {
		return -math.Log(float64(new(forwardPass).computeProbabilities(net, &example)[example.targetIndex]))
	}
	var gradient network
	new(forwardPass).accumulateGradient(net, &example, &gradient)

	const delta = 2e-3
	gradients, maxGradient := gradient.listLayers(), 0.0
	for i, weights := range net.listLayers() {
		for k, weight := range *weights {
			weights[k] = weight + delta
			upperLoss := computeLoss()
			weights[k] = weight - delta
			expected := (upperLoss - computeLoss()) / (2 * delta)
			weights[k], maxGradient = weight, max(maxGradient, expected)
			if actual := float64(gradients[i][k]); math.Abs(actual-expected) > 2e-3 {
				t.Errorf("layer %d, weight %d: gradient = %v, expected %v", i, k, actual, expected)
			}
		}
	}
	if maxGradient < 0.05 {
		t.Errorf("maximum gradient = %v, expected at least 0.05", maxGradient)
	}
}
