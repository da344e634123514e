package playlist_test

import (
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/playlist"
)

func ExampleFormat_Encode() {
	text, _ := playlist.M3U8.Encode([]track.Track{
		{Title: "Low\r\nTide", Artists: []string{"Mara", "Ōkami"}, DurationMs: 201_600, URL: "Mara/Low Tide.flac"},
		{Title: "#1", URL: "#1.mp3"},
		{Title: "Elsewhere", Artist: "Mara"},
	})
	fmt.Print(text)
	// Output:
	// #EXTM3U
	// #EXTINF:202,Mara; Ōkami - Low Tide
	// Mara/Low Tide.flac
	// #EXTINF:-1,#1
	// ./#1.mp3
	// # No location: Mara - Elsewhere
}

func mustEncode(t *testing.T, format playlist.Format, tracks ...track.Track) string {
	t.Helper()
	text, err := format.Encode(tracks)
	if err != nil || !utf8.ValidString(text) {
		t.Fatalf("%s: %v in %q", format, err, text)
	}
	return text
}

type xspfTrack struct {
	Location string `xml:"location"`
	Title    string `xml:"title"`
	Creator  string `xml:"creator"`
	Duration int    `xml:"duration"`
}

func roundTripXSPF(t *testing.T, input track.Track) xspfTrack {
	t.Helper()
	var document struct {
		Tracks []xspfTrack `xml:"http://xspf.org/ns/0/ trackList>track"`
	}
	if err := xml.Unmarshal([]byte(mustEncode(t, playlist.XSPF, input)), &document); err != nil || len(document.Tracks) != 1 {
		t.Fatalf("%d tracks, %v", len(document.Tracks), err)
	}
	return document.Tracks[0]
}

func roundTripCSV(t *testing.T, input track.Track) []string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(mustEncode(t, playlist.CSV, input))).ReadAll()
	if err != nil || len(rows) != 2 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	return rows[1]
}

func TestXSPFPreservesNames(t *testing.T) {
	expected := xspfTrack{Title: "</title> & <b>\r\n]]>", Creator: "坂本 \"龍\"", Duration: 1500}
	if actual := roundTripXSPF(t, track.Track{Title: expected.Title + "\x00", Artist: expected.Creator, DurationMs: 1500}); actual != expected {
		t.Errorf("track = %+v, expected %+v", actual, expected)
	}
}

func TestXSPFDocument(t *testing.T) {
	const expected = `<?xml version="1.0" encoding="UTF-8"?>
<playlist xmlns="http://xspf.org/ns/0/" version="1">
  <trackList>
    <track>
      <location>a.mp3</location>
      <title>Low Tide</title>
      <creator>Mara</creator>
      <album>Salt</album>
      <trackNum>2</trackNum>
      <duration>1500</duration>
    </track>
    <track>
      <title>Title only</title>
    </track>
  </trackList>
</playlist>
`
	actual := mustEncode(t, playlist.XSPF,
		track.Track{URL: "a.mp3", Title: "Low Tide", Artist: "Mara", Album: "Salt", TrackNumber: 2, DurationMs: 1500},
		track.Track{Title: "Title only", TrackNumber: -1, DurationMs: -1})
	if actual != expected {
		t.Errorf("document:\n%s\nexpected:\n%s", actual, expected)
	}
}

func TestEmptyXSPFHasTrackList(t *testing.T) {
	if actual := mustEncode(t, playlist.XSPF); !strings.Contains(actual, "<trackList>") {
		t.Errorf("the required trackList element is missing from %q", actual)
	}
}

func TestXSPFLocationsAreURIs(t *testing.T) {
	for input, expected := range map[string]string{
		"https://example.org/a%20b c?x=1&y=2#t": "https://example.org/a%20b%20c?x=1&y=2#t",
		"spotify:track:abc":                     "spotify:track:abc",
		"Björk/100% #1?.mp3":                    "Bj%C3%B6rk/100%25%20%231%3F.mp3",
		"Live: Oslo/1.mp3":                      "Live%3A%20Oslo/1.mp3",
		"/music/a b.mp3":                        "file:///music/a%20b.mp3",
		`C:\Music\a b.mp3`:                      "file:///C:/Music/a%20b.mp3",
	} {
		if actual := roundTripXSPF(t, track.Track{Title: "T", URL: input}).Location; actual != expected {
			t.Errorf("%s became %s, expected %s", input, actual, expected)
		}
	}
}

func TestCSVEscapesFormulas(t *testing.T) {
	for input, expected := range map[string]string{
		"=1+1": "'=1+1", "+44": "'+44", "-M-": "'-M-", "@home": "'@home", " \t=A1": " \t'=A1", "a;=A1": "a;'=A1",
		"a = b - c": "a = b - c", "two\nlines, \"quoted\"": "two\nlines, \"quoted\"",
	} {
		if actual := roundTripCSV(t, track.Track{Title: input, Artist: input}); actual[0] != expected || actual[1] != expected {
			t.Errorf("%q became %q, expected %q", input, actual, expected)
		}
	}
}

func TestNoFormatContainsTerminalControls(t *testing.T) {
	const name = "a\x1b]0;title\a\x1b[31m\u009b2J\x9b\x7f\b\r\u202eb"
	input := track.Track{Title: name, Artist: name, Album: name, URL: name, ID: track.ID{Text: name}}
	for _, format := range []playlist.Format{playlist.M3U8, playlist.XSPF, playlist.CSV} {
		if text := mustEncode(t, format, input); strings.ContainsAny(text, "\x1b\a\u009b\x7f\b\r\u202e") {
			t.Errorf("%s contains a control character: %q", format, text)
		}
	}
}

func TestEncodeErrors(t *testing.T) {
	if _, err := playlist.M3U8.Encode([]track.Track{{Title: "Nowhere"}}); !errors.Is(err, playlist.ErrNoLocations) {
		t.Errorf("with no locations: %v", err)
	}
	if _, err := playlist.Format("pls").Encode(nil); err == nil || !strings.Contains(err.Error(), `"pls"`) {
		t.Errorf("with an unknown format: %v", err)
	}
}

func FuzzNamesCannotInjectTracks(f *testing.F) {
	f.Add("a\n#EXTINF:1,b\n/other", "b\u2028\xff", "x\ny")
	f.Fuzz(func(t *testing.T, title, artist, url string) {
		input := track.Track{Title: title, Artist: artist, URL: url + "a"}
		lines := strings.FieldsFunc(mustEncode(t, playlist.M3U8, input), func(r rune) bool { return strings.ContainsRune("\r\n\u2028", r) })
		if len(lines) != 3 || lines[2][0] == '#' {
			t.Errorf("M3U8 lines: %q", lines)
		}
		roundTripXSPF(t, input)
		roundTripCSV(t, input)
	})
}
