package exportformat

import (
	"strings"

	"github.com/ebb/ebb/core/formats"
)

// scrobblerLog is written by Rockbox and other portable players. Lines are not filtered by a leading "#":
// comment lines do not match the format, and an artist's name may start with one.
var scrobblerLog = &Format{
	Name:           ".scrobbler.log",
	Source:         "scrobbler.log",
	implicitHeader: []string{"artist", "album", "title", "number", "length", "rating", "time", "mbid"},
	literalQuotes:  true,
	matches: func(row *rowContext) bool {
		return len(row.cells) >= 7 && (strings.EqualFold(row.cells[5], "L") || strings.EqualFold(row.cells[5], "S"))
	},
	columns: columnNames{
		fieldTime:            "time",
		fieldTitle:           "title",
		fieldArtist:          "artist",
		fieldAlbum:           "album",
		fieldMBID:            "mbid",
		fieldDurationSeconds: "length",
	},
	refineEntry: func(entry *Entry, row *rowContext) formats.Reason {
		isFileName := entry.Artist == "" && row.getCell("number") == "-1" // Rockbox could not read the file's tags
		if isFileName || strings.EqualFold(entry.Artist, "<Untagged>") || strings.EqualFold(entry.Title, "<Untagged>") {
			return formats.NoTitle
		}
		if strings.EqualFold(entry.Album, "<Untagged>") {
			entry.Album = ""
		}
		entry.Skipped = row.matchesKeyword("rating", "S")
		return ""
	},
}
