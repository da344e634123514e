package build

import (
	"errors"
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ebb/ebb/core/table"
)

// A sequence is the concatenation of all listens, as item or artist indexes.
//
// Pairs are never materialized, because there are twenty per play. Instead, each
// row is counted completely from the positions at which its source occurs.
type sequence struct {
	values       []int32  // an index into the unprunedTable, table.None, or sessionEnd
	listenerEnds []uint32 // end offset in values, by listener
	counts       []uint32 // number of occurrences, by index

	firstListenerByBlock []int32 // by position/positionsPerBlock: the index in listenerEnds at the block's start
}

const positionsPerBlock = 1024

// sessionEnd is also the first value, so that a window scan needs no bounds check.
const sessionEnd = -2

// maxPositionsPerPass bounds the inverted index, which uses four bytes per position.
var maxPositionsPerPass = 1 << 27

var errTooManyPlays = errors.New("one table can count at most 4 billion plays and sessions")

// fill replaces the sequence's contents, and reuses its memory.
func (s *sequence) fill(b *builder, unpruned *unprunedTable, indexByVariant []int32, sourceCount int) error {
	length := 1 + unpruned.Listens + unpruned.Sessions
	if length > math.MaxUint32 {
		return errTooManyPlays
	}
	// The earlier stages' garbage would otherwise still be resident when this largest array is allocated.
	if int(length) > max(cap(s.values), maxPositionsPerPass) {
		debug.FreeOSMemory()
	}
	s.values, s.listenerEnds = append(slices.Grow(s.values[:0], int(length)), sessionEnd), s.listenerEnds[:0]
	s.counts, s.firstListenerByBlock = make([]uint32, sourceCount), s.firstListenerByBlock[:0]
	for variant, value := range indexByVariant {
		if value != table.None {
			s.counts[value] += unpruned.listenCounts[variant]
		}
	}
	return b.forEachHistory(func(_ int32, history []Play) {
		for session := range SplitSessions(history, b.SessionGapMs) {
			for _, play := range session {
				if !play.Skip {
					s.values = append(s.values, indexByVariant[play.Item])
				}
			}
			s.values = append(s.values, sessionEnd)
		}
		for len(s.firstListenerByBlock)*positionsPerBlock < len(s.values) {
			s.firstListenerByBlock = append(s.firstListenerByBlock, int32(len(s.listenerEnds)))
		}
		s.listenerEnds = append(s.listenerEnds, uint32(len(s.values)))
	})
}

// forEachSource calls visit, concurrently on all cores, with each source and its ascending positions.
func (s *sequence) forEachSource(b *builder, visit func(counter *rowCounter, source int32, positions []uint32)) error {
	counters := make([]*rowCounter, runtime.GOMAXPROCS(0))
	for i := range counters {
		counters[i] = &rowCounter{
			sequence: s, minListeners: int32(b.MinListeners),
			accumulators: make([]accumulator, len(s.counts)), sharedCounts: make([]uint8, len(s.counts)),
		}
	}
	var positions []uint32
	for firstSource := 0; firstSource < len(s.counts); {
		var ends []uint32
		positions, ends = s.indexPositions(firstSource, positions)
		var nextIndex atomic.Int32
		var workers sync.WaitGroup
		for _, counter := range counters {
			workers.Go(func() {
				for i := nextIndex.Add(1) - 1; int(i) < len(ends) && b.ctx.Err() == nil; i = nextIndex.Add(1) - 1 {
					source := int32(firstSource) + i
					visit(counter, source, positions[ends[i]-s.counts[source]:ends[i]])
				}
			})
		}
		workers.Wait()
		firstSource += len(ends)
	}
	return b.ctx.Err()
}

// indexPositions builds the inverted index of as many sources, from firstSource on, as fit in one pass.
// ends[i] is the end offset in positions of source firstSource+i.
func (s *sequence) indexPositions(firstSource int, buffer []uint32) (positions, ends []uint32) {
	total := 0
	for _, count := range s.counts[firstSource:] {
		if total > 0 && total+int(count) > maxPositionsPerPass {
			break
		}
		ends, total = append(ends, uint32(total)), total+int(count)
	}
	positions = slices.Grow(buffer[:0], total)[:total]
	for position, value := range s.values {
		if i := uint(int(value) - firstSource); i < uint(len(ends)) {
			positions[ends[i]] = uint32(position)
			ends[i]++
		}
	}
	return positions, ends
}
