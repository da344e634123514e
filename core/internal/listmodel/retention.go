package listmodel

import (
	"math"
	"math/bits"

	"github.com/ebb/ebb/core/internal/decay"
)

// An intervalHistogram counts the intervals between consecutive listens of an item. Bucket i covers
// 2^i to 2^(i+1) days. Intervals under 1 day are ignored, because they are not evidence of forgetting.
type intervalHistogram [16]int32

// priorIntervals are pseudocounts, which determine the fit for a user with few intervals.
var priorIntervals = intervalHistogram{4, 4, 4, 3, 2, 1, 1, 1}

func (h *intervalHistogram) add(interval decay.Hour) {
	if interval >= 24 {
		h[min(bits.Len32(uint32(interval/24))-1, len(h)-1)]++
	}
}

// fitRetention returns the maximum-likelihood curve. It searches a grid of scales;
// for each, the optimal alpha has a closed form.
func (h *intervalHistogram) fitRetention() retentionCurve {
	best, bestLogLikelihood := retentionCurve{}, math.Inf(-1)
	for scale := 1.0; scale < 2000; scale *= math.Sqrt2 {
		var totalCount, logSum float64
		for i := range h {
			if count := float64(h[i] + priorIntervals[i]); count > 0 {
				intervalDays := math.Sqrt2 * float64(int(1)<<i)
				totalCount, logSum = totalCount+count, logSum+count*math.Log1p(intervalDays/scale)
			}
		}
		alpha := totalCount / logSum
		if logLikelihood := totalCount*math.Log(alpha/scale) - (alpha+1)*logSum; logLikelihood > bestLogLikelihood {
			best, bestLogLikelihood = retentionCurve{scale, alpha}, logLikelihood
		}
	}
	return best
}

// A retentionCurve is R(t) = (1 + t/scale)^−alpha: the fraction of a user's intervals that exceed t days.
type retentionCurve struct{ scale, alpha float64 }

// ComputeForgottenAfterMs returns the 95th percentile of the user's intervals, clamped to 30 to 365 days.
func (s *Stats) ComputeForgottenAfterMs() int64 {
	const tailFraction, minDays, maxDays = 0.05, 30, 365
	curve := s.intervals.fitRetention()
	return int64(min(max(curve.scale*(math.Pow(tailFraction, -1/curve.alpha)-1), minDays), maxDays) * decay.DayMs)
}
