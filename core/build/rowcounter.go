package build

import (
	"cmp"
	"iter"
	"runtime"
	"slices"

	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/internal/topk"
)

// A rowCounter counts one row at a time.
type rowCounter struct {
	*sequence
	minListeners   int32
	accumulators   []accumulator // by target; all zero between rows
	touchedTargets []int32       // indexes of the non-zero accumulators
	sharedCounts   []uint8       // by target; for Related rows only; all zero between rows
	lastSession    []uint32      // by target; for Eq. 8 only

	weightsByTarget [][]uint64 // each listener's weight; for shared weights only; all empty between rows
}

type accumulator struct {
	weight uint64
	listenerCounter
}

func (r *rowCounter) add(target, listener int32, weight uint64) {
	sum := &r.accumulators[target]
	if sum.weight == 0 {
		r.touchedTargets = append(r.touchedTargets, target)
	}
	sum.weight += weight
	sum.add(listener)
}

// findListenerIndex returns the index in listenerEnds of the listener whose values include position.
func (r *rowCounter) findListenerIndex(position uint32) int {
	block := position / positionsPerBlock
	start, end := int(r.firstListenerByBlock[block]), len(r.listenerEnds)
	if int(block)+1 < len(r.firstListenerByBlock) {
		end = int(r.firstListenerByBlock[block+1])
	}
	offset, _ := slices.BinarySearch(r.listenerEnds[start:end], position+1)
	return start + offset
}

const prefetchCount = 64

// prefetchWindows loads what counting reads at positions into the CPU cache. The CPU overlaps the misses of one loop.
func (r *rowCounter) prefetchWindows(positions []uint32) {
	const radius = 12 // under a cache line, so that no line between the three loads is missed
	var sum int32
	for _, position := range positions {
		sum += r.values[max(int(position)-radius, 0)] + r.values[position] + r.values[min(int(position)+radius, len(r.values)-1)]
		sum += int32(r.listenerEnds[r.firstListenerByBlock[position/positionsPerBlock]])
	}
	runtime.KeepAlive(sum)
}

// groupByListener splits positions, which must be ascending, by listener. The yielded IDs start at 1.
func (r *rowCounter) groupByListener(positions []uint32) iter.Seq2[int32, []uint32] {
	return func(yield func(int32, []uint32) bool) {
		unfetched := positions
		for listener := int32(1); len(positions) > 0; listener++ {
			listenerIndex := r.findListenerIndex(positions[0])
			count := 1
			for count < len(positions) && positions[count] < r.listenerEnds[listenerIndex] {
				count++
			}
			if fetchedCount := len(positions) - len(unfetched); fetchedCount < count {
				fetchCount := min(count-fetchedCount+prefetchCount, len(unfetched))
				r.prefetchWindows(unfetched[:fetchCount])
				unfetched = unfetched[fetchCount:]
			}
			if !yield(listener, positions[:count]) {
				return
			}
			positions = positions[count:]
		}
	}
}

// countCooccurrences returns the row of source, which occurs at positions.
func (r *rowCounter) countCooccurrences(k *kernel, source int32, positions []uint32) []table.Entry {
	var total uint64
	for listener, listenerPositions := range r.groupByListener(positions) {
		total += r.accumulateWindows(k, source, listener, listenerPositions, k.getPlayWeight(len(listenerPositions)))
	}
	return r.extractRow(k.maxLength, total)
}

// accumulateWindows accumulates the targets around one listener's positions of source, and returns their total weight.
func (r *rowCounter) accumulateWindows(k *kernel, source, listener int32, positions []uint32, weight uint64) (total uint64) {
	ignored := int32(sessionEnd)
	if k.excludesSelf {
		ignored = source
	}
	for _, position := range positions {
		total += r.accumulateWindow(k, int(position), 1, ignored, listener, weight)
		if k.isBidirectional {
			total += r.accumulateWindow(k, int(position), -1, ignored, listener, weight)
		}
	}
	return total
}

// accumulateWindow accumulates the targets on one side of position (direction is 1 or -1),
// and returns their total weight.
func (r *rowCounter) accumulateWindow(k *kernel, position, direction int, ignored, listener int32, weight uint64) (total uint64) {
	for _, distanceWeight := range k.weightByDistance {
		position += direction
		target := r.values[position]
		if target == sessionEnd {
			break
		}
		if target != ignored {
			total += weight * distanceWeight
			if target != table.None {
				r.add(target, listener, weight*distanceWeight)
			}
		}
	}
	return total
}

// extractRow returns the maxLength highest-weight targets that reach minListeners, with
// weights divided by total. It resets the accumulators.
func (r *rowCounter) extractRow(maxLength int, total uint64) []table.Entry {
	best := topk.NewCollector(maxLength, func(a, b int32) int {
		return cmp.Or(cmp.Compare(r.accumulators[b].weight, r.accumulators[a].weight), cmp.Compare(a, b))
	})
	sharedTargets := r.touchedTargets[:0]
	for _, target := range r.touchedTargets {
		if r.accumulators[target].listenerCount >= r.minListeners {
			sharedTargets = append(sharedTargets, target)
			best.Add(target)
		} else {
			r.accumulators[target] = accumulator{}
		}
	}
	row := make([]table.Entry, min(maxLength, len(sharedTargets)))
	for i, target := range best.Sort() {
		row[i] = table.Entry{To: target, Weight: float32(float64(r.accumulators[target].weight) / float64(total))}
	}
	for _, target := range sharedTargets {
		r.accumulators[target] = accumulator{}
	}
	r.touchedTargets = r.touchedTargets[:0]
	return row
}
