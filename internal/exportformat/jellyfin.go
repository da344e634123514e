package exportformat

import (
	"strings"

	"github.com/ebb/ebb/core/formats"
)

// jellyfin is a backup by Jellyfin's Playback Reporting plugin. Its times are in the server's zone.
var jellyfin = &Format{
	Name:           "Jellyfin Playback Reporting",
	Source:         "jellyfin",
	implicitHeader: []string{"time", "user", "item", "type", "name", "method", "client", "device", "played"},
	matches: func(row *rowContext) bool {
		const guidLength = 32
		return row.hasCellCount(9) && len(row.cells[1]) == guidLength && isTimestamp(row.cells[0])
	},
	columns: columnNames{fieldTime: "time", fieldUser: "user", fieldTitle: "name", fieldPlayedSeconds: "played"},
	refineEntry: func(entry *Entry, row *rowContext) formats.Reason {
		if !row.matchesKeyword("type", "Audio") {
			return formats.NotMusic
		}
		// The name is "Album artists - Title (Album)".
		entry.Artist, entry.Title = splitArtistAndTitle(entry.Title)
		entry.Title, entry.Album = cutTrailingParentheses(entry.Title)
		if entry.Artist == "Not Known" || entry.Artist == variousArtists {
			entry.Artist = ""
		}
		if entry.Album == "Not Known" {
			entry.Album = ""
		}
		return ""
	},
}

// cutTrailingParentheses splits "a (b) (c (d))" into "a (b)" and "c (d)".
func cutTrailingParentheses(text string) (before, enclosed string) {
	if !strings.HasSuffix(text, ")") {
		return text, ""
	}
	for i, depth := len(text)-1, 0; i > 0; i-- {
		switch text[i] {
		case ')':
			depth++
		case '(':
			if depth--; depth == 0 {
				return strings.TrimSpace(text[:i]), text[i+1 : len(text)-1]
			}
		}
	}
	return text, ""
}
