package build

import (
	"math/bits"
	"slices"

	"github.com/ebb/ebb/core/table"
)

// A sum over listeners changes with each listener's every play. In a small log, too few listeners
// are omitted to mask that, and the difference between two tables would list one listener's new plays.
// There, a pair gets its shared weight instead: the greatest power of 2 that each of MinListeners
// listeners reaches alone. Like the pair itself, it is then true of MinListeners listeners.

// countSharedWeights is countCooccurrences with shared weights instead of sums.
func (r *rowCounter) countSharedWeights(k *kernel, source int32, positions []uint32) []table.Entry {
	if r.weightsByTarget == nil {
		r.weightsByTarget = make([][]uint64, len(r.accumulators))
	}
	var targets []int32
	var totals []uint64
	for listener, listenerPositions := range r.groupByListener(positions) {
		totals = append(totals, r.accumulateWindows(k, source, listener, listenerPositions, 1))
		for _, target := range r.touchedTargets {
			if len(r.weightsByTarget[target]) == 0 {
				targets = append(targets, target)
			}
			r.weightsByTarget[target] = append(r.weightsByTarget[target], r.accumulators[target].weight)
			r.accumulators[target] = accumulator{}
		}
		r.touchedTargets = r.touchedTargets[:0]
	}

	var sum uint64
	for _, target := range targets {
		if weight := r.computeSharedWeight(r.weightsByTarget[target]); weight > 0 {
			r.accumulators[target] = accumulator{weight, listenerCounter{listenerCount: r.minListeners}}
			r.touchedTargets, sum = append(r.touchedTargets, target), sum+weight
		}
		r.weightsByTarget[target] = r.weightsByTarget[target][:0]
	}
	return r.extractRow(k.maxLength, max(sum, r.computeSharedWeight(totals)))
}

// computeSharedWeight returns the greatest power of 2 that minListeners of weights reach, or 0. It sorts weights.
func (r *rowCounter) computeSharedWeight(weights []uint64) uint64 {
	if len(weights) < int(r.minListeners) {
		return 0
	}
	slices.Sort(weights)
	return 1 << bits.Len64(weights[len(weights)-int(r.minListeners)]) >> 1
}
