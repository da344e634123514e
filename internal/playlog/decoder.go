package playlog

import (
	"math"
	"slices"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/internal/container"
	"github.com/ebb/ebb/internal/intern"
)

// A recordDecoder decodes records, and interns their strings in a Log. Allocation
// is much of the cost of opening a Log, so it reuses its column buffers.
type recordDecoder struct {
	log     *Log
	entries []Entry // the plays of all decoded chunks

	deltas                          []int64
	playedMs, variantIDs, sourceIDs []int32
}

// newRecordDecoder preallocates for the plays in records, and for some later insertions.
func newRecordDecoder(log *Log, records [][]byte) *recordDecoder {
	playCount := 0
	for _, data := range records {
		playCount += min(len(data), maxChunkPlays)
	}
	return &recordDecoder{log: log, entries: make([]Entry, 0, playCount+playCount/32)}
}

func (d *recordDecoder) decodeRecord(data []byte) (decoded record) {
	switch {
	case preferencesFormat.Matches(data):
		decoded.edits, decoded.err = decodeEditChunk(data)
	case cacheFormat.Matches(data):
		decoded.cache = decodeCache(data)
	default:
		decoded.chunk, decoded.err = d.decodeChunk(data)
	}
	return decoded
}

func (d *recordDecoder) decodeChunk(data []byte) (*chunk, error) {
	reader, err := chunkFormat.Decode(data)
	if err != nil {
		return nil, err
	}
	origin, entries := readOrigin(reader), d.readPlays(reader)
	d.deltas = container.ReadIntsInto(d.deltas, reader, "serial")
	if !reader.Check("serial", len(d.deltas) == len(entries) && len(entries) > 0) {
		return nil, reader.Err()
	}
	var sequence, minSequence int64
	for i, delta := range d.deltas {
		if sequence += delta; sequence < minSequence || sequence >= maxSequence {
			reader.Check("serial", false)
		}
		entries[i].sequence, minSequence = int32(sequence), sequence+1
	}
	if reader.Err() != nil {
		return nil, reader.Err()
	}
	return newChunk(entries, origin), nil
}

func readOrigin(reader *container.Reader) origin {
	decoded := origin{batchID: reader.ReadInt("batch"), overlap: container.ReadInts[int32](reader, "known")}
	reader.Check("known", decoded.overlap.isValid())
	fileNames := reader.ReadStrings("files")
	for i := range min(fileNames.Len(), maxFileNames) {
		decoded.fileNames = append(decoded.fileNames, fileNames.At(i))
	}
	return decoded
}

// readPlays reads the columns of [Log.writePlays]. The result is valid only if reader.Err is nil.
func (d *recordDecoder) readPlays(reader *container.Reader) []Entry {
	flags := reader.ReadBytes("flags")
	playCount := len(flags)
	if !reader.Check("flags", playCount <= history.MaxPlays) {
		return nil
	}
	d.deltas = container.ReadIntsInto(d.deltas, reader, "at")
	d.playedMs = container.ReadIntsInto(d.playedMs, reader, "playedMs")
	d.variantIDs = readDictionary(d.variantIDs, reader, "track", &d.log.variants.Pool, playCount, math.MaxInt32)
	d.sourceIDs = readDictionary(d.sourceIDs, reader, "source", &d.log.sources, playCount, math.MaxUint16)
	reader.Check("at", len(d.deltas) == playCount)
	reader.Check("playedMs", len(d.playedMs) == playCount)
	if reader.Err() != nil {
		return nil
	}
	start := len(d.entries)
	d.entries = slices.Grow(d.entries, playCount)[:start+playCount]
	entries, timestamp := d.entries[start:], int64(0)
	for i, delta := range d.deltas {
		timestamp += delta
		entry := &entries[i]
		entry.At, entry.Variant = timestamp, d.variantIDs[i]
		entry.playedMs, entry.sourceID, entry.flags = d.playedMs[i], uint16(d.sourceIDs[i]), playFlags(flags[i])
		if timestamp < -history.MaxTime || timestamp > history.MaxTime || entry.playedMs < 0 {
			reader.Check("playedMs", entry.playedMs >= 0)
			reader.Check("at", false)
		}
	}
	return entries
}

// readDictionary reads the columns of writeDictionary, and returns each play's ID in pool.
// It reuses the capacity of buffer, and fails if pool could exceed maxPoolSize.
func readDictionary(buffer []int32, reader *container.Reader, name string, pool *intern.Pool, playCount, maxPoolSize int) []int32 {
	dictionary, column := reader.PeekStrings(name+"s"), container.ReadIntsInto(buffer, reader, name)
	if !reader.Check(name, len(column) == playCount && dictionary.Len() <= min(playCount, maxPoolSize-pool.Len())) {
		return nil
	}
	ids := make([]int32, dictionary.Len())
	for i := range ids {
		ids[i] = pool.Intern(dictionary.At(i))
	}
	for i, index := range column {
		if uint(index) >= uint(len(ids)) {
			reader.Check(name, false)
			return nil
		}
		column[i] = ids[index]
	}
	return column
}
