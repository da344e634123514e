package exportformat

import (
	"strconv"
	"strings"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/internal/tabular"
)

// maxDailyPlays bounds the plays that one row expands to: one every 30 seconds for a day.
const maxDailyPlays = 2880

// AppleDailyTracks has a row for each track and day, with the hours in which it was played. Beside [Apple] it
// only provides artists.
var AppleDailyTracks = &Format{
	Name:             "Apple Music daily tracks",
	Source:           "apple",
	signatureColumns: []string{"Track Description"},
	columns: columnNames{
		fieldTime:      "Date Played",
		fieldTitle:     "Track Description",
		fieldPlayedMs:  "Play Duration Milliseconds",
		fieldMediaType: "Media type",
	},
	note: `this file has only the hour of each play; "Apple Music Play Activity.csv" has their order`,
	refineEntry: func(entry *Entry, row *rowContext) formats.Reason {
		if row.matchesKeyword("Media type", "VIDEO") {
			return formats.NotMusic
		}
		if entry.Title == "N/A" {
			return formats.NoTitle
		}
		entry.Artist, entry.Title = splitArtistAndTitle(entry.Title)
		return ""
	},
	expandEntry: expandDailyTrack,
}

// expandDailyTrack distributes the listens and then the skips of a row over its hours.
func expandDailyTrack(entry *Entry, row *rowContext, visit func(*Entry) error) error {
	hours, ok := parseHours(row.getCell("Hours"))
	if !ok {
		return formats.BadTime
	}
	listenCount, skipCount := row.getCount("Play Count"), row.getCount("Skip Count")
	switch {
	case listenCount+skipCount > maxDailyPlays:
		return formats.BadPlayCount
	case listenCount+skipCount > 0:
	case entry.Timed && entry.PlayedMs == 0:
		return formats.NotPlay
	case row.hasColumn("Play Count"):
		listenCount = 1 // Apple counts a play that was stopped halfway as neither
	default:
		listenCount = len(hours)
	}
	playCount, midnight := listenCount+skipCount, entry.At
	// The played time is a sum, which cannot be divided between listens and skips.
	entry.PlayedMs /= int64(playCount)
	if listenCount > 0 && skipCount > 0 {
		entry.Timed, entry.PlayedMs = false, 0
	}
	// Repeats within an hour are spread over it, or they would be exact duplicates.
	intervalMs := tabular.Hour / int64((playCount+len(hours)-1)/len(hours))
	for i := range playCount {
		entry.At = midnight + hours[i%len(hours)]*tabular.Hour + int64(i/len(hours))*intervalMs
		entry.PrecisionMs, entry.Skipped = tabular.Hour, i >= listenCount
		if err := visit(entry); err != nil {
			return err
		}
	}
	return nil
}

// parseHours parses a list such as "7, 19". An empty list means the start of the day.
func parseHours(cell string) (hours []int64, ok bool) {
	if tabular.IsNull(cell) {
		return []int64{0}, true
	}
	for numeral := range strings.SplitSeq(cell, ",") {
		hour, err := strconv.ParseInt(strings.TrimSpace(numeral), 10, 64)
		if err != nil || hour < 0 || hour > 23 {
			return nil, false
		}
		hours = append(hours, hour)
	}
	return hours, true
}

// splitArtistAndTitle splits "Artist - Title" at its first dash. Text without one is a title.
func splitArtistAndTitle(text string) (artist, title string) {
	for _, dash := range [...]string{" - ", " – "} {
		if artist, title, _ := strings.Cut(text, dash); title != "" {
			return artist, title
		}
	}
	return "", text
}
