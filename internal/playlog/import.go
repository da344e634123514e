package playlog

import (
	"iter"
	"slices"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/internal/dense"
)

// maxFileNames limits the size of an origin, which every chunk of an import repeats.
const maxFileNames = 16

// An Import is the parsed content of a set of files.
type Import struct {
	At            int64    // the current time
	FileNames     []string // the names to show to the listener
	FileCount     int      // the number of files that Plays refers to, counting each archive member
	PlayCountHint int      // the approximate number of plays, or 0
	// Plays yields each play with its file index. Plays with equal start times are in playback order.
	// [Log.Import] iterates it once and then sets it to nil, to release the memory that it retains.
	Plays iter.Seq2[int, *history.Play]
	// Preferences come from Ebb exports, and are merged into the stored ones.
	Preferences []Edits
	// IsExport, if set, reports whether a file is an Ebb export, whose plays retain their sources.
	IsExport func(fileIndex int) bool
	// Checkpoint, if set, is called every few milliseconds. An error aborts the import.
	Checkpoint func() error
}

// ImportCounts classifies the plays of one imported file.
type ImportCounts struct {
	Added      int
	Duplicates int // exact duplicates, and listens that another source has reported
	Invalid    int
	Removed    int // plays that a removal covers
}

// Import stores input in one transaction. It returns the new batch's ID,
// or 0 if the import changed nothing, and the counts for each file.
func (l *Log) Import(input *Import) (batchID int64, counts []ImportCounts, err error) {
	inputCounts := make([]ImportCounts, input.FileCount)
	inputEntries, inputFileIndexes, err := l.collectEntries(input, inputCounts)
	if input.Plays = nil; err != nil {
		return 0, nil, err
	}
	l.separateTables(inputEntries, inputFileIndexes, input)
	var firstSequence int32
	var fileIndexes []int32 // of the accepted plays, indexed by sequence number minus firstSequence
	err = l.runTransaction(func(tx *transaction) error {
		if l.changes.Erased {
			return history.ErrErased
		}
		edits, hasEffect, err := l.selectImportedEdits(input.Preferences)
		if err != nil {
			return err
		}
		counts, batchID = slices.Clone(inputCounts), 0
		entries, entryFileIndexes := l.omitRemovedEntries(inputEntries, inputFileIndexes, edits.removals, counts)
		firstSequence, fileIndexes = l.getNextSequence(), make([]int32, 0, len(entries))
		var overlap []int32
		entries, err = l.sequenceEntries(entries, &duplicateSet{acceptsProgress: true},
			func(index int) { fileIndexes = append(fileIndexes, entryFileIndexes[index]) },
			func(sequence int32) { overlap = append(overlap, sequence) })
		if err != nil || len(entries) == 0 && !hasEffect {
			return err
		}
		batchID, tx.checkpoint = l.generateBatchID(input.At), input.Checkpoint
		batch := origin{batchID, input.FileNames[:min(len(input.FileNames), maxFileNames)], newSequenceRanges(overlap)}
		tx.addChunks(entries, batch)
		tx.entryBuffer = entries
		l.addImportedEdits(tx, editChunk{Edits: edits, origin: batch})
		return nil
	})
	if err != nil {
		return 0, nil, err
	}
	if len(fileIndexes) > 0 {
		l.countAddedPlays(counts, firstSequence, fileIndexes)
	}
	return batchID, counts, nil
}

// omitRemovedEntries returns a copy of entries without those that a stored or an imported
// removal covers, and their file indexes. It moves those from Duplicates to Removed in counts.
func (l *Log) omitRemovedEntries(entries []Entry, fileIndexes []int32, imported []removal, counts []ImportCounts) ([]Entry, []int32) {
	index := newRemovalIndex(slices.Concat(l.getRemovals().all, imported))
	if len(index.all) == 0 {
		return append(dense.Reserve([]Entry(nil), len(entries)), entries...), fileIndexes
	}
	retained, retainedFileIndexes := make([]Entry, 0, len(entries)), make([]int32, 0, len(entries))
	for i, fileIndex := range fileIndexes {
		if l.isRemoved(index, &entries[i]) {
			counts[fileIndex].Duplicates--
			counts[fileIndex].Removed++
		} else {
			retained, retainedFileIndexes = append(retained, entries[i]), append(retainedFileIndexes, fileIndex)
		}
	}
	return retained, retainedFileIndexes
}

func (l *Log) addImportedEdits(tx *transaction, imported editChunk) {
	if imported.countEdits() == 0 {
		return
	}
	// Exceptions in other imports are ignored here, because those imports may be undone.
	if imported.suppressesPlays = l.coversStoredPlay(newRemovalIndex(imported.removals)); imported.suppressesPlays {
		l.dropCache(tx)
	}
	tx.addEditChunks(imported)
}

// collectEntries returns the valid plays in input and their file indexes. It counts
// each play as Invalid or, until countAddedPlays corrects that, as a duplicate.
func (l *Log) collectEntries(input *Import, counts []ImportCounts) (entries []Entry, fileIndexes []int32, err error) {
	entries, fileIndexes = make([]Entry, 0, input.PlayCountHint), make([]int32, 0, input.PlayCountHint)
	for fileIndex, play := range input.Plays {
		entry, err := l.newEntry(play)
		if err != nil {
			counts[fileIndex].Invalid++
			continue
		}
		counts[fileIndex].Duplicates++
		entries, fileIndexes = append(entries, entry), append(fileIndexes, int32(fileIndex))
		if len(entries)%maxChunkPlays == 0 && input.Checkpoint != nil {
			if err := input.Checkpoint(); err != nil {
				return nil, nil, err
			}
		}
	}
	return entries, fileIndexes, nil
}

// countAddedPlays moves the plays from firstSequence onwards from Duplicates to Added,
// except for listens that another entry reported first, and local times that a removal covers in UTC.
func (l *Log) countAddedPlays(counts []ImportCounts, firstSequence int32, fileIndexes []int32) {
	adjustCounts := func(fileIndex int32, delta int) {
		counts[fileIndex].Added += delta
		counts[fileIndex].Duplicates -= delta
	}
	for _, fileIndex := range fileIndexes {
		adjustCounts(fileIndex, 1)
	}
	for i := 0; i < len(l.entries) && l.hasCopies; i++ {
		if entry := &l.entries[i]; entry.status == copyBit|suppressedBit && entry.sequence >= firstSequence {
			counts[fileIndexes[entry.sequence-firstSequence]].Added--
			counts[fileIndexes[entry.sequence-firstSequence]].Removed++
		}
	}
	if !l.hasDuplicates {
		return
	}
	l.visitDuplicateGroups(l.entries, func(_ *Entry, group []*Entry) {
		original := slices.MinFunc(group, func(a, b *Entry) int { return compareBySequence(*a, *b) })
		for _, entry := range group {
			if entry != original && entry.sequence >= firstSequence {
				adjustCounts(fileIndexes[entry.sequence-firstSequence], -1)
			}
		}
	})
}
