package exportformat

import "github.com/ebb/ebb/core/formats"

var pano = &Format{
	Name:             "Pano Scrobbler",
	Source:           "pano",
	signatureColumns: []string{"timeMs", "artist", "track"},
	columns: columnNames{
		fieldTime:       "timeMs",
		fieldTitle:      "track",
		fieldArtist:     "artist",
		fieldAlbum:      "album",
		fieldDurationMs: "durationMs",
	},
	refineEntry: func(_ *Entry, row *rowContext) formats.Reason {
		if !row.matchesKeyword("event", "scrobble", "") {
			return formats.NotPlay
		}
		if isSpokenWordPlayer(row.getCell("mediaPlayerPackage")) || isSpokenWordPlayer(row.getCell("mediaPlayerName")) {
			return formats.NotMusic
		}
		return ""
	},
}
