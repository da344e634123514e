package importer

import (
	"cmp"
	"math"
	"slices"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/internal/exportformat"
	"github.com/ebb/ebb/internal/tabular"
)

// getRecordedTime returns the timestamp that a file of format recorded for play: its start or its end.
func getRecordedTime(play *Play, format *exportformat.Format) int64 {
	if format.TimeIsEnd {
		return play.At + play.PlayedMs
	}
	return play.At
}

// reverseIfDescending puts the plays of one file oldest first, so that row order can break timestamp ties.
func reverseIfDescending(plays []Play, format *exportformat.Format) {
	trend := 0
	for i := 1; i < len(plays); i++ {
		trend += cmp.Compare(getRecordedTime(&plays[i], format), getRecordedTime(&plays[i-1], format))
	}
	if trend < 0 || trend == 0 && format.NewestFirst {
		slices.Reverse(plays)
	}
}

func (r *reader) getFormat(play *Play) *exportformat.Format { return r.Files[play.File].descriptor }

// mergePlays combines the plays of all files into one history, sorted by start time.
func (r *reader) mergePlays() {
	r.resolveCompanionFiles()
	r.extractTotals()
	// In a tie between two files, the one whose first play is earlier comes first, regardless of file names.
	fileStartTimes := slices.Repeat([]int64{math.MaxInt64}, len(r.Files))
	for _, play := range r.Plays {
		fileStartTimes[play.File] = min(fileStartTimes[play.File], play.At)
	}
	r.sortPlays(func(a, b *Play) int {
		if order := cmp.Compare(getRecordedTime(a, r.getFormat(a)), getRecordedTime(b, r.getFormat(b))); order != 0 {
			return order
		}
		return cmp.Compare(fileStartTimes[a.File], fileStartTimes[b.File])
	})
	r.removeDuplicates()
	r.mergeSegments()
	r.fillMissingArtists()
	r.correctStartTimes()
	r.sortPlays(func(a, b *Play) int { return cmp.Compare(a.At, b.At) })
	r.Tracks = r.tracks.compact(r.Plays, r.totals)
}

// sortPlays sorts r.Plays stably. It sorts indexes and then applies the permutation, which is much faster
// than [slices.SortStableFunc].
func (r *reader) sortPlays(compare func(a, b *Play) int) {
	permutation := make([]int32, len(r.Plays))
	for i := range permutation {
		permutation[i] = int32(i)
	}
	slices.SortFunc(permutation, func(a, b int32) int {
		r.progress.countStep()
		return cmp.Or(compare(&r.Plays[a], &r.Plays[b]), cmp.Compare(a, b))
	})
	for cycleStart := range permutation {
		for target := cycleStart; permutation[target] >= 0; {
			source := int(permutation[target])
			if permutation[target] = -1; source != cycleStart {
				r.Plays[target], r.Plays[source] = r.Plays[source], r.Plays[target]
				target = source
			}
		}
	}
}

// removeDuplicates removes the exact duplicates within a format or, for plain tables, within a file. Package
// playlog matches the others one to one, which preserves repeats. It requires r.Plays to be sorted by recorded time.
func (r *reader) removeDuplicates() {
	type playKey struct {
		format        *exportformat.Format
		tableFile     int32
		artist, title string
		at, playedMs  int64
	}
	seen := map[playKey]bool{}
	kept := r.Plays[:0]
	for start, end := 0, 0; start < len(r.Plays); start = end {
		r.progress.countStep()
		recordedTime := getRecordedTime(&r.Plays[start], r.getFormat(&r.Plays[start]))
		for end < len(r.Plays) && getRecordedTime(&r.Plays[end], r.getFormat(&r.Plays[end])) == recordedTime {
			end++
		}
		if end == start+1 {
			kept = append(kept, r.Plays[start])
			continue
		}
		for _, play := range r.Plays[start:end] {
			item, report := new(r.tracks.decodeTrack(play.Track)), &r.Files[play.File]
			key := playKey{format: report.descriptor, artist: item.Artist, title: item.Title, at: play.At, playedMs: play.PlayedMs}
			if key.format == exportformat.Table {
				key.tableFile = play.File
			}
			if seen[key] {
				report.ReclassifyAsSkipped(formats.Duplicate)
			} else {
				seen[key], kept = true, append(kept, play)
			}
		}
		seen = map[playKey]bool{}
	}
	r.Plays = kept
}

// correctStartTimes adjusts start times derived from rounded end times, so that they keep the order of the
// end times. Otherwise, of two plays that end in the same minute, the later one starts first if it is longer.
// It also moves a paused play back to its real start, unless that precedes the previous play.
func (r *reader) correctStartTimes() {
	previousStarts := map[*exportformat.Format]int64{}
	for i := range r.Plays {
		play := &r.Plays[i]
		format := r.getFormat(play)
		if !format.TimeIsEnd {
			continue
		}
		if start := play.At - int64(play.pausedMs); start > previousStarts[format] {
			play.At = start
		}
		// With precise timestamps, a large inversion is real: two devices were playing.
		inversionMs := previousStarts[format] - play.At
		if inversionMs > 0 && (inversionMs < int64(play.PrecisionMs) || play.PrecisionMs >= tabular.Minute) {
			play.At += inversionMs + 1
		}
		previousStarts[format] = play.At
	}
}
