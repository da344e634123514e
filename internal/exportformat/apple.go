package exportformat

import (
	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/tabular"
)

// Apple is Apple Music's event log, in which one listen has a row for each segment between pauses. Recent
// files have no artist column, so artists come from the metadata formats below.
var Apple = &Format{
	Name:             "Apple Music play activity",
	Source:           "apple",
	signatureColumns: []string{"Event Start Timestamp"},
	columns: columnNames{
		fieldTime:       "Event Start Timestamp",
		fieldTitle:      "Song Name|Content Name",
		fieldArtist:     "Artist Name",
		fieldAlbum:      "Album Name",
		fieldPlayedMs:   "Play Duration Milliseconds",
		fieldDurationMs: "Media Duration In Milliseconds",
		fieldMediaType:  "Item Type",
	},
	refineEntry: func(entry *Entry, row *rowContext) formats.Reason {
		const endReasonColumn = "End Reason Type"
		switch {
		// The row that ends a seek reports the seek distance as its played time.
		case !row.matchesKeyword("Event Type", "PLAY_END", ""), row.matchesKeyword(endReasonColumn, "FAILED_TO_LOAD", "SCRUB_END"):
			return formats.NotPlay
		case row.matchesKeyword("Media Type", "VIDEO"), isSpokenWord(row.getCell("Media Type")),
			row.matchesKeyword("Item Type", "AD", "AUDIO_AD", "VIDEO_AD", "STREAM", "NON_SONG_CLIP",
				"AGGREGATE_NON_CATALOG_PLAY_TIME", "TIMED_METADATA_PING", "ORIGINAL_CONTENT_MOVIES", "ORIGINAL_CONTENT_SHOWS"):
			return formats.NotMusic
		case !entry.Timed && !tabular.IsNull(row.getCell("Play Duration Milliseconds")):
			return formats.BadPlayedTime
		}
		if entry.PrecisionMs == 0 && entry.Timed {
			end, _ := row.timeParser.Parse(row.getCell("Event End Timestamp"))
			entry.At, entry.PrecisionMs = end.Ms-entry.PlayedMs, end.Precision
		}
		isTrackChanged := row.matchesKeyword(endReasonColumn,
			"TRACK_SKIPPED_FORWARDS", "TRACK_SKIPPED_BACKWARDS", "MANUALLY_SELECTED_PLAYBACK_OF_A_DIFF_ITEM")
		startPositionMs, _ := tabular.ParseDurationMs(row.getCell("Start Position In Milliseconds"), tabular.Millisecond)
		entry.Skipped = isTrackChanged && entry.PlayedMs < track.MinListenMs
		entry.IsResumed = startPositionMs > 0
		entry.IsUnfinished = !isTrackChanged && !row.matchesKeyword(endReasonColumn, "NATURAL_END_OF_TRACK")
		if entry.IsUnfinished && entry.Timed && entry.PlayedMs == 0 {
			return formats.NotPlay // cued but never played, so not a skip
		}
		return ""
	},
}

// The title column of appleTrackHistory contains "Artist - Title".
var appleTrackHistory = &Format{
	Name:             "Apple Music track play history",
	Source:           "apple",
	IsMetadata:       true,
	signatureColumns: []string{"Track Name", "Last Played Date"},
	matches:          func(row *rowContext) bool { return !row.hasColumn(commonColumnNames[fieldArtist]) },
	columns:          columnNames{fieldTitle: "Track Name"},
}

var appleLibrary = &Format{
	Name:             "Apple Music library",
	Source:           "apple",
	IsMetadata:       true,
	signatureColumns: []string{"Title", "Artist"},
	matches: func(row *rowContext) bool {
		return row.hasColumn("Track Identifier|Apple Music Track Identifier|Date Added To Library") ||
			!row.hasColumn(commonColumnNames[fieldTime]) && row.fileNameContains("library tracks")
	},
	columns: columnNames{fieldTitle: "Title", fieldArtist: "Artist", fieldAlbum: "Album"},
}
