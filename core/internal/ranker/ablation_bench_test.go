package ranker_test

import (
	"testing"

	"github.com/ebb/ebb/core/build"
	"github.com/ebb/ebb/core/internal/logtest"
	"github.com/ebb/ebb/core/internal/ranker"
)

// BenchmarkAblation measures the contribution of each feature group. It trains
// a prior without the group, and reports its loss on held-out users.
func BenchmarkAblation(b *testing.B) {
	var trainSets, testSets []ranker.ExampleSet
	for i, set := range sampleLogExamples(b) {
		if i%3 == 0 {
			testSets = append(testSets, set)
		} else {
			trainSets = append(trainSets, set)
		}
	}
	for _, ablation := range ranker.Ablations {
		b.Run("without-"+ablation.Name, func(b *testing.B) {
			weights := ranker.TrainPrior(ranker.NewRandomWeights(), ablation.RemoveFeatures(trainSets))
			b.ReportMetric(weights.ComputeLoss(ablation.RemoveFeatures(testSets)), "bits")
			b.ReportMetric(weights.ComputeLoss(ablation.RemoveFeatures(ranker.FilterFirstListens(testSets))), "first-listen-bits")
		})
	}
}

func sampleLogExamples(b *testing.B) []ranker.ExampleSet {
	store, options := logtest.ReadFlaggedLog(b)
	sets, err := build.SampleExamples(b.Context(), store, options, 120_000)
	if err != nil {
		b.Fatal(err)
	}
	return sets
}
