package playlog

import (
	"math"
	"slices"

	"github.com/ebb/ebb/core/history"
)

// statusBits is a bit set that is derived from all entries and removals, and never stored.
type statusBits uint8

const (
	suppressedBit statusBits = 1 << iota // an imported removal covers the play
	shiftedBit                           // the start is in local time, and a copy has it in UTC
	copyBit                              // the entry is such a copy, and belongs to no chunk
	duplicateBit                         // another report of this listen is visible instead
)

// isMatchable reports whether e is a report of a play, which may be a duplicate.
func (e *Entry) isMatchable() bool {
	return e.status&(suppressedBit|shiftedBit) == 0 && e.flags&totalFlag == 0
}

func (e *Entry) isVisible() bool { return e.status&^copyBit == 0 && e.flags&totalFlag == 0 }

func countVisible(entries []Entry) (count int) {
	for i := range entries {
		if entries[i].isVisible() {
			count++
		}
	}
	return count
}

const (
	// allChanged, as the time of a change, precedes every entry.
	allChanged = -2 * history.MaxTime
	noChange   = math.MaxInt64
)

// updateStatuses recomputes the status of the entries that a change at changeTime can affect.
func (l *Log) updateStatuses(changeTime int64, hasNewRemovals bool) {
	canSuppress := false
	for chunk := range l.listEditChunks {
		canSuppress = canSuppress || chunk.suppressesPlays
	}
	if hasNewRemovals && (canSuppress || l.couldSuppress || l.hasCopies) {
		changeTime = allChanged
	}
	if changeTime == noChange {
		return
	}
	// An offset is inferred from plays on both sides, and applies to plays at any distance.
	hasLocalTimes := l.hasCopies && changeTime == allChanged ||
		l.containsSourceKind(l.entries[l.searchTime(changeTime-2*maxOffsetMs):], localTimeSource)
	if hasLocalTimes {
		changeTime = allChanged
	}
	startTime := l.findMatchStart(changeTime)
	start := l.searchTime(startTime)
	l.visibleCount -= countVisible(l.entries[start:])
	if hasLocalTimes {
		l.entries = slices.DeleteFunc(l.entries, func(entry Entry) bool { return entry.status&copyBit != 0 })
	}
	if canSuppress || l.couldSuppress || hasLocalTimes {
		l.suppressEntries(l.entries[l.searchTime(changeTime):], canSuppress)
	}
	if hasLocalTimes {
		l.shiftLocalTimes()
	}
	l.hideDuplicates(l.entries[start:])
	l.visibleCount += countVisible(l.entries[start:])
	l.couldSuppress = canSuppress
	l.changes.From, l.changes.Plays = min(l.changes.From, startTime), true
}

// suppressEntries resets the status of entries, none of which is a copy, to at most suppressedBit.
// Unless canSuppress is set, no stored play is removed, and the removals need not be searched.
func (l *Log) suppressEntries(entries []Entry, canSuppress bool) {
	for i := range entries {
		entry := &entries[i]
		wasSuppressed := entry.status&suppressedBit != 0
		if entry.status = 0; canSuppress && l.isRemoved(l.getRemovals(), entry) {
			entry.status = suppressedBit
			l.changes.Removed = l.changes.Removed || !wasSuppressed
		}
		if wasSuppressed != (entry.status != 0) && entry.hasFlag(totalFlag) {
			l.changes.Totals = true
		}
	}
}
