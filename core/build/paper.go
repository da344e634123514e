package build

import (
	"slices"

	"github.com/ebb/ebb/core/table"
)

func (b *builder) countPaperRows(unpruned *unprunedTable, seq *sequence) error {
	sessionEnds := make([]uint32, 0, unpruned.Sessions+1)
	for position, value := range seq.values {
		if value == sessionEnd {
			sessionEnds = append(sessionEnds, uint32(position))
		}
	}
	return seq.forEachSource(b, func(r *rowCounter, item int32, positions []uint32) {
		unpruned.next[item] = r.countSessionShares(paperConfig, positions, sessionEnds)
	})
}

// countSessionShares computes the paper's Eq. 8: the fraction of the sessions that
// contain the source in which the target occurs after it.
func (r *rowCounter) countSessionShares(config cooccurrenceConfig, positions, sessionEnds []uint32) []table.Entry {
	if r.lastSession == nil {
		r.lastSession = make([]uint32, len(r.accumulators))
	}
	var sessionCount uint64
	// A session's ID is the source's first position in it, which is unique across rows.
	var sessionID, next, end uint32
	for listener, listenerPositions := range r.groupByListener(positions) {
		for _, position := range listenerPositions {
			if position > end {
				i, _ := slices.BinarySearch(sessionEnds, position)
				sessionID, end, sessionCount = position, sessionEnds[i], sessionCount+1
			}
			for next = max(next, position+1); next < end && next-position <= uint32(config.window); next++ {
				if target := r.values[next]; target != table.None && r.lastSession[target] != sessionID {
					r.lastSession[target] = sessionID
					r.add(target, listener, 1)
				}
			}
		}
	}
	return r.extractRow(config.maxLength, sessionCount)
}
