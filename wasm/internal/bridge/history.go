package bridge

import (
	"math"
	"strconv"

	"github.com/go-faster/jx"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/track"
)

// chunkBytes is as much JSON as a slow phone decodes without dropping a frame.
const chunkBytes = 64 << 10

// The flags of a play, as in src/history-decoding.ts.
const (
	timedFlag = 1 << iota
	skippedFlag
	chosenFlag
	playingFlag
)

func handleHistory(eng *engine.Engine, call *Call) error {
	var query engine.HistoryQuery
	limit := math.MaxInt
	err := call.decodeArgs(schema{"options": bindObject(schema{
		"search":      bindString(&query.Search),
		"track":       bindOptional(&query.Track, bindTrack),
		"from":        bindOptional(&query.From, bindTimestamp),
		"to":          bindOptional(&query.To, bindTimestamp),
		"limit":       bindCount(&limit),
		"offset":      bindCount(&query.Offset),
		"newestFirst": bindBool(&query.NewestFirst),
	})})
	if err != nil {
		return err
	}
	writer := historyWriter{plays: &call.Response}
	writer.startChunk()
	eng.ScanHistory(query, func(play *engine.Play, trackIndex int) bool {
		if limit--; limit < 0 {
			return false
		}
		writer.writePlay(play, trackIndex)
		if len(writer.plays.Bytes())+len(writer.tracks.Bytes()) >= chunkBytes {
			writer.endChunk()
			call.SendChunk(writer.plays.Bytes())
			writer.startChunk()
		}
		return true
	})
	writer.endChunk()
	return nil
}

// A historyWriter writes the type HistoryChunk of src/history-decoding.ts, in which each track occurs once.
type historyWriter struct {
	plays      *jx.Encoder // endChunk appends the tracks to it
	tracks     jx.Encoder
	trackCount int // in all chunks
}

func (w *historyWriter) startChunk() {
	w.tracks.Reset()
	w.tracks.ArrStart()
	w.plays.Reset()
	w.plays.ObjStart()
	w.plays.FieldStart("plays")
	w.plays.ArrStart()
}

func (w *historyWriter) writePlay(play *engine.Play, trackIndex int) {
	if trackIndex == w.trackCount {
		w.writeTrack(&play.Track)
	}
	flags := getFlag(play.Timed, timedFlag) | getFlag(play.Skipped, skippedFlag) | getFlag(play.Chosen, chosenFlag) | getFlag(play.Playing, playingFlag)
	w.plays.Raw(nil) // writes any comma; the encoder's integers are slower than strconv's
	buffer := strconv.AppendInt(w.plays.Bytes(), int64(trackIndex), 10)
	for _, number := range [...]int64{play.At, play.PlayedMs, flags} {
		buffer = strconv.AppendInt(append(buffer, ','), number, 10)
	}
	w.plays.SetBytes(buffer)
}

func getFlag(isSet bool, flag int64) int64 {
	if isSet {
		return flag
	}
	return 0
}

func (w *historyWriter) writeTrack(item *track.Track) {
	w.tracks.ObjStart()
	writeTrackFields(&w.tracks, item)
	w.tracks.ObjEnd()
	w.trackCount++
}

func (w *historyWriter) endChunk() {
	w.tracks.ArrEnd()
	w.plays.ArrEnd()
	w.plays.FieldStart("tracks")
	w.plays.Raw(w.tracks.Bytes())
	w.plays.ObjEnd()
}
