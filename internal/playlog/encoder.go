package playlog

import (
	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/internal/container"
	"github.com/ebb/ebb/internal/intern"
)

var chunkFormat = container.Format{Name: "Ebb plays", Version: 1, MaxBytes: 2 * maxChunkPlays * history.MaxTrackBytes, Level: 1}

func writeOrigin(writer *container.Writer, origin *origin) {
	var fileNames container.StringColumn
	for _, name := range origin.fileNames {
		fileNames.Append(name)
	}
	writer.WriteInt("batch", origin.batchID)
	writer.WriteStrings("files", &fileNames)
	container.WriteInts(writer, "known", origin.overlap)
}

func (l *Log) encodeChunk(chunk *chunk) ([]byte, error) {
	var writer container.Writer
	writeOrigin(&writer, &chunk.origin)
	writeDeltas(&writer, "serial", chunk.pendingEntries, func(entry Entry) int64 { return int64(entry.sequence) })
	l.writePlays(&writer, chunk.pendingEntries)
	return chunkFormat.Encode(&writer)
}

// writePlays writes the columns that chunks and exports share.
func (l *Log) writePlays(writer *container.Writer, entries []Entry) {
	writeDeltas(writer, "at", entries, func(entry Entry) int64 { return entry.At })
	writeDictionary(writer, "track", &l.variants.Pool, entries, func(entry Entry) int32 { return entry.Variant })
	writeDictionary(writer, "source", &l.sources, entries, func(entry Entry) int32 { return int32(entry.sourceID) })
	playedMs, flags := make([]int32, len(entries)), make([]byte, len(entries))
	for i, entry := range entries {
		playedMs[i], flags[i] = entry.playedMs, byte(entry.flags)
	}
	container.WriteInts(writer, "playedMs", playedMs)
	writer.WriteBytes("flags", flags)
}

// writeDeltas writes a delta-encoded column.
func writeDeltas(writer *container.Writer, name string, entries []Entry, getValue func(Entry) int64) {
	deltas, previous := make([]int64, len(entries)), int64(0)
	for i, entry := range entries {
		value := getValue(entry)
		deltas[i], previous = value-previous, value
	}
	container.WriteInts(writer, name, deltas)
}

// writeDictionary writes a dictionary-encoded column: the distinct strings
// that entries use as name+"s", and each entry's index into them as name.
func writeDictionary(writer *container.Writer, name string, pool *intern.Pool, entries []Entry, getID func(Entry) int32) {
	var dictionary container.StringColumn
	indexByID, indexes := map[int32]int32{}, make([]int32, len(entries))
	for i, entry := range entries {
		id := getID(entry)
		index, exists := indexByID[id]
		if !exists {
			index = int32(dictionary.Len())
			indexByID[id] = index
			dictionary.Append(pool.At(id))
		}
		indexes[i] = index
	}
	writer.WriteStrings(name+"s", &dictionary)
	container.WriteInts(writer, name, indexes)
}
