package track_test

import (
	"slices"
	"testing"

	"github.com/ebb/ebb/core/track"
)

func newSong(artist, title string) track.Track { return track.Track{Artist: artist, Title: title} }

func newRelease(title, album string, durationSeconds int64) track.Track {
	return track.Track{Artist: "A", Title: title, Album: album, DurationMs: durationSeconds * 1000}
}

func setID(id string, t track.Track) track.Track {
	t.ID.Text = id
	return t
}

func checkPairs(t *testing.T, expected bool, pairs map[string][2]track.Track) {
	t.Helper()
	for name, pair := range pairs {
		if forward, backward := track.IsSameTrack(&pair[0], &pair[1]), track.IsSameTrack(&pair[1], &pair[0]); forward != expected || backward != expected {
			t.Errorf("%s: IsSameTrack = %v, and %v in reverse, expected %v", name, forward, backward, expected)
		}
	}
}

func TestCreditsThatIncludeOneAnotherAreOneTrack(t *testing.T) {
	variants := []track.Track{newSong("Mara", "Neap (with Umi Tern)"), {Artists: []string{"Mara", "Umi Tern"}, Title: "Neap"}}
	for _, separator := range []string{" & ", ", ", " x ", " X ", " / ", "/", " • ", "; ", ";", " and ", " feat. ", " with ", " vs. "} {
		variants = append(variants, newSong("Mara"+separator+"Umi Tern", "Neap"))
	}
	for _, a := range variants {
		for _, b := range variants {
			if !track.IsSameTrack(&a, &b) || a.StableKey() != b.StableKey() {
				t.Errorf("%+v and %+v are different tracks", a, b)
			}
		}
	}
}

func TestSameTracks(t *testing.T) {
	checkPairs(t, true, map[string][2]track.Track{
		"reordered credit":   {newSong("A & B", "Song"), newSong("B, A", "Song")},
		"omitted comma":      {newSong("Ash, Oak & Elm", "Song"), newSong("Ash Oak and Elm", "Song")},
		"accents":            {newSong("Søren Łoś", "Café Ωδή"), newSong("Soren Los", "Cafe Ωδη")},
		"articles":           {newSong("The Osiers", "The Ford"), newSong("Osiers, The", "Ford")},
		"ampersand":          {newSong("Iron + Wine", "Salt & Ash"), newSong("Iron and Wine", "Salt and Ash")},
		"single and album":   {newRelease("Song", "Song", 200), newRelease("Song", "Shore", 203)},
		"resumed play":       {newRelease("Song", "Song", 12), newRelease("Song", "Shore", 203)},
		"edition":            {newRelease("Intro", "Shore", 0), newRelease("Intro", "Shore (Deluxe Edition)", 60)},
		"unknown album":      {newRelease("Intro", "", 0), newRelease("Intro", "Shore", 60)},
		"MBID":               {{Artist: "海", Title: "潮", MBID: "ab-1"}, {Artist: "Umi", Title: "Tide", MBID: "AB-1"}},
		"different MBIDs":    {{Artist: "A", Title: "Song", MBID: "1"}, {Artist: "A", Title: "Song", MBID: "2"}},
		"renumbered":         {setID("1", newRelease("Song", "Shore", 200)), setID("2", newRelease("Song", "Shore", 200))},
		"corrected title":    {setID("1", newSong("A", "Slat Marshes")), setID("1", newSong("A", "Salt Marshes"))},
		"corrected artist":   {setID("1", newSong("Unknown", "Song")), setID("1", newSong("A", "Song"))},
		"retitled, by an ID": {setID("1", newSong("", "Draft")), setID("1", newSong("", "Notes"))},
	})
}

