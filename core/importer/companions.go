package importer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ebb/ebb/internal/exportformat"
)

var errMetadataOnlyBySource = map[string]error{
	exportformat.Apple.Source:  errors.New(`this file is not a log of plays; import it together with "Apple Music Play Activity.csv"`),
	exportformat.Amazon.Source: errors.New(`this file is not a log of plays; import it together with "listening.csv"`),
}

func (r *reader) hasFormat(format *exportformat.Format) bool {
	return slices.ContainsFunc(r.Files, func(report Report) bool { return report.descriptor == format })
}

// resolveCompanionFiles settles the role of the files that accompany a play log. Metadata without a log is an
// error, and Apple's daily totals are only metadata if its play activity is present.
func (r *reader) resolveCompanionFiles() {
	hasLogBySource, hasAppleActivity := map[string]bool{}, r.hasFormat(exportformat.Apple)
	for _, report := range r.Files {
		if report.descriptor != nil && !report.descriptor.IsMetadata {
			hasLogBySource[report.Source] = true
		}
	}
	for i := range r.Files {
		switch report := &r.Files[i]; {
		case report.descriptor == exportformat.AppleDailyTracks && hasAppleActivity:
			report.RowCounts, report.Note = exportformat.RowCounts{}, ""
		case report.descriptor != nil && report.Err == nil && !hasLogBySource[report.Source]:
			report.Err = errMetadataOnlyBySource[report.Source]
		}
	}
	if hasAppleActivity {
		r.Plays = slices.DeleteFunc(r.Plays, func(play Play) bool { return r.getFormat(&play) == exportformat.AppleDailyTracks })
	}
}

// fillMissingArtists sets the artists of Apple's and Amazon's plays from their companion files.
func (r *reader) fillMissingArtists() {
	missingCounts := make([]int, len(r.Files))
	for i := range r.Plays {
		r.progress.countStep()
		play := &r.Plays[i]
		format := r.getFormat(play)
		if format != exportformat.Amazon && (format != exportformat.Apple || r.tracks.decodeTrack(play.Track).Artist != "") {
			continue
		}
		item := r.tracks.decodeTrack(play.Track)
		if format == exportformat.Amazon {
			item.Artist = r.artists.artistByKey[artistKey{id: item.Artist}]
		} else {
			item.Artist = r.artists.findArtist(&item, play.At)
		}
		if play.Track = r.tracks.intern(&item); item.Artist == "" {
			missingCounts[play.File]++
		}
	}
	for i, playCount := range missingCounts {
		if playCount > 0 {
			r.Files[i].addNote(fmt.Sprintf("%d of these plays have no artist, which the service gives only in the other files of its download", playCount))
		}
	}
}
