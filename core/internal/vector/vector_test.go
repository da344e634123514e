package vector

import (
	"math"
	"math/rand/v2"
	"testing"
)

// These tests compare each kernel with its definition, bit for bit. wasm/test/toolchain.test.mjs runs them with SIMD.

var sparse = []Element{{3, 0.7}, {0, -1.3}, {4, 1e-3}, {2, 5}, {5, 0.1}}

// newMatrix returns seeded rows of both signs, with a zero in each.
func newMatrix() []Vector {
	rng, matrix := rand.New(rand.NewPCG(1, 2)), make([]Vector, 6)
	for i := range matrix {
		for k := range Length - 1 {
			matrix[i][k] = 2*rng.Float32() - 1
		}
	}
	return matrix
}

func assertElements(t *testing.T, actual *Vector, getExpected func(k int) float32) {
	t.Helper()
	for k, value := range actual {
		if expected := getExpected(k); math.Float32bits(value) != math.Float32bits(expected) {
			t.Errorf("element %d = %v, expected %v", k, value, expected)
		}
	}
}

func TestSetProduct(t *testing.T) {
	var v Vector
	matrix := newMatrix()
	v.SetProduct(&matrix[5], sparse, matrix)
	assertElements(t, &v, func(k int) float32 {
		sum := matrix[5][k]
		for _, element := range sparse {
			sum += float32(element.Value * matrix[element.Index][k])
		}
		return sum
	})
}

func TestAddOuterProduct(t *testing.T) {
	matrix, original := newMatrix(), newMatrix()
	AddOuterProduct(matrix, sparse, &original[5])
	for _, element := range append([]Element{{1, 0}}, sparse...) {
		assertElements(t, &matrix[element.Index], func(k int) float32 {
			return original[element.Index][k] + float32(element.Value*original[5][k])
		})
	}
}

func TestAddScaled(t *testing.T) {
	matrix := newMatrix()
	v := matrix[0]
	v.AddScaled(0.3, &matrix[1])
	assertElements(t, &v, func(k int) float32 { return matrix[0][k] + float32(0.3*matrix[1][k]) })
}

func TestActivateAndDot(t *testing.T) {
	matrix := newMatrix()
	v := matrix[0]
	actual := v.ActivateAndDot(&matrix[1])
	assertElements(t, &v, func(k int) float32 { return max(matrix[0][k], 0) })
	var sums [LaneCount]float32
	for k, activation := range v {
		sums[k%LaneCount] += float32(activation * matrix[1][k])
	}
	if expected := (sums[0] + sums[1]) + (sums[2] + sums[3]); actual != expected {
		t.Errorf("dot product = %v, expected %v", actual, expected)
	}
}

func TestSetMasked(t *testing.T) {
	var v Vector
	matrix := newMatrix()
	v.SetMasked(-0.3, &matrix[0], &matrix[1])
	assertElements(t, &v, func(k int) float32 {
		if matrix[1][k] > 0 {
			return -0.3 * matrix[0][k]
		}
		return 0
	})
}

func TestLaneArithmetic(t *testing.T) {
	var v Vector
	matrix := newMatrix()
	for k := 0; k < Length; k += LaneCount {
		v.Store(k, Broadcast(2).Sub(matrix[0].Load(k)).Sqrt().Div(Broadcast(3)))
	}
	assertElements(t, &v, func(k int) float32 { return float32(math.Sqrt(float64(2-matrix[0][k]))) / 3 })
}
