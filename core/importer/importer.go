// Package importer reads listening histories, in the form in which services export them, and merges
// their plays in chronological order.
//
// Applications need only [File], the input of the engine's Import method. [Read] and its types serve
// Ebb's other packages and may change between releases.
package importer

import (
	"io"
	"iter"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/sheet"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/exportformat"
	"github.com/ebb/ebb/internal/playlog"
)

// A File is an export, or a zip or gzip archive of exports. Its format is detected from its content.
type File struct {
	Name string // identifies the file in reports
	Size int64  // in bytes
	io.ReaderAt
}

// Options configures [Read].
type Options struct {
	// Progress, if set, is called every few milliseconds with the bytes read and the total size of the files.
	Progress func(done, total int64)
	// Dates resolves ambiguous dates such as 01/02/2024. By default the order is inferred from the file.
	Dates sheet.DateOrder
}

// A Result is the merged content of the files passed to [Read].
type Result struct {
	Tracks []track.Track // the distinct tracks of Plays
	Plays  []Play        // sorted by At; only [Result.All] includes the plays of Ebb's native exports
	Files  []Report      // one for each file, archive member or sheet that is relevant to the listener
	// Preferences has one element for each of Ebb's native exports, and one for the favorites of all libraries.
	Preferences []playlog.Edits

	totals []Play // the rows of libraries, which are not plays
}

// A Play is the compact form of a [track.Play], which [Result.Play] expands.
type Play struct {
	At, PlayedMs   int64
	Track          int32 // index in Result.Tracks
	File           int32 // index in Result.Files
	PrecisionMs    int32 // the precision with which the file wrote the time
	Timed, Skipped bool

	// See exportformat.Entry.
	isResumed, isUnfinished bool
	pausedMs                int32
	playCount               int32
	isFavorite              bool
}

// A Report is the outcome of reading one file.
type Report struct {
	Name   string // includes the enclosing archives: "export.zip/history.json"
	Format string // empty if no format was detected
	Source string // the service, which all of its formats share
	exportformat.RowCounts
	// Err is the reason why the file, or its remainder, is unusable. Its message includes advice.
	Err error
	// Note is a warning for the listener, or "".
	Note string

	descriptor  *exportformat.Format    // nil for a native export, or if no format was detected
	isOptional  bool                    // an archive member or a sheet, which need not be a history
	nativePlays iter.Seq[*history.Play] // set for a native export
}

func (r *Report) addNote(note string) {
	if r.Note != "" {
		r.Note += ". Also, "
	}
	r.Note += note
}

// Play returns r.Plays[index] with its track.
func (r *Result) Play(index int) track.Play { return r.expandPlay(&r.Plays[index]) }

func (r *Result) expandPlay(play *Play) track.Play {
	return track.Play{Track: r.Tracks[play.Track], At: play.At, PlayedMs: play.PlayedMs, Timed: play.Timed, Skipped: play.Skipped}
}

// All yields r.Plays, the totals of libraries, and the plays of Ebb's native exports, each with the index of its
// file in r.Files. A play is valid only during the call of yield.
func (r *Result) All(yield func(fileIndex int, play *history.Play) bool) {
	var play history.Play
	for _, plays := range [...][]Play{r.Plays, r.totals} {
		for _, compact := range plays {
			// Two formats of one service timestamp a listen differently, so each format is a separate source.
			format := r.Files[compact.File].descriptor
			play = history.Play{Play: r.expandPlay(&compact), Source: format.Name, IsTotal: format.IsLibrary, PlayCount: int(compact.playCount)}
			if !yield(int(compact.File), &play) {
				return
			}
		}
	}
	for i, report := range r.Files {
		if report.nativePlays == nil {
			continue
		}
		for play := range report.nativePlays {
			if !yield(i, play) {
				return
			}
		}
	}
}
