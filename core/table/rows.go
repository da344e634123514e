package table

import (
	"cmp"
	"math"
	"slices"

	"github.com/ebb/ebb/internal/container"
)

// Lists contains one list of IDs per item or artist.
type Lists struct{ values, endOffsets []int32 }

// Append adds list at the next index.
func (l *Lists) Append(list []int32) {
	l.values = append(l.values, list...)
	l.endOffsets = append(l.endOffsets, int32(len(l.values)))
}

// At returns the list at index, or nil if index is out of range.
func (l *Lists) At(index int) []int32 { return container.SliceSegment(l.values, l.endOffsets, index) }

// A Weight is a value in (0, 1], quantized on a logarithmic scale.
type Weight uint8

// Incrementing a Weight divides its value by 2^(1/levelsPerHalving).
const levelsPerHalving = 4

var weightValues = func() (values [256]float32) {
	for i := range values {
		values[i] = float32(math.Exp2(-float64(i) / levelsPerHalving))
	}
	return values
}()

// Quantize returns the Weight nearest to value.
func Quantize(value float32) Weight {
	return Weight(min(max(math.Round(-levelsPerHalving*math.Log2(float64(value))), 0), math.MaxUint8))
}

// Value returns the dequantized value.
func (w Weight) Value() float32 { return weightValues[w] }

// An Entry is one transition, with its probability.
type Entry struct {
	To     int32
	Weight float32
}

// Rows is a sparse matrix of transitions.
type Rows struct {
	targets Lists
	weights []Weight
}

// Append adds the next row. It reorders entries, whose targets must be distinct.
func (r *Rows) Append(entries []Entry) {
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.To, b.To) })
	for _, entry := range entries {
		r.targets.values = append(r.targets.values, entry.To)
		r.weights = append(r.weights, Quantize(entry.Weight))
	}
	r.targets.Append(nil)
}

// At returns the targets of row from in ascending order, and their weights.
// A row that is out of range is empty.
func (r *Rows) At(from int) (targets []int32, weights []Weight) {
	return r.targets.At(from), container.SliceSegment(r.weights, r.targets.endOffsets, from)
}

// Weight returns the probability of a transition, or 0 if the table does not contain it.
func (r *Rows) Weight(from, to int) float32 {
	targets, weights := r.At(from)
	// Rows are short, so a linear scan is faster than a binary search, whose branches are unpredictable.
	for i, target := range targets {
		if int(target) >= to {
			if int(target) == to {
				return weights[i].Value()
			}
			break
		}
	}
	return 0
}

// Entries returns the number of transitions in all rows.
func (r *Rows) Entries() int { return len(r.weights) }
