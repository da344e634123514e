package playlog

import (
	"slices"
	"sort"
)

// sequenceRanges is a set of sequence numbers: the inclusive bounds of each range, in ascending order.
type sequenceRanges []int32

// maxRangeCount limits the size of an origin, which every chunk of an import repeats.
// Two exports of one history overlap in only a few long ranges.
const maxRangeCount = 256

// newSequenceRanges sorts sequences and returns a set that contains them. To stay within maxRangeCount
// it merges ranges across the smallest gaps, so an undo may retain extra plays but never loses one.
func newSequenceRanges(sequences []int32) (ranges sequenceRanges) {
	slices.Sort(sequences)
	for maxGap := int64(1); ; maxGap *= 2 {
		ranges = ranges[:0]
		for _, sequence := range sequences {
			if last := len(ranges) - 1; last >= 0 && int64(sequence-ranges[last]) <= maxGap {
				ranges[last] = sequence
			} else {
				ranges = append(ranges, sequence, sequence)
			}
		}
		if len(ranges) <= 2*maxRangeCount {
			return slices.Clone(ranges)
		}
	}
}

func (r sequenceRanges) isValid() bool {
	return len(r)%2 == 0 && len(r) <= 2*maxRangeCount && slices.IsSorted(r)
}

func (r sequenceRanges) contains(sequence int32) bool {
	index := sort.Search(len(r)/2, func(i int) bool { return r[2*i+1] >= sequence })
	return 2*index < len(r) && r[2*index] <= sequence
}
