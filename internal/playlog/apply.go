package playlog

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ebb/ebb/internal/container"
)

// applyTransaction updates the in-memory state for a transaction that this or another Log has committed.
func (l *Log) applyTransaction(tx *transaction) {
	slices.Sort(tx.droppedKeys)
	isDropped := func(key int64) bool { _, found := slices.BinarySearch(tx.droppedKeys, key); return found }
	var removed []Entry
	for _, chunk := range l.chunks {
		if isDropped(chunk.key) {
			removed = append(removed, l.copyEntries(chunk)...)
		}
	}
	l.chunks = slices.DeleteFunc(l.chunks, func(existing *chunk) bool { return isDropped(existing.key) })
	var droppedEdits, addedEdits []*editChunk
	l.records = slices.DeleteFunc(l.records, func(existing record) bool {
		if existing.edits != nil && isDropped(existing.key) {
			droppedEdits = append(droppedEdits, existing.edits)
		}
		return isDropped(existing.key)
	})

	addedCount := 0
	for _, record := range tx.addedRecords {
		if record.chunk != nil {
			addedCount += record.chunk.playCount
		}
	}
	added := slices.Grow(tx.entryBuffer[:0], addedCount)
	for _, record := range tx.addedRecords {
		if record.chunk != nil {
			record.chunk.key = record.key
			if record.err = l.insertChunk(record.chunk); record.err == nil {
				added = append(added, record.chunk.pendingEntries...)
			}
			record.chunk.pendingEntries = nil
		}
		if record.edits != nil {
			addedEdits = append(addedEdits, record.edits)
		}
		l.records = append(l.records, record)
	}
	l.updateStatuses(l.replaceEntries(removed, added), l.applyEdits(droppedEdits, addedEdits))
}

// insertChunk adds a chunk to l.chunks, unless its sequence numbers overlap another chunk's.
func (l *Log) insertChunk(added *chunk) error {
	index, _ := slices.BinarySearchFunc(l.chunks, added.firstSequence, func(existing *chunk, sequence int32) int {
		return cmp.Compare(existing.lastSequence, sequence)
	})
	if index < len(l.chunks) && l.chunks[index].firstSequence <= added.lastSequence {
		return fmt.Errorf("%s is %w: record %d overlaps record %d", chunkFormat.Name, container.ErrCorrupt, added.key, l.chunks[index].key)
	}
	l.chunks = slices.Insert(l.chunks, index, added)
	return nil
}

// replaceEntries updates l.entries, and returns the time from which their statuses are stale, or noChange.
// Its cost is proportional to the number of entries after the earliest difference.
func (l *Log) replaceEntries(removed, added []Entry) (changeTime int64) {
	removed, added = l.diffEntries(removed, added)
	if len(removed)+len(added) == 0 {
		return noChange
	}
	// The matching of a table depends on its whole span, and a removed local time may have a copy anywhere.
	isGlobal := l.containsSourceKind(added, tableSource) || l.containsSourceKind(removed, tableSource) || l.containsSourceKind(removed, localTimeSource)
	isTotal := func(entry Entry) bool { return entry.hasFlag(totalFlag) }
	l.changes.Totals = l.changes.Totals || slices.ContainsFunc(added, isTotal) || slices.ContainsFunc(removed, isTotal)
	sortByTime(added)
	earliestChange := int64(noChange)
	if len(added) > 0 {
		earliestChange = added[0].At
	}
	for _, entry := range removed {
		earliestChange = min(earliestChange, entry.At)
	}
	start := l.searchTime(earliestChange)
	l.visibleCount -= countVisible(l.entries[start:])
	retained := slices.DeleteFunc(l.entries[start:], func(entry Entry) bool {
		_, found := slices.BinarySearchFunc(removed, entry, compareBySequence)
		return found
	})
	l.entries = mergeEntries(l.entries[:start+len(retained)], added)
	l.visibleCount += countVisible(l.entries[start:])
	if isGlobal {
		return allChanged
	}
	return earliestChange
}

// diffEntries returns removed and added without the entries that only moved between chunks. It sets
// l.changes.Removed if a play was deleted rather than updated. removed is, and remains, in insertion order.
func (l *Log) diffEntries(removed, added []Entry) (_, _ []Entry) {
	if len(removed) == 0 {
		return nil, added
	}
	slices.SortFunc(added, compareBySequence)
	isMoved := make([]bool, len(added))
	removed = slices.DeleteFunc(removed, func(old Entry) bool {
		i, found := slices.BinarySearchFunc(added, old, compareBySequence)
		if !found || added[i].At != old.At || added[i].Variant != old.Variant {
			l.changes.Removed = true
			return false
		}
		isMoved[i] = added[i] == old
		return isMoved[i]
	})
	changed := added[:0]
	for i, entry := range added {
		if !isMoved[i] {
			changed = append(changed, entry)
		}
	}
	return removed, changed
}

// mergeEntries merges added into entries, in place. Both are sorted by compareByTime.
func mergeEntries(entries, added []Entry) []Entry {
	if len(entries) == 0 {
		return added
	}
	unmergedCount := len(entries)
	entries = append(entries, added...)
	for i := len(entries) - 1; len(added) > 0; i-- {
		if last := added[len(added)-1]; unmergedCount == 0 || compareByTime(entries[unmergedCount-1], last) < 0 {
			entries[i], added = last, added[:len(added)-1]
		} else {
			entries[i], unmergedCount = entries[unmergedCount-1], unmergedCount-1
		}
	}
	return entries
}
