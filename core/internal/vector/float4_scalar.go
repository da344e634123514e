//go:build !(goexperiment.simd && wasm)

package vector

import (
	"math"

	"github.com/ebb/ebb/core/internal/fastmath"
)

// A Float4 is four float32 lanes. It has the methods of archsimd.Float32x4 that Ebb uses, with equal results.
// It is a struct because the compiler keeps no array in registers.
type Float4 struct{ a, b, c, d float32 }

// Broadcast returns x in every lane.
func Broadcast(x float32) Float4 { return Float4{x, x, x, x} }

func loadLanes(values *[4]float32) Float4 { return Float4{values[0], values[1], values[2], values[3]} }

// StoreArray writes x to values.
func (x Float4) StoreArray(values *[4]float32) {
	values[0], values[1], values[2], values[3] = x.a, x.b, x.c, x.d
}

// Add returns x + y.
func (x Float4) Add(y Float4) Float4 { return Float4{x.a + y.a, x.b + y.b, x.c + y.c, x.d + y.d} }

// Sub returns x − y.
func (x Float4) Sub(y Float4) Float4 { return Float4{x.a - y.a, x.b - y.b, x.c - y.c, x.d - y.d} }

// Mul returns x × y. The conversions forbid a fused multiply-add, which rounds differently.
func (x Float4) Mul(y Float4) Float4 {
	return Float4{float32(x.a * y.a), float32(x.b * y.b), float32(x.c * y.c), float32(x.d * y.d)}
}

// Div returns x / y.
func (x Float4) Div(y Float4) Float4 { return Float4{x.a / y.a, x.b / y.b, x.c / y.c, x.d / y.d} }

// Sqrt returns the square root of x.
func (x Float4) Sqrt() Float4 {
	return Float4{fastmath.Sqrt(x.a), fastmath.Sqrt(x.b), fastmath.Sqrt(x.c), fastmath.Sqrt(x.d)}
}

// maskByPositive returns x in the lanes where condition is positive, and 0 in the others.
func maskByPositive(x, condition Float4) Float4 {
	return Float4{maskLane(x.a, condition.a), maskLane(x.b, condition.b), maskLane(x.c, condition.c), maskLane(x.d, condition.d)}
}

// maskLane is branch-free, since the sign of condition is unpredictable.
func maskLane(x, condition float32) float32 {
	return math.Float32frombits(math.Float32bits(x) & uint32(-fastmath.IntIndicator(condition > 0)))
}
