package importer

import (
	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/exportformat"
	"github.com/ebb/ebb/internal/tabular"
)

// mergeSegments merges the rows of each paused and resumed listen into one play. It requires r.Plays to be
// sorted by recorded time.
func (r *reader) mergeSegments() {
	kept, unfinishedIndexByFormat := r.Plays[:0], map[*exportformat.Format]int{}
	for _, play := range r.Plays {
		r.progress.countStep()
		format := r.getFormat(&play)
		index, isOpen := unfinishedIndexByFormat[format]
		if !isOpen || !play.isResumed || !r.tryMergeSegment(&kept[index], &play) {
			index, kept = len(kept), append(kept, play)
		}
		if kept[index].isUnfinished {
			unfinishedIndexByFormat[format] = index
		} else if isOpen {
			delete(unfinishedIndexByFormat, format)
		}
	}
	r.Plays = kept
}

// tryMergeSegment adds segment to listen if it continues that listen, and reports whether it did.
func (r *reader) tryMergeSegment(listen, segment *Play) bool {
	previous, current := new(r.tracks.decodeTrack(listen.Track)), new(r.tracks.decodeTrack(segment.Track))
	isSameTrack := previous.Title == current.Title && previous.Album == current.Album &&
		(current.Artist == "" || previous.Artist == "" || previous.Artist == current.Artist)
	// Apple marks a resumption only by a start position, which a seek on a later day also has.
	isTooLate := r.getFormat(segment) == exportformat.Apple && segment.At-listen.At > tabular.Day
	if !isSameTrack || isTooLate {
		return false
	}
	listen.PlayedMs += segment.PlayedMs
	listen.isUnfinished = segment.isUnfinished
	listen.Skipped = segment.Skipped && listen.PlayedMs < track.MinListenMs
	r.Files[segment.File].ReclassifyAsSkipped(formats.Continuation)
	return true
}