func TestDifferentTracks(t *testing.T) {
	checkPairs(t, false, map[string][2]track.Track{
		"other partner":    {newSong("A & B", "Song"), newSong("A & C", "Song")},
		"well-known name":  {newSong("Simon & Garfunkel", "Song"), newSong("Simon", "Song")},
		"slash in a name":  {newSong("ON/OFF", "Song"), newSong("ON", "Song")},
		"no artist":        {newSong("", "Song"), newSong("A", "Song")},
		"film":             {newSong("", "The Ford"), newSong("", "Ford")},
		"subtitle":         {newSong("A", "Stay (With Me)"), newSong("A", "Stay")},
		"voiced kana":      {newSong("A", "ガラス"), newSong("A", "カラス")},
		"generic title":    {newRelease("Intro", "Shore", 0), newRelease("Intro", "Hill", 0)},
		"movement":         {newRelease("II. Adagio ma non troppo", "Op. 1", 0), newRelease("II. Adagio ma non troppo", "Op. 2", 0)},
		"volume":           {newRelease("Track01", "Tapes - Vol. 1", 0), newRelease("Track01", "Tapes - Vol. 2", 0)},
		"one album":        {newRelease("Interlude", "Shore", 40), newRelease("Interlude", "Shore", 70)},
		"other duration":   {newRelease("Song", "Shore", 200), newRelease("Song", "In Concert", 320)},
		"null ID":          {setID("NULL", newSong("", "One")), setID("NULL", newSong("", "Two"))},
		"null MBID":        {{Title: "One", MBID: `\N`}, {Title: "Two", MBID: `\N`}},
		"reused ID":        {setID("1", newSong("A", "Neap")), setID("1", newSong("A", "Shingle"))},
		"reused ID, films": {setID("1", track.Track{Title: "Neap", Year: 1979}), setID("1", track.Track{Title: "Ford", Year: 1995})},
		"numbered titles":  {setID("1", newSong("A", "Nocturne 1 in C")), setID("1", newSong("A", "Nocturne 2 in C"))},
		"two IDs, generic": {setID("1", newSong("A", "Intro")), setID("2", newSong("A", "Intro"))},
	})
}

func TestDivideCredit(t *testing.T) {
	isArtist := func(name string) bool {
		return slices.Contains([]string{"Mara", "Simon", "Tyler", "Ash & Elm", "Davis"}, name)
	}
	for credit, expected := range map[string][]string{
		"Mara, Umi & Tern":          {"Mara", "Umi", "Tern"},
		"Umi x Mara":                {"Umi", "Mara"},
		"Unit X & Mara":             {"Unit X", "Mara"},
		"Ash & Elm, Umi":            {"Ash & Elm", "Umi"},
		"Mara & Tyler, The Creator": {"Mara", "Tyler, The Creator"},
		"Oak & Yew":                 nil,
		"Simon & Garfunkel":         nil,
		"Davis, Jr.":                nil,
	} {
		if actual := track.DivideCredit(credit, isArtist); actual[0] != credit || !slices.Equal(actual[1:], expected) {
			t.Errorf("DivideCredit(%q) = %q, expected the credit and %q", credit, actual, expected)
		}
	}
}

// Hashes of these values are stored, so a change would bring removed plays back.
func TestStableKeyVectors(t *testing.T) {
	for expected, metadata := range map[[2]string]track.Track{
		{"osiers saltandash", ""}:    {Artist: "The Ösiers & Umi", Title: "Salt & Ash (feat. B) - 2011 Remaster", Album: "Shore"},
		{"a song-live", ""}:          {Artists: []string{"A", "B"}, Title: "The Song (Live)"},
		{"a intro", "shore"}:         {Artist: "A", Title: "Intro", Album: "Shore (Deluxe)"},
		{" theford", ""}:             {Title: "The Ford"},
		{"海 ii.adagio", "op.1-live"}: {Artist: "海", Title: "II. Adagio", Album: "Op. 1 [Live]"},
	} {
		if actual := [2]string{metadata.StableKey(), metadata.StableQualifier()}; actual != expected {
			t.Errorf("%+v has the key and qualifier %q, expected %q", metadata, actual, expected)
		}
	}
	if actual, expected := track.TitleKey("The Æon & Ïce (with Umi) [Live]"), "aeonandice-live"; actual != expected {
		t.Errorf("TitleKey = %q, expected %q", actual, expected)
	}
	if actual, expected := track.ArtistKey("The Ash, Øak + Élm"), "ashoakandelm"; actual != expected {
		t.Errorf("ArtistKey = %q, expected %q", actual, expected)
	}
}

func FuzzIsSameTrack(f *testing.F) {
	f.Add("A, B & The C", "Intro (with D)", "b x a / ", "II - Adagio", "Shore [EP]")
	f.Fuzz(func(t *testing.T, artistA, titleA, artistB, titleB, album string) {
		a, b := setID("1", newSong(artistA, titleA)), setID("1", newSong(artistB, titleB))
		a.Album = album
		track.DivideCredit(artistA, func(name string) bool { return len(name)%2 == 0 })
		a.StableKey()
		a.StableQualifier()
		if !track.IsSameTrack(&a, &a) || track.IsSameTrack(&a, &b) != track.IsSameTrack(&b, &a) {
			t.Errorf("IsSameTrack is not reflexive and symmetric for %+v and %+v", a, b)
		}
	})
}
