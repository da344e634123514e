package track_test

import (
	"slices"
	"testing"

	"github.com/ebb/ebb/core/track"
)

func computeKey(name [2]string) track.Key {
	return (&track.Track{Artist: name[0], Title: name[1]}).Key()
}

func TestVariantsOfOneTrackHaveEqualKeys(t *testing.T) {
	for _, variants := range [][][2]string{
		{{"Mara Voss", "Low Tide"}, {"MARA  VOSS ", "low\u00a0tide"}, {"Ｍａｒａ Voss", "Low Tide\u200b"}},
		{{"Zoë", "Café"}, {"Zoe\u0308", "CAFE\u0301"}},
		{{"Straße", "ΟΔΟΣ"}, {"STRASSE", "οδος"}},
		{{"Ash, Oak & Elm", `Don't Say "No"`}, {"Ash Oak & Elm", "Don’t Say No"}},
		{{"A", "Song"}, {"A feat. B", "Song"}, {"A (Ft. B)", "Song"}, {"A; B", "Song"}, {"A Featuring B", "Song"}},
		{{"A", "Song"}, {"A", "Song (feat. B & C)"}, {"A", "Song [ft B]"}, {"A", "Song feat. B"}, {"A", "Song - Feat. B"}},
		{{"A", "Song"}, {"A", "Song - 2011 Remaster"}, {"A", "Song (Remastered)"}, {"A", "Song – Digitally Re-Mastered, 1999"}},
		{{"A", "Song (Live)"}, {"A", "Song - Live"}, {"A", "Song feat. B (Live)"}, {"A", "Song - Live / Remastered 2009"}},
		{{"Unit 4", "Song"}, {"Unit 4 feat. B", "Song"}},
	} {
		for _, other := range variants[1:] {
			if computeKey(other) != computeKey(variants[0]) {
				t.Errorf("%q has key %q, expected %q", other, computeKey(other), computeKey(variants[0]))
			}
		}
	}
}

func TestDifferentTracksHaveDistinctKeys(t *testing.T) {
	nameByKey := map[track.Key][2]string{}
	for _, name := range [][2]string{
		{"A", "Song"}, {"B", "Song"}, {"", "Song"}, {"!!!", "Song"}, {"???", "Song"}, {`"`, "Song"},
		{"A", "Song (Live)"}, {"A", "Song (B Remix)"}, {"A", "Song (2011)"}, {"A", "Song (Remastered Dub)"},
		{"A", "C"}, {"A", "C#"}, {"A", "( )"}, {"A", "[ ]"}, {"A", "Remastered"},
		{"A", "Ft. Myers"}, {"A", "Ft. Knox"}, {"A", "50"}, {"A", "50 ft. Wave"},
		{"Small", "Song"}, {"Small Feat Band", "Song"},
	} {
		if other, ok := nameByKey[computeKey(name)]; ok {
			t.Errorf("%q and %q share a key", name, other)
		}
		nameByKey[computeKey(name)] = name
	}
}

func TestCredits(t *testing.T) {
	for _, testCase := range []struct {
		track    track.Track
		expected []string
	}{
		{track.Track{Title: "Page feat. B"}, nil},
		{track.Track{Artist: "Ash, Oak & Elm"}, []string{"Ash, Oak & Elm"}},
		{track.Track{Artist: "A (feat. B)", Title: "Song (ft. b)"}, []string{"A", "B"}},
		{track.Track{Artist: "A", Title: "Song (feat. B & C) - Live"}, []string{"A", "B & C", "B", "C"}},
		{track.Track{Artist: "A & B", Artists: []string{"A", "B"}}, []string{"A", "B"}},
	} {
		if actual := testCase.track.Credits(); !slices.Equal(actual, testCase.expected) {
			t.Errorf("%+v credits %q, expected %q", testCase.track, actual, testCase.expected)
		}
	}
}

func TestRef(t *testing.T) {
	for expected, tracks := range map[string][]track.Track{
		"":          {{Title: "Song"}, {Artist: "A", URL: "https://example.com/1"}},
		"id:7":      {{ID: track.ID{Text: "7"}, URL: "/post"}, {ID: track.ID{Text: "7", Numeric: true}}},
		"url:/post": {{URL: "/post/"}, {URL: "/post/index.html"}, {URL: "/p%6Fst#top"}},
	} {
		for _, metadata := range tracks {
			if actual := metadata.Ref(); actual != expected {
				t.Errorf("%+v has ref %q, expected %q", metadata, actual, expected)
			}
		}
	}
}

func TestIsSkip(t *testing.T) {
	shortTrack := track.Track{DurationMs: 12_000}
	for _, testCase := range []struct {
		play     track.Play
		expected bool
	}{
		{track.Play{}, false},
		{track.Play{Skipped: true}, true},
		{track.Play{Timed: true}, true},
		{track.Play{Timed: true, PlayedMs: 29_999}, true},
		{track.Play{Timed: true, PlayedMs: 30_000}, false},
		{track.Play{Track: shortTrack, Timed: true, PlayedMs: 11_500}, false},
		{track.Play{Track: shortTrack, Timed: true, PlayedMs: 4000}, true},
	} {
		if actual := testCase.play.IsSkip(); actual != testCase.expected {
			t.Errorf("%+v: IsSkip = %v", testCase.play, actual)
		}
	}
}

func FuzzTitleKey(f *testing.F) {
	f.Add("A (feat. B)", "Song [ft C] – 2011 Remaster")
	f.Add("A", "Don't  Stop, FEAT. B")
	f.Add("A", "Fifty \"Feet\" of Left")
	f.Fuzz(func(t *testing.T, artist, title string) {
		metadata := track.Track{Artist: artist, Title: title + "x"}
		metadata.Credits()
		if metadata.Key().Title == "" {
			t.Errorf("%q has no key", metadata.Title)
		}
		// A zero-width space changes no key, but bypasses the ASCII fast path.
		if fastKey, slowKey := track.TitleKey("x"+title), track.TitleKey("\u200bx"+title); fastKey != slowKey {
			t.Errorf("%q has the keys %q and %q", title, fastKey, slowKey)
		}
	})
}
