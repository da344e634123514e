package exportformat

import (
	"errors"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/internal/tabular"
)

// lastfmAPI also matches ghan.nl's JSON, which is a list of API pages. A page with a single track contains an
// object instead of a list, so its columns have the prefix "track.".
var lastfmAPI = &Format{
	Name:             "Last.fm API pages",
	Source:           "lastfm",
	NewestFirst:      true,
	signatureColumns: []string{"date.uts|@attr.nowplaying|track.date.uts|recenttracks.track.date.uts|streamable"},
	columns:          columnNames{fieldTime: "date.uts", fieldTitle: "name", fieldAlbum: "album.#text|album", fieldMBID: "mbid"},
	refineEntry: func(entry *Entry, row *rowContext) formats.Reason {
		if entry.Artist = row.getFirstNonEmpty("artist.#text", "artist.name", "artist"); entry.Title == "" {
			getSingleTrackCell := func(name string) string { return row.getFirstNonEmpty("track."+name, "recenttracks.track."+name) }
			timestamp, _ := row.timeParser.Parse(getSingleTrackCell("date.uts"))
			entry.At, entry.PrecisionMs = timestamp.Ms, timestamp.Precision
			entry.Title, entry.Album = getSingleTrackCell("name"), getSingleTrackCell("album.#text")
			entry.Artist = getSingleTrackCell("artist.#text") + getSingleTrackCell("artist.name")
		}
		if row.isTrue("@attr.nowplaying") {
			return formats.NotPlay
		}
		return ""
	},
}

var ghanCSV = &Format{
	Name:             "Last.fm (ghan.nl)",
	Source:           "lastfm",
	NewestFirst:      true,
	signatureColumns: []string{"uts", "artist", "track"},
	columns:          columnNames{fieldTime: "uts", fieldTitle: "track", fieldArtist: "artist", fieldAlbum: "album", fieldMBID: "track_mbid"},
}

var lastfmstats = &Format{
	Name:             "Last.fm (lastfmstats)",
	Source:           "lastfm",
	signatureColumns: []string{"artist", "track", "date"},
	matches: func(row *rowContext) bool {
		return row.hasColumn("list of scrobbles") || row.hasColumn("albumId") && !row.hasColumn("artistId|trackId")
	},
	columns: columnNames{fieldTime: "date", fieldTitle: "track", fieldArtist: "artist", fieldAlbum: "album"},
}

var lastfmArchive = &Format{
	Name:             "Last.fm archive",
	Source:           "lastfm",
	signatureColumns: []string{"unixtime", "track name", "artist name"},
	columns:          columnNames{fieldTime: "unixtime", fieldTitle: "track name", fieldArtist: "artist name", fieldAlbum: "album name", fieldMBID: "track mbid"},
}

var lastfmToCSV = &Format{
	Name:           "Last.fm (lastfm-to-csv)",
	Source:         "lastfm",
	NewestFirst:    true,
	implicitHeader: []string{"artist", "album", "title", "time"},
	matches: func(row *rowContext) bool {
		return row.hasCellCount(4) && row.cells[0] != "" && row.cells[2] != "" && isTimestamp(row.cells[3])
	},
	columns: columnNames{fieldTime: "time", fieldTitle: "title", fieldArtist: "artist", fieldAlbum: "album"},
}

// lastExport is written by Libre.fm's lastexport.py.
var lastExport = &Format{
	Name:           "Last.fm (lastexport)",
	Source:         "lastfm",
	NewestFirst:    true,
	implicitHeader: []string{"time", "title", "artist", "album", "track mbid", "artist mbid", "album mbid"},
	literalQuotes:  true,
	matches: func(row *rowContext) bool {
		return row.hasCellCount(7) && isDigits(row.cells[0]) && countMatches(row.cells[4:7], isMBIDOrEmpty) == 3 && isTimestamp(row.cells[0])
	},
	columns: columnNames{fieldTime: "time", fieldTitle: "title", fieldArtist: "artist", fieldAlbum: "album", fieldMBID: "track mbid"},
}

func isMBIDOrEmpty(cell string) bool { return cell == "" || len(cell) == mbidLength }

// lastfm1K is the log in Òscar Celma's "Last.fm Dataset - 1K users".
var lastfm1K = &Format{
	Name:           "Last.fm 1K",
	Source:         "lastfm",
	NewestFirst:    true,
	implicitHeader: []string{"user", "time", "artist mbid", "artist", "track mbid", "title"},
	literalQuotes:  true,
	matches: func(row *rowContext) bool {
		return len(row.cells) == 6 && isTimestamp(row.cells[1]) && isMBIDOrEmpty(row.cells[2]) && isMBIDOrEmpty(row.cells[4])
	},
	columns: columnNames{fieldTime: "time", fieldTitle: "title", fieldArtist: "artist", fieldMBID: "track mbid"},
}

// isTimestamp reports whether cell is a time rather than a small number.
func isTimestamp(cell string) bool {
	timestamp, err := new(tabular.TimeParser).Parse(cell)
	return errors.Is(err, tabular.ErrAmbiguousDate) || errors.Is(err, tabular.ErrAmbiguousYear) ||
		err == nil && (timestamp.Ms >= firstScrobbleMs || len(cell) > len("1970-01-01"))
}
