package decay

import (
	"math"
	"testing"
)

func TestFactorsMatchHalfLives(t *testing.T) {
	for _, elapsed := range []Hour{-5, 0, 1, 48, 1000, 30_000, math.MaxInt32} {
		for i, actual := range ComputeFactors(elapsed) {
			halfLifeHours := 8 * 24 * math.Pow(4, float64(i))
			if expected := math.Exp2(-float64(max(elapsed, 0)) / halfLifeHours); math.Abs(float64(actual)-expected) > 1e-6 {
				t.Errorf("factor %d after %d hours = %v, expected %v", i, elapsed, actual, expected)
			}
		}
	}
}
