package catalog_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
)

func newSong(id, artist, title string) *track.Track {
	return &track.Track{ID: newID(id), Artist: artist, Title: title}
}

func TestItemsAndArtistsDoNotDependOnOrder(t *testing.T) {
	// Each group is one item of the artist that is its key's first element.
	groups := map[[2]string][]track.Track{
		{"mara", "joint"}: {
			{Artist: "Mara", Title: "Neap"}, {Artist: "Mara & Umi", Title: "Neap"}, {Artist: "Mara • Umi", Title: "Néap"},
			{Artists: []string{"Mara", "Umi"}, Title: "Neap"}, {Artist: "The Mara", Title: "Neap (with Umi)"},
		},
		{"mara", "never alone"}:      {{Artist: "Mara, Umi", Title: "Ford"}, {Artist: "Mara x Umi", Title: "Ford"}},
		{"mara", "other partner"}:    {{Artist: "Mara & Tern", Title: "Ford"}},
		{"mara", "first intro"}:      {{Artist: "Mara", Title: "Intro", Album: "Shore"}, {Artist: "Mara", Title: "Intro", Album: "Shore (Deluxe)"}},
		{"mara", "second intro"}:     {{Artist: "Mara", Title: "Intro", Album: "Hill"}},
		{"mara", "studio"}:           {{Artist: "Mara", Title: "Kiln", Album: "Kiln", DurationMs: 200_000}, {Artist: "Mara", Title: "Kiln", Album: "Hill", DurationMs: 202_000}},
		{"mara", "live"}:             {{Artist: "Mara", Title: "Kiln", Album: "In Concert", DurationMs: 330_000}},
		{"mara", "MBID"}:             {{Artist: "Mara", Title: "潮", MBID: "ab"}, {Artist: "Mara", Title: "Tide", MBID: "AB"}},
		{"ashandelm", "single name"}: {{Artist: "Ash & Elm", Title: "Neap"}, {Artist: "Ash and Elm", Title: "Neap"}},
		{"simon", ""}:                {{Artist: "Simon", Title: "Neap", ID: newID("NULL")}},
		{"simonandgarfunkel", ""}:    {{Artist: "Simon & Garfunkel", Title: "Neap", ID: newID("NULL")}},
	}
	type variant struct {
		group [2]string
		track track.Track
	}
	var variants []variant
	for group, tracks := range groups {
		for _, metadata := range tracks {
			variants = append(variants, variant{group, metadata})
		}
	}
	slices.SortStableFunc(variants, func(a, b variant) int { return slices.Compare(a.group[:], b.group[:]) })
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		random.Shuffle(len(variants), func(i, j int) { variants[i], variants[j] = variants[j], variants[i] })
		c, itemByGroup := catalog.New(nil), map[[2]string]catalog.Item{}
		for _, v := range variants {
			itemByGroup[v.group] = c.Add(&v.track)
		}
		if c.Len() != len(groups) {
			t.Fatalf("%d items, expected %d, in the order %v", c.Len(), len(groups), variants)
		}
		for _, v := range variants {
			item, _ := c.Find(&v.track)
			if artist := c.Artist(item); item != itemByGroup[v.group] || artist != c.FindArtist(v.group[0]) || !slices.Contains(c.ItemsByArtist(artist), item) {
				t.Fatalf("%v is item %d by %q, expected item %d", v, item, c.ArtistName(artist), itemByGroup[v.group])
			}
		}
		if !c.CreditsAny(itemByGroup[[2]string{"mara", "joint"}], map[string]bool{"umi": true}) {
			t.Fatalf("the merged item does not credit Umi, in the order %v", variants)
		}
	}
}

func TestPlaysFollowNamesWhenTheLibraryIsRenumbered(t *testing.T) {
	c := catalog.New(nil)
	neap, ford := c.AddToLibrary(newSong("2", "Mara", "Neap")), c.AddToLibrary(newSong("9", "Mara", "Ford"))
	actual := []catalog.Item{c.Add(newSong("1", "Mara", "Neap")), c.Add(newSong("2", "Mara", "Ford")), c.Add(newSong("9", "Mara", "Deleted"))}
	if expected := []catalog.Item{neap, ford, 2}; !slices.Equal(actual, expected) {
		t.Errorf("items = %v, expected %v", actual, expected)
	}
	if ids := [...]string{c.Track(0).ID.Text, c.Track(1).ID.Text, c.Track(2).ID.Text}; ids != [...]string{"2", "9", ""} {
		t.Errorf("IDs = %q, expected the library's, and none for the deleted track", ids)
	}
	if item, _ := c.Find(newSong("9", "Mara", "Deleted")); item != 2 {
		t.Errorf("the deleted track is item %d, expected 2", item)
	}
}

