package playlog

import (
	"cmp"
	"slices"

	"github.com/ebb/ebb/core/history"
)

// Batches returns the imports that still have plays or edits, oldest first.
func (l *Log) Batches() (batches []history.Batch) {
	playCounts := map[int64]int{}
	for _, chunk := range l.chunks {
		playCounts[chunk.origin.batchID] += chunk.playCount
	}
	for _, origin := range l.listOrigins() {
		batches = append(batches, history.Batch{ID: origin.batchID, Files: origin.fileNames, Plays: playCounts[origin.batchID]})
	}
	return batches
}

// UndoImport removes the plays, rules, settings and removals of the batch batchID. A play that a later
// import also contained is reassigned to that import. Other sources' duplicates of the removed plays
// become visible. If the batch does not exist, UndoImport does nothing.
func (l *Log) UndoImport(batchID int64) error {
	return l.runTransaction(func(tx *transaction) error {
		overlapping := slices.DeleteFunc(l.listOrigins(), func(other origin) bool {
			return other.batchID <= batchID || len(other.overlap) == 0
		})
		for _, chunk := range l.chunks {
			if batchID != 0 && chunk.origin.batchID == batchID {
				tx.droppedKeys = append(tx.droppedKeys, chunk.key)
				tx.reassignEntries(l.copyEntries(chunk), overlapping)
			}
		}
		tx.deletesData = true
		if len(tx.droppedKeys) > 0 {
			l.dropCache(tx)
		}
		for _, stored := range l.records {
			if stored.edits != nil && stored.edits.isImported() && stored.edits.origin.batchID == batchID {
				tx.droppedKeys = append(tx.droppedKeys, stored.key)
			}
		}
		return nil
	})
}

// reassignEntries adds each entry under the first of origins whose overlap contains it, if any.
func (tx *transaction) reassignEntries(entries []Entry, origins []origin) {
	findOrigin := func(entry Entry) int {
		return slices.IndexFunc(origins, func(candidate origin) bool { return candidate.overlap.contains(entry.sequence) })
	}
	for len(entries) > 0 {
		originIndex, runLength := findOrigin(entries[0]), 1
		for runLength < len(entries) && findOrigin(entries[runLength]) == originIndex {
			runLength++
		}
		if originIndex >= 0 {
			tx.addChunks(entries[:runLength], origins[originIndex])
		}
		entries = entries[runLength:]
	}
}

// listOrigins returns the origins of the imports that still have plays or edits, oldest first.
func (l *Log) listOrigins() (origins []origin) {
	addOrigin := func(added *origin) {
		index, found := slices.BinarySearchFunc(origins, added.batchID, func(listed origin, batchID int64) int {
			return cmp.Compare(listed.batchID, batchID)
		})
		if !found && added.batchID != 0 {
			origins = slices.Insert(origins, index, *added)
		}
	}
	for _, chunk := range l.chunks {
		addOrigin(&chunk.origin)
	}
	for chunk := range l.listEditChunks {
		addOrigin(&chunk.origin)
	}
	return origins
}

// generateBatchID returns timestamp, increased if necessary to be positive and above every existing ID.
func (l *Log) generateBatchID(timestamp int64) int64 {
	batchID := max(timestamp, 1)
	for _, origin := range l.listOrigins() {
		batchID = max(batchID, origin.batchID+1)
	}
	return batchID
}
