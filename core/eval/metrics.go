package eval

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// A rank is the 1-based position of the target in a list, or 0 if the list lacks it.
type rank = int

// A metric maps a rank to a value from 0 to 1.
type metric func(rank) float64

// newTopKMetric returns a metric that is computeValue for the ranks 1 to k, and 0 otherwise.
func newTopKMetric(k int, computeValue func(position float64) float64) metric {
	return func(position rank) float64 {
		if position == 0 || position > k {
			return 0
		}
		return computeValue(float64(position))
	}
}

func newHitRate(k int) metric { return newTopKMetric(k, func(float64) float64 { return 1 }) }

func newMRR(k int) metric {
	return newTopKMetric(k, func(position float64) float64 { return 1 / position })
}

func newNDCG(k int) metric {
	return newTopKMetric(k, func(position float64) float64 { return 1 / math.Log2(position+1) })
}

// An Estimate is a mean over plays.
type Estimate struct {
	Mean float64 `json:"mean"`
	// Margin is half the width of the 95% confidence interval.
	Margin float64 `json:"margin"`
	Plays  int     `json:"plays"`
}

// A userTotal is the sum of a metric over one user's plays.
type userTotal struct {
	sum       float64
	playCount int
}

func (m metric) sumByUser(ranksByUser [][]rank) []userTotal {
	totals := make([]userTotal, len(ranksByUser))
	for i, ranks := range ranksByUser {
		for _, position := range ranks {
			totals[i].sum += m(position)
		}
		totals[i].playCount = len(ranks)
	}
	return totals
}

func (m metric) estimateMean(ranksByUser [][]rank) Estimate {
	return estimateClusteredMean(m.sumByUser(ranksByUser))
}

// estimateGain estimates the paired difference treatment - control. Both rank the same plays.
func (m metric) estimateGain(treatment, control [][]rank) Estimate {
	totals := m.sumByUser(treatment)
	for i, controlTotal := range m.sumByUser(control) {
		totals[i].sum -= controlTotal.sum
	}
	return estimateClusteredMean(totals)
}

// estimateClusteredMean clusters the standard error by user. One user's plays are
// strongly correlated, so treating them as independent would understate the margin.
func estimateClusteredMean(totals []userTotal) (estimate Estimate) {
	var sum, userCount, sumOfSquares float64
	for _, total := range totals {
		sum += total.sum
		estimate.Plays += total.playCount
		userCount += float64(min(total.playCount, 1))
	}
	estimate.Mean, estimate.Margin = sum/float64(max(estimate.Plays, 1)), 1
	if userCount < 2 {
		return estimate
	}
	for _, total := range totals {
		residual := total.sum - estimate.Mean*float64(total.playCount)
		sumOfSquares += residual * residual
	}
	standardError := math.Sqrt(sumOfSquares*userCount/(userCount-1)) / float64(estimate.Plays)
	estimate.Margin = min(standardError*distuv.StudentsT{Sigma: 1, Nu: userCount - 1}.Quantile(0.975), 1)
	return estimate
}

// Metrics summarize the ranks that a method gave to the played tracks.
type Metrics struct {
	HR1    Estimate `json:"hr@1"`
	HR10   Estimate `json:"hr@10"`
	MRR20  Estimate `json:"mrr@20"`
	NDCG10 Estimate `json:"ndcg@10"`
}

func computeMetrics(ranksByUser [][]rank) Metrics {
	return Metrics{
		HR1:    newHitRate(1).estimateMean(ranksByUser),
		HR10:   newHitRate(10).estimateMean(ranksByUser),
		MRR20:  newMRR(20).estimateMean(ranksByUser),
		NDCG10: newNDCG(10).estimateMean(ranksByUser),
	}
}
