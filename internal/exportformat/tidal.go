package exportformat

import "github.com/ebb/ebb/core/formats"

// Tidal's time is the start in some files and the end in others. Treating it as the start preserves the order
// of plays in both cases.
var tidal = &Format{
	Name:             "Tidal",
	Source:           "tidal",
	signatureColumns: []string{"entry_date", "track_title", "stream_duration_ms"},
	columns: columnNames{
		fieldTime:      "entry_date",
		fieldTitle:     "track_title",
		fieldArtist:    "artist_name",
		fieldAlbum:     "album_title",
		fieldPlayedMs:  "stream_duration_ms",
		fieldMediaType: "product_type",
	},
	refineEntry: func(entry *Entry, row *rowContext) formats.Reason {
		for _, name := range []*string{&entry.Title, &entry.Artist, &entry.Album} {
			if *name == "null" {
				*name = ""
			}
		}
		if row.matchesKeyword("product_type", "VIDEO") {
			return formats.NotMusic
		}
		return ""
	},
}
