package exportformat

import (
	"strconv"
	"strings"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/internal/tabular"
)

// A rating of 4 stars or more marks a favorite.
const minFavoriteStars = 4

// iTunesLibrary is the Library.xml of iTunes and of Apple's Music app.
var iTunesLibrary = &Format{
	Name:             "iTunes library",
	Source:           "itunes",
	IsLibrary:        true,
	signatureColumns: []string{tabular.PropertyListColumn},
	columns: columnNames{
		fieldTime:        "Play Date UTC",
		fieldTitle:       "Name",
		fieldAlbum:       "Album",
		fieldDurationMs:  "Total Time",
		fieldAlbumArtist: "Album Artist",
		fieldTrackNumber: "Track Number",
		fieldDiscNumber:  "Disc Number",
		fieldYear:        "Year",
		fieldTags:        "Genre",
		fieldMediaType:   "Genre",
	},
	refineEntry: func(entry *Entry, row *rowContext) formats.Reason {
		// These keys are present only if they are true. A track of the type URL is a radio stream.
		if row.getFirstNonEmpty("Podcast", "Audiobook", "iTunesU", "Movie", "TV Show", "Music Video", "Has Video") != "" ||
			row.matchesKeyword("Track Type", "URL") || strings.HasSuffix(row.getCell("Location"), ".m4b") ||
			strings.Contains(row.getCell("Location"), "/Audiobooks/") || strings.HasPrefix(row.getCell("Kind"), "Audible") {
			return formats.NotMusic
		}
		entry.Artist = row.getFirstNonEmpty("Artist", "Album Artist")
		isRatedHighly := row.getCount("Rating") >= minFavoriteStars*iTunesPointsPerStar && !row.isTrue("Rating Computed")
		isFavorite := row.isTrue("Loved") || row.isTrue("Favorited") || isRatedHighly && !row.isTrue("Disliked")
		return setTotals(entry, row.getCount("Play Count"), isFavorite)
	},
}

const iTunesPointsPerStar = 20

// iTunesTextLibrary is a playlist that iTunes exported as text.
var iTunesTextLibrary = &Format{
	Name:             "iTunes playlist",
	Source:           "itunes",
	IsLibrary:        true,
	signatureColumns: []string{"Name", "Artist", "Plays", "Last Played"},
	columns: columnNames{
		fieldTime:            "Last Played",
		fieldTitle:           "Name",
		fieldArtist:          "Artist",
		fieldAlbum:           "Album",
		fieldDurationSeconds: "Time",
		fieldTags:            "Genre",
		fieldMediaType:       "Genre",
	},
	refineEntry: func(entry *Entry, row *rowContext) formats.Reason {
		return setTotals(entry, row.getCount("Plays"), row.getCount("My Rating") >= minFavoriteStars*iTunesPointsPerStar)
	},
}

// rhythmboxLibrary is rhythmdb.xml.
var rhythmboxLibrary = &Format{
	Name:             "Rhythmbox library",
	Source:           "rhythmbox",
	IsLibrary:        true,
	signatureColumns: []string{tabular.RhythmDBColumn},
	columns: columnNames{
		fieldTime:            "last-played",
		fieldTitle:           "title",
		fieldArtist:          "artist",
		fieldAlbum:           "album",
		fieldDurationSeconds: "duration",
		fieldAlbumArtist:     "album-artist",
		fieldTrackNumber:     "track-number",
		fieldDiscNumber:      "disc-number",
		fieldMBID:            "mb-trackid",
		fieldTags:            "genre",
		fieldMediaType:       "genre",
	},
	refineEntry: func(entry *Entry, row *rowContext) formats.Reason {
		if !row.matchesKeyword("@attr.type", "song") {
			return formats.NotMusic
		}
		const missingTag = "Unknown"
		for _, name := range []*string{&entry.Artist, &entry.Album} {
			if *name == missingTag {
				*name = ""
			}
		}
		if row.getCell("genre") == missingTag {
			entry.Tags = nil
		}
		stars, _ := strconv.ParseFloat(row.getCell("rating"), 64) // an unrated track has none
		return setTotals(entry, row.getCount("play-count"), stars >= minFavoriteStars)
	},
}

// spotifyLibrary is YourLibrary.json, whose list "tracks" contains the Liked Songs.
var spotifyLibrary = &Format{
	Name:             "Spotify library",
	Source:           "spotify",
	IsLibrary:        true,
	signatureColumns: []string{"list of tracks", "artist", "album", "track", "uri"},
	matches:          func(row *rowContext) bool { return !row.hasColumn(commonColumnNames[fieldTime]) },
	columns:          columnNames{fieldTitle: "track", fieldArtist: "artist", fieldAlbum: "album"},
	refineEntry: func(entry *Entry, row *rowContext) formats.Reason {
		entry.URL = convertSpotifyURI(row.getCell("uri"))
		return setTotals(entry, 0, true)
	},
}

func setTotals(entry *Entry, playCount int, isFavorite bool) formats.Reason {
	if playCount == 0 && !isFavorite {
		return formats.NeverPlayed
	}
	if entry.PlayCount, entry.IsFavorite = playCount, isFavorite; entry.At < tabular.Day {
		entry.At, entry.PrecisionMs = 0, 0
	}
	return ""
}
