package playlog

import (
	"math"
	"slices"
)

// maxChunkPlays limits the time to rewrite a chunk to a few milliseconds.
const maxChunkPlays = 2048

// A chunk describes a record of plays that were inserted consecutively. The plays are in Log.entries.
type chunk struct {
	key                         int64
	origin                      origin
	firstSequence, lastSequence int32
	minTime, maxTime            int64
	playCount                   int

	pendingEntries []Entry // the plays in insertion order, until they are merged into Log.entries
}

// An origin identifies the import that a chunk belongs to. It is zero for recorded plays.
type origin struct {
	batchID   int64
	fileNames []string
	overlap   sequenceRanges // the plays in the import that were already stored
}

// newChunk returns a chunk of entries, which are in insertion order and not empty.
func newChunk(entries []Entry, origin origin) *chunk {
	created := &chunk{
		origin: origin, firstSequence: entries[0].sequence, lastSequence: entries[len(entries)-1].sequence,
		minTime: math.MaxInt64, maxTime: math.MinInt64, playCount: len(entries), pendingEntries: entries,
	}
	for i := range entries {
		created.minTime, created.maxTime = min(created.minTime, entries[i].At), max(created.maxTime, entries[i].At)
	}
	return created
}

// addChunks adds entries, which are in insertion order, in chunks of up to maxChunkPlays.
func (tx *transaction) addChunks(entries []Entry, origin origin) {
	for chunkEntries := range slices.Chunk(entries, maxChunkPlays) {
		tx.addedRecords = append(tx.addedRecords, record{chunk: newChunk(chunkEntries, origin)})
	}
}

// copyEntries returns a copy of the plays in chunk, in insertion order and with no status.
func (l *Log) copyEntries(chunk *chunk) []Entry {
	entries := make([]Entry, 0, chunk.playCount)
	for _, entry := range l.sliceTimeRange(chunk.minTime, chunk.maxTime) {
		if chunk.firstSequence <= entry.sequence && entry.sequence <= chunk.lastSequence && entry.status&copyBit == 0 {
			entry.status = 0
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, compareBySequence)
	return entries
}

// rewriteChunks replaces the chunks that contain sequences, which are sorted.
// It calls edit on each of those plays, and deletes the play if edit returns false.
func (l *Log) rewriteChunks(tx *transaction, sequences []int32, edit func(*Entry) (retain bool)) {
	for _, chunk := range l.chunks {
		if len(sequences) == 0 || sequences[0] > chunk.lastSequence {
			continue
		}
		entries := l.copyEntries(chunk)
		retained := entries[:0]
		for i := range entries {
			if len(sequences) > 0 && entries[i].sequence == sequences[0] {
				if sequences = sequences[1:]; !edit(&entries[i]) {
					continue
				}
			}
			retained = append(retained, entries[i])
		}
		tx.droppedKeys = append(tx.droppedKeys, chunk.key)
		tx.addChunks(retained, chunk.origin)
	}
}
