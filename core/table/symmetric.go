package table

import "github.com/ebb/ebb/internal/dense"

// forEachUpperEntry visits the entries above the diagonal, in ascending order of from and then of to.
func (r *Rows) forEachUpperEntry(visit func(from, to int32, weight Weight)) {
	for from := range int32(len(r.targets.endOffsets)) {
		targets, weights := r.At(int(from))
		for i, to := range targets {
			if to > from {
				visit(from, to, weights[i])
			}
		}
	}
}

// copyUpperTriangle returns the entries above the diagonal, which determine a symmetric matrix.
func (r *Rows) copyUpperTriangle() (upper Rows) {
	r.forEachUpperEntry(func(from, to int32, weight Weight) {
		for len(upper.targets.endOffsets) <= int(from) {
			upper.targets.Append(nil)
		}
		upper.targets.values, upper.weights = append(upper.targets.values, to), append(upper.weights, weight)
		upper.targets.endOffsets[from]++
	})
	return upper
}

// Symmetrize returns the symmetric matrix that has r's entries above the diagonal.
func (r *Rows) Symmetrize() Rows {
	var offsets []int32 // by row: first its length, then the index of its next entry, and finally its end
	r.forEachUpperEntry(func(from, to int32, _ Weight) {
		*dense.EnsureIndex(&offsets, to)++
		offsets[from]++
	})
	entryCount := int32(0)
	for row, length := range offsets {
		offsets[row], entryCount = entryCount, entryCount+length
	}
	if entryCount == 0 {
		return Rows{}
	}
	targets, weights := make([]int32, entryCount), make([]Weight, entryCount)
	r.forEachUpperEntry(func(from, to int32, weight Weight) {
		targets[offsets[from]], weights[offsets[from]] = to, weight
		targets[offsets[to]], weights[offsets[to]] = from, weight
		offsets[from]++
		offsets[to]++
	})
	return Rows{Lists{targets, offsets}, weights}
}
