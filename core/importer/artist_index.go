package importer

import (
	"strings"

	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/exportformat"
	"github.com/ebb/ebb/internal/tabular"
)

// An artistIndex maps titles or IDs to artists, from Apple's and Amazon's companion files. The zero value is empty.
type artistIndex struct {
	artistByKey map[artistKey]string // "" if the key matches several artists
	nameBytes   int                  // upper bound on the size of the stored strings
}

// An artistKey is an artist's ID or a title, optionally qualified by an album or by the day of a play.
type artistKey struct {
	id           string
	title, album string
	day          int64
	// isFallback marks a split after the first separator: "A - B - C" is more likely to be
	// the title "B - C" by "A" than the title "C" by "A - B".
	isFallback bool
}

// addEntry indexes entry, which has either an artist or a title of the form "Artist - Title".
func (x *artistIndex) addEntry(entry *exportformat.Entry) {
	if x.artistByKey == nil {
		x.artistByKey = map[artistKey]string{}
	}
	previousCount := len(x.artistByKey)
	switch {
	case entry.Format == exportformat.AmazonLibrary:
		// Tracks with guests have the same ID and a longer credit.
		key := artistKey{id: strings.Clone(entry.ID.Text)}
		if existing := x.artistByKey[key]; key.id != "" && entry.Artist != "" && (existing == "" || len(entry.Artist) < len(existing)) {
			x.artistByKey[key] = strings.Clone(entry.Artist)
		}
	case entry.Format == exportformat.AppleDailyTracks && entry.Artist != "":
		x.addSplits(entry.Artist+" - "+entry.Title, entry.At/tabular.Day)
	case entry.Artist != "":
		x.addKey(artistKey{title: entry.Title}, entry.Artist)
		x.addKey(artistKey{title: entry.Title, album: entry.Album}, entry.Artist)
	default:
		x.addSplits(entry.Title, entry.At/tabular.Day)
	}
	x.nameBytes += (len(x.artistByKey) - previousCount) * (len(entry.Title) + len(entry.Artist) + len(entry.Album) + len(entry.ID.Text))
}

// addSplits indexes each way of splitting description into an artist and a title.
func (x *artistIndex) addSplits(description string, day int64) {
	const separator, maxSplits = " - ", 4
	titleStart := 0
	for i := range maxSplits {
		offset := strings.Index(description[titleStart:], separator)
		if offset < 0 {
			return
		}
		artist := description[:titleStart+offset]
		titleStart += offset + len(separator)
		x.addKey(artistKey{title: description[titleStart:], isFallback: i > 0}, artist)
		x.addKey(artistKey{title: description[titleStart:], isFallback: i > 0, day: day}, artist)
	}
}

// addKey maps key to artist, or to "" if key already maps to a different artist.
func (x *artistIndex) addKey(key artistKey, artist string) {
	existing, exists := x.artistByKey[key]
	if exists && (existing == artist || existing == "" || track.NameKey(existing) == track.NameKey(artist)) {
		return
	}
	if exists {
		artist = ""
	}
	key.title, key.album = strings.Clone(key.title), strings.Clone(key.album)
	x.artistByKey[key] = strings.Clone(artist)
}

// findArtist returns the artist of item, played at playedAt, or "" if it is unknown or ambiguous.
// It tries the most specific keys first.
func (x *artistIndex) findArtist(item *track.Track, playedAt int64) string {
	if artist := x.artistByKey[artistKey{title: item.Title, album: item.Album}]; artist != "" && item.Album != "" {
		return artist
	}
	day := playedAt / tabular.Day // the metadata may use local dates, so the adjacent days also match
	for _, key := range [...]artistKey{{day: day}, {day: day, isFallback: true}, {day: day - 1}, {day: day + 1}, {}, {isFallback: true}} {
		key.title = item.Title
		if artist, ok := x.artistByKey[key]; ok {
			return artist
		}
	}
	return ""
}
