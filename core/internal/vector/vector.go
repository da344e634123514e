// Package vector provides the float32 kernels of a small neural network.
//
// Each kernel is written once, over [Float4]. That type is a SIMD register in WebAssembly built with
// GOEXPERIMENT=simd, and four scalars in any other build. The order of operations is the same in both,
// so their results are equal bit for bit. The hottest are unrolled, because in Go's WebAssembly output
// one loop iteration costs as much as eight additions.
package vector

const (
	// Length is the number of elements in a [Vector].
	Length = 32
	// LaneCount is the number of elements in a [Float4].
	LaneCount = 4
)

// A Vector is a dense vector, or one row of a matrix.
type Vector [Length]float32

// An Element is one nonzero element of a sparse vector.
type Element struct {
	Index int32
	Value float32
}

// Load returns the four elements from offset on.
func (v *Vector) Load(offset int) Float4 { return loadLanes((*[LaneCount]float32)(v[offset:])) }

// Store is the inverse of [Vector.Load].
func (v *Vector) Store(offset int, x Float4) { x.StoreArray((*[LaneCount]float32)(v[offset:])) }

// SetProduct computes v = bias + sparse × matrix.
func (v *Vector) SetProduct(bias *Vector, sparse []Element, matrix []Vector) {
	*v = *bias
	var padded [4]Element // the last group of four
	for ; len(sparse) > 0; sparse = sparse[4:] {
		if len(sparse) < 4 {
			copy(padded[:], sparse)
			sparse = padded[:]
		}
		a, b, c, d := Broadcast(sparse[0].Value), Broadcast(sparse[1].Value), Broadcast(sparse[2].Value), Broadcast(sparse[3].Value)
		w, x, y, z := &matrix[sparse[0].Index], &matrix[sparse[1].Index], &matrix[sparse[2].Index], &matrix[sparse[3].Index]
		v.Store(0, v.Load(0).Add(a.Mul(w.Load(0))).Add(b.Mul(x.Load(0))).Add(c.Mul(y.Load(0))).Add(d.Mul(z.Load(0))))
		v.Store(4, v.Load(4).Add(a.Mul(w.Load(4))).Add(b.Mul(x.Load(4))).Add(c.Mul(y.Load(4))).Add(d.Mul(z.Load(4))))
		v.Store(8, v.Load(8).Add(a.Mul(w.Load(8))).Add(b.Mul(x.Load(8))).Add(c.Mul(y.Load(8))).Add(d.Mul(z.Load(8))))
		v.Store(12, v.Load(12).Add(a.Mul(w.Load(12))).Add(b.Mul(x.Load(12))).Add(c.Mul(y.Load(12))).Add(d.Mul(z.Load(12))))
		v.Store(16, v.Load(16).Add(a.Mul(w.Load(16))).Add(b.Mul(x.Load(16))).Add(c.Mul(y.Load(16))).Add(d.Mul(z.Load(16))))
		v.Store(20, v.Load(20).Add(a.Mul(w.Load(20))).Add(b.Mul(x.Load(20))).Add(c.Mul(y.Load(20))).Add(d.Mul(z.Load(20))))
		v.Store(24, v.Load(24).Add(a.Mul(w.Load(24))).Add(b.Mul(x.Load(24))).Add(c.Mul(y.Load(24))).Add(d.Mul(z.Load(24))))
		v.Store(28, v.Load(28).Add(a.Mul(w.Load(28))).Add(b.Mul(x.Load(28))).Add(c.Mul(y.Load(28))).Add(d.Mul(z.Load(28))))
	}
}

// AddOuterProduct computes matrix += sparseᵀ × v, which is the gradient of [Vector.SetProduct].
func AddOuterProduct(matrix []Vector, sparse []Element, v *Vector) {
	for _, element := range sparse {
		scale, row := Broadcast(element.Value), &matrix[element.Index]
		row.Store(0, row.Load(0).Add(scale.Mul(v.Load(0))))
		row.Store(4, row.Load(4).Add(scale.Mul(v.Load(4))))
		row.Store(8, row.Load(8).Add(scale.Mul(v.Load(8))))
		row.Store(12, row.Load(12).Add(scale.Mul(v.Load(12))))
		row.Store(16, row.Load(16).Add(scale.Mul(v.Load(16))))
		row.Store(20, row.Load(20).Add(scale.Mul(v.Load(20))))
		row.Store(24, row.Load(24).Add(scale.Mul(v.Load(24))))
		row.Store(28, row.Load(28).Add(scale.Mul(v.Load(28))))
	}
}

// AddScaled computes v += scale × x.
func (v *Vector) AddScaled(scale float32, x *Vector) {
	scales := Broadcast(scale)
	for k := 0; k <= Length-LaneCount; k += LaneCount {
		v.Store(k, v.Load(k).Add(scales.Mul(x.Load(k))))
	}
}

// ActivateAndDot applies ReLU to v in place, and returns its dot product with weights.
func (v *Vector) ActivateAndDot(weights *Vector) float32 {
	sums := Broadcast(0)
	for k := 0; k <= Length-LaneCount; k += LaneCount {
		activations := maskByPositive(v.Load(k), v.Load(k))
		v.Store(k, activations)
		sums = sums.Add(activations.Mul(weights.Load(k)))
	}
	var lanes [LaneCount]float32
	sums.StoreArray(&lanes)
	return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3])
}

// SetMasked sets v to scale × x where activations is positive, and to 0 elsewhere. That is the gradient through ReLU.
func (v *Vector) SetMasked(scale float32, x, activations *Vector) {
	scales := Broadcast(scale)
	for k := 0; k <= Length-LaneCount; k += LaneCount {
		v.Store(k, maskByPositive(scales.Mul(x.Load(k)), activations.Load(k)))
	}
}