func TestReusedIDsMoveToTheirLatestTracks(t *testing.T) {
	c := catalog.New(nil)
	var actual []catalog.Item
	for _, play := range [][2]string{{"1", "Neap"}, {"2", "Ford"}, {"2", "Neap"}, {"3", "Ford"}, {"2", "Shingle Bank"}, {"2", "Shingel Bank"}} {
		actual = append(actual, c.Add(newSong(play[0], "Mara", play[1])))
	}
	if expected := []catalog.Item{0, 1, 0, 1, 2, 2}; !slices.Equal(actual, expected) {
		t.Errorf("items = %v, expected %v", actual, expected)
	}
	if ids := [...]string{c.Track(0).ID.Text, c.Track(1).ID.Text, c.Track(2).ID.Text}; ids != [...]string{"", "3", "2"} {
		t.Errorf("IDs = %q, expected none, 3 and 2", ids)
	}
}

func TestFormerIDOfATrackWithoutAnArtistIsFree(t *testing.T) {
	c := catalog.New(nil)
	var actual []catalog.Item
	for _, play := range [][2]string{{"1", "Neap"}, {"2", "Ford"}, {"2", "Neap"}, {"1", "Kiln"}} {
		actual = append(actual, c.Add(newSong(play[0], "", play[1])))
	}
	if expected := []catalog.Item{0, 1, 0, 2}; !slices.Equal(actual, expected) {
		t.Errorf("items = %v, expected %v", actual, expected)
	}
}

func TestOnlyCopiesOfOneRecordingShareACanonicalItem(t *testing.T) {
	c := catalog.New(nil)
	var actual []catalog.Item
	for i, metadata := range []track.Track{
		{Title: "Neap", Album: "Shore"}, {Title: "Neap", Album: "Best Of"}, {Title: "Intro", Album: "Shore"},
		{Title: "Intro", Album: "Hill"}, {Title: "Tide", MBID: "ab"}, {Title: "潮", MBID: "ab"},
	} {
		metadata.Artist, metadata.ID = "Mara", newID(fmt.Sprint(i))
		actual = append(actual, c.Canonical(c.AddToLibrary(&metadata)))
	}
	if expected := []catalog.Item{0, 0, 2, 3, 4, 4}; !slices.Equal(actual, expected) || c.Len() != 6 {
		t.Errorf("canonical items = %v of %d items, expected %v of 6", actual, c.Len(), expected)
	}
	if item := c.Add(&track.Track{Artist: "Mara", Title: "Neap", Album: "Best Of"}); item != 1 {
		t.Errorf("a play is item %d, expected the copy on its album, 1", item)
	}
}

func TestVersion1TableWithNamesThatAreNowEqual(t *testing.T) {
	built := &table.Table{Artist: []int32{0, 1, 1, 2, 3}, Popularity: make([]int32, 5)}
	for _, name := range []string{"The Osiers", "Ösiers", "Mara & Umi", "Tern • Umi"} {
		built.ArtistNames.Append(name)
	}
	for _, title := range []string{"Neap", "Néap", "Ford", "Kiln", "Cairn"} {
		built.Titles.Append(title)
	}
	built.MBIDs.Append("ab")
	c := catalog.New(built)
	var actual []catalog.Item
	for _, play := range []*track.Track{
		newSong("", "Ösiers", "Néap"), newSong("", "osiers", "Ford"), newSong("", "Mara", "Kiln"),
		newSong("", "Tern", "Cairn"), {Artist: "柳", Title: "潮", MBID: "AB"},
	} {
		actual = append(actual, c.Add(play))
	}
	if expected := []catalog.Item{0, 2, 3, 4, 0}; !slices.Equal(actual, expected) || c.Canonical(1) != 0 {
		t.Errorf("items = %v, expected %v; Canonical(1) = %d, expected 0", actual, expected, c.Canonical(1))
	}
}

func TestManyTracksWithOneNameAreFoundAgain(t *testing.T) {
	c := catalog.New(nil)
	for range 2 {
		for i := range 400 {
			metadata := track.Track{Artist: "Unknown", Title: "Untitled", Album: fmt.Sprint("Tape ", i%4), TrackNumber: 1 + i/4}
			if item := c.Add(&metadata); int(item) != i {
				t.Fatalf("track %d is item %d", i, item)
			}
		}
	}
}

func TestTentativeArtistDoesNotDivideACredit(t *testing.T) {
	c := catalog.New(nil)
	item := c.Add(newSong("", "Ash & Elm", "Neap"))
	c.BeginTentative()
	c.AddTentative(newSong("", "Ash", "Ford"))
	isCredited := c.CreditsAny(item, map[string]bool{"ash": true})
	c.Rollback()
	if name := c.ArtistName(c.Artist(item)); isCredited || name != "Ash & Elm" {
		t.Errorf("the artist is %q and CreditsAny is %v, expected the whole credit and false", name, isCredited)
	}
}
