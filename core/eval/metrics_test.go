package eval

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/internal/model"
)

func assertClose(t *testing.T, name string, actual, expected float64) {
	t.Helper()
	if !(math.Abs(actual-expected) < 1e-4) {
		t.Errorf("%s = %.5f, expected %.5f", name, actual, expected)
	}
}

func TestMetrics(t *testing.T) {
	metrics := computeMetrics([][]rank{{1, 3, 0}, {20, 21}})
	assertClose(t, "HR@1", metrics.HR1.Mean, 1.0/5)
	assertClose(t, "HR@10", metrics.HR10.Mean, 2.0/5)
	assertClose(t, "MRR@20", metrics.MRR20.Mean, (1+1.0/3+1.0/20)/5)
	assertClose(t, "NDCG@10", metrics.NDCG10.Mean, 1.5/5)
	assertClose(t, "gain", newHitRate(10).estimateGain([][]rank{{1, 1}, {1, 0}}, [][]rank{{0, 1}, {1, 0}}).Mean, 0.25)
}

func TestMarginIsClusteredByUser(t *testing.T) {
	// Rates of 0.2, 0.4 and 0.6 have a standard error of 0.2/√3, and t is 4.3027.
	assertClose(t, "margin", estimateClusteredMean([]userTotal{{2, 10}, {4, 10}, {6, 10}, {}}).Margin, 4.3027*0.2/math.Sqrt(3))
	assertClose(t, "margin of one user", estimateClusteredMean([]userTotal{{500, 1000}}).Margin, 1)
}

func TestConfidenceIntervalCoverage(t *testing.T) {
	rng, coveredCount := rand.New(rand.NewPCG(1, 1)), 0
	for range 1000 {
		totals := make([]userTotal, 40)
		for i := range totals {
			playCount := 1 + rng.IntN(300)
			totals[i] = userTotal{rng.Float64() * float64(playCount), playCount}
		}
		if estimate := estimateClusteredMean(totals); math.Abs(estimate.Mean-0.5) < estimate.Margin {
			coveredCount++
		}
	}
	if coveredCount < 925 || coveredCount > 970 {
		t.Errorf("%d of 1000 intervals contain the true mean, expected 925 to 970", coveredCount)
	}
}

func TestCalibration(t *testing.T) {
	var single, merged calibration
	predictions := []model.Prediction{{Item: 1, Probability: 0.75}, {Item: 2, Probability: 0.125}}
	single.addPredictions(predictions, 1)
	single.addPredictions(predictions, 3)
	merged.mergeBins(&single)
	merged.mergeBins(&single)
	if actual, expected := merged.computeBins(), []Bin{{4, 0.125, 0}, {4, 0.75, 0.5}}; !slices.Equal(actual, expected) {
		t.Errorf("bins = %v, expected %v", actual, expected)
	}
}
