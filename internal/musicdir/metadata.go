package musicdir

import (
	"cmp"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dhowden/tag"
	"golang.org/x/text/unicode/norm"

	"github.com/ebb/ebb/core/track"
)

// readTags returns the zero Track if the file at location has no readable tags.
func readTags(location string) (t track.Track) {
	defer func() { _ = recover() }() // the library panics on some corrupt tags
	file, err := os.Open(location)
	if err != nil {
		return t
	}
	defer file.Close()
	tags, err := tag.ReadFrom(file)
	if err != nil {
		return t
	}
	t = track.Track{Title: cleanText(tags.Title()), Artist: cleanText(tags.Artist()), Album: cleanText(tags.Album()), AlbumArtist: cleanText(tags.AlbumArtist())}
	t.TrackNumber, _ = tags.Track()
	t.DiscNumber, _ = tags.Disc()
	if year := tags.Year(); year > 0 && year <= track.MaxYear {
		t.Year = year
	}
	for genre := range strings.SplitSeq(tags.Genre(), ";") {
		if genre = cleanText(genre); genre != "" {
			t.Tags = append(t.Tags, genre)
		}
	}
	return t
}

func cleanText(text string) string { return strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD")) }

// The app applies the same patterns, in site/src/library.
var (
	discDirectoryPattern = regexp.MustCompile(`(?i)^(cd|dis[ck])\s*\d+$`)
	yearPattern          = regexp.MustCompile(`^\d{4}$`)
	// These match "07 Title", "7. Title" and "1-07 - Title", but not "1979". "99 Luftballons"
	// matches only the loose pattern, which applies inside an album's directory.
	strictNumberPattern = regexp.MustCompile(`^(?:\d-)?(?:(0\d)\s|(\d{1,3})\s*[.)-]\s)[\s.)-]*(.+)`)
	looseNumberPattern  = regexp.MustCompile(`^(?:\d-)?()(\d{1,3})[\s.)-]+(.+)`)
)

// completeFromPath fills in a missing title or artist from a path such as "Artist/Album/01 Title.mp3" or "Artist - Title.mp3".
func completeFromPath(t track.Track, relativePath string) track.Track {
	if t.Artist = cmp.Or(t.Artist, t.AlbumArtist); t.Title != "" && t.Artist != "" {
		return t
	}
	directory, fileName := path.Split(strings.ReplaceAll(norm.NFC.String(cleanText(relativePath)), "_", " "))
	names := slices.DeleteFunc(strings.Split("///"+directory, "/"), discDirectoryPattern.MatchString)
	grandparent, parent := names[len(names)-3], names[len(names)-2]
	albumArtist, album := splitCredit(parent)
	if albumArtist == "" || yearPattern.MatchString(albumArtist) {
		albumArtist = grandparent
	}
	numberPattern := strictNumberPattern
	if albumArtist != "" {
		numberPattern, t.Album = looseNumberPattern, cmp.Or(t.Album, album)
	}
	name := cmp.Or(strings.TrimSpace(strings.TrimSuffix(fileName, path.Ext(fileName))), fileName)
	if match := numberPattern.FindStringSubmatch(name); match != nil {
		number, _ := strconv.Atoi(match[1] + match[2])
		t.TrackNumber, name = cmp.Or(t.TrackNumber, number), match[3]
	}
	credit, title := splitCredit(name)
	t.Title, t.Artist = cmp.Or(t.Title, title), cmp.Or(t.Artist, credit, albumArtist, parent)
	return t
}

func splitCredit(name string) (credit, remainder string) {
	if credit, remainder, found := strings.Cut(name, " - "); found && credit != "" && remainder != "" {
		return credit, remainder
	}
	return "", name
}
