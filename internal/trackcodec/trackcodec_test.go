package trackcodec

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/track"
)

var fullTrack = track.Track{
	Title: "T", Artist: "A & B", Artists: []string{"A", "B"}, Album: "潮", TrackNumber: 12,
	ID: track.ID{Text: "7", Numeric: true}, URL: "/t", Tags: []string{"x", "y"}, DurationMs: 180_000,
	AlbumArtist: "V", DiscNumber: 2, Year: 1994, Rating: 4, MBID: "m",
}

const fullEncoding = "\x01\x01T\x02\x05A & B\x03\x01A\x03\x01B\x04\x03潮\x05\x0212\x07\x017\x08\x02/t\x09\x01x\x09\x01y\x0a\x06180000" +
	"\x0b\x01V\x0c\x012\x0d\x041994\x0e\x014\x0f\x01m"

func TestAppendWritesStoredFormat(t *testing.T) {
	if actual, expected := string(Append([]byte("prefix"), &fullTrack)), "prefix"+fullEncoding; actual != expected {
		t.Errorf("Append = %q, expected %q", actual, expected)
	}
}

func TestRoundTrip(t *testing.T) {
	for name, expected := range map[string]track.Track{
		"zero":       {},
		"all fields": fullTrack,
		"string ID":  {ID: track.ID{Text: "7"}},
		"negative":   {TrackNumber: -1, DurationMs: math.MinInt64},
		"long title": {Title: strings.Repeat("x", 3<<20), Artist: "A"},
	} {
		if actual := Decode(string(Append(nil, &expected))); !reflect.DeepEqual(actual, expected) {
			t.Errorf("%s: decoded %.40v, expected %.40v", name, actual, expected)
		}
	}
}

func TestDecodeSkipsUnknownFieldsAndStopsAtMalformedOnes(t *testing.T) {
	for _, encoded := range []string{"\x7f\x02??\x01\x01T", "\x01\x01T\x02", "\x01\x01T\x02\x05A", "\x01\x01T\x02\xff\xff\xff\xff\xff\x01"} {
		if actual := Decode(encoded); !reflect.DeepEqual(actual, track.Track{Title: "T"}) {
			t.Errorf("Decode(%q) = %+v, expected only the title T", encoded, actual)
		}
	}
}

func TestAppendDoesNotAllocate(t *testing.T) {
	buffer := make([]byte, 0, 256)
	if count := testing.AllocsPerRun(10, func() { Append(buffer, &fullTrack) }); count != 0 {
		t.Errorf("%v allocations, expected 0", count)
	}
}
