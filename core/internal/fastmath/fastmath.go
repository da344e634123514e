// Package fastmath provides approximate and branch-free float32 functions for inner loops.
//
// Features need only be smooth and monotone, so the approximations read a float's exponent
// bits instead of calling math.Log and math.Exp, which are slow in WebAssembly.
// Stored weights depend on their exact results.
package fastmath

import "math"

const (
	// FractionBits is the number of fraction bits in a float32, and in the result of [FixedLog2p].
	FractionBits = 23

	exponentUnit = 1 << FractionBits
	bitsOfOne    = 127 << FractionBits
)

// Log2p approximates log2(1+x) for x >= 0.
func Log2p(x float32) float32 { return float32(FixedLog2p(x)) * (1.0 / exponentUnit) }

// FixedLog2p is [Log2p] in fixed point, with [FractionBits] fraction bits.
func FixedLog2p(x float32) int64 { return int64(math.Float32bits(1+x)) - bitsOfOne }

// NegExp2 approximates 2^-x, with x clamped to [0, 60].
func NegExp2(x float32) float32 {
	return math.Float32frombits(uint32(bitsOfOne - min(max(int64(x*exponentUnit), 0), 60*exponentUnit)))
}

// Exp approximates e^x within 0.02%. It clamps x to [-60, 60], so that
// the result is positive and its sum over a catalog is finite.
func Exp(x float32) float32 {
	const limit = 60
	bits := int32(-Min(-Min(x, limit), limit)*(math.Log2E*exponentUnit)) + bitsOfOne
	fraction := float32(bits%exponentUnit) * (1.0 / exponentUnit)
	return math.Float32frombits(uint32(bits-bits%exponentUnit)) * (1 + fraction*(0.69583+fraction*(0.22606+fraction*0.07811)))
}

// Min replaces the built-in min, which for floats is a function call in WebAssembly.
func Min(x, limit float32) float32 {
	if x > limit {
		return limit
	}
	return x
}

// Max is [Min] for a lower limit.
func Max(x, limit float32) float32 {
	if x > limit {
		return x
	}
	return limit
}

// Indicator returns 1 if condition is true, and otherwise 0.
// It converts from an integer, which Go selects without a branch.
func Indicator(condition bool) float32 { return float32(IntIndicator(condition)) }

// IntIndicator is [Indicator] as an integer.
func IntIndicator(condition bool) (result int32) {
	if condition {
		result = 1
	}
	return result
}

// Sqrt is [math.Sqrt] for float32. It is exact, and a single instruction.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
