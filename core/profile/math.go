package profile

import (
	"math"

	"github.com/ebb/ebb/core/internal/fastmath"
)

// A lookupTable is a tabulated function that is constant beyond its last element.
type lookupTable []float32

func (t lookupTable) get(index int32) float32 { return t[min(int(index), len(t)-1)] }

const maxExponent, stepsPerUnit = 16, 32

var decayTable = func() (values [maxExponent * stepsPerUnit]float32) {
	for i := range values {
		values[i] = float32(math.Exp(-float64(i) / stepsPerUnit))
	}
	return values
}()

// approximateDecay returns e^−x to within 3%, much faster than [math.Exp].
func approximateDecay(x float32) float32 {
	return lookupTable(decayTable[:]).get(int32(fastmath.Min(x, maxExponent) * stepsPerUnit))
}
