// Package decay maintains event counts that decay exponentially at several half-lives at once.
// A weighted sum of them approximates any smooth retention curve, in constant memory.
package decay

import "math"

// Units of time, in ms.
const (
	MinuteMs = 60 * 1000
	HourMs   = 60 * MinuteMs
	DayMs    = 24 * HourMs
)

// The indexes of [Sums], named after their half-lives.
const (
	Days8 = iota
	Days32
	Days128
	Days512
	halfLifeCount
)

var halfLivesInDays = [halfLifeCount]float64{8, 32, 128, 512}

// Sums has one value for each half-life.
type Sums [halfLifeCount]float32

// An Hour is a time in hours since 1970. It is the resolution of all decay.
type Hour int32

// ToHour converts ms since 1970, clamped so that the difference of two hours cannot overflow.
func ToHour(ms int64) Hour { return Hour(min(max(ms/HourMs, -1<<29), 1<<29)) }

const (
	digitBits, digitCount = 6, 3
	digitMask             = 1<<digitBits - 1
	maxElapsed            = 1<<(digitBits*digitCount) - 1 // 30 years, after which every factor is below 1e-6
)

// digitFactors has the factors for each value of each digit of an elapsed time, because math.Exp2 is slow in WebAssembly.
var digitFactors = func() (tables [digitCount][digitMask + 1]Sums) {
	const minFactor = 1e-9 // keeps products out of the subnormal range, which is slow
	for position := range tables {
		for digit := range tables[position] {
			for i, halfLifeDays := range halfLivesInDays {
				if factor := math.Exp2(-float64(digit<<(digitBits*position)) / (24 * halfLifeDays)); factor > minFactor {
					tables[position][digit][i] = float32(factor)
				}
			}
		}
	}
	return tables
}()

// ComputeFactors returns the fraction of a count that remains after elapsed hours. It treats a negative time as 0.
func ComputeFactors(elapsed Hour) (factors Sums) {
	elapsed = min(max(elapsed, 0), maxElapsed)
	low, middle, high := &digitFactors[0][elapsed&digitMask], &digitFactors[1][elapsed>>digitBits&digitMask], &digitFactors[2][elapsed>>(2*digitBits)]
	for i := range factors {
		factors[i] = low[i] * middle[i] * high[i]
	}
	return factors
}

// Scale multiplies each sum by its factor.
func (s *Sums) Scale(factors *Sums) {
	for i := range s {
		s[i] *= factors[i]
	}
}

// Add adds value to each sum.
func (s *Sums) Add(value float32) {
	for i := range s {
		s[i] += value
	}
}
