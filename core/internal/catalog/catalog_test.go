package catalog_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
)

func newID(text string) track.ID { return track.ID{Text: text} }

// newTestCatalog has two songs with one title, and three pages with one title.
func newTestCatalog() *catalog.Catalog {
	t := &table.Table{Artist: []int32{0, 0, table.None, table.None, table.None}, Popularity: []int32{5, 9000, 7, 5000, 7}}
	t.ArtistNames.Append("Mara Voss")
	for _, item := range [][3]string{
		{"Intro", "1", ""}, {"Intro", "2", ""},
		{"Notes", "3", "/a/"}, {"Notes", "", "/caf%C3%A9/"}, {"Notes", "", "https://one.example/c/"},
	} {
		t.Titles.Append(item[0])
		t.IDs.Append(item[1])
		t.URLs.Append(item[2])
	}
	t.Next.Append([]table.Entry{{To: 2, Weight: 0.5}})
	return catalog.New(t)
}

func TestFind(t *testing.T) {
	for name, c := range map[string]struct {
		track    track.Track
		expected catalog.Item
	}{
		"by name":               {track.Track{Artist: "mara voss feat. Umi", Title: "INTRO"}, 0},
		"by id":                 {track.Track{Artist: "Mara Voss", Title: "Intro", ID: newID("2")}, 1},
		"renamed":               {track.Track{Artist: "Mara Voss", Title: "Opening", ID: newID("2")}, 1},
		"another catalog's id":  {track.Track{Artist: "Mara Voss", Title: "Intro", ID: newID("file:9")}, 0},
		"an id equal by chance": {track.Track{Artist: "Umi", Title: "Other", ID: newID("2")}, catalog.None},
		"no artist":             {track.Track{Title: "Intro"}, catalog.None},
		"page with an id":       {track.Track{Title: "Notes | Site", URL: "https://site.example/a/index.html"}, 2},
		"percent-encoded page":  {track.Track{Title: "Notes", URL: "/café"}, 3},
		"page without its host": {track.Track{Title: "Notes", URL: "/c/"}, 4},
		"page on another host":  {track.Track{Title: "Notes", URL: "https://two.example/c/"}, catalog.None},
		"new page":              {track.Track{Title: "Notes", URL: "/d/"}, catalog.None},
	} {
		if actual, ok := newTestCatalog().Find(&c.track); actual != c.expected || ok != (c.expected != catalog.None) {
			t.Errorf("%s: got %d, expected %d", name, actual, c.expected)
		}
	}
}

func TestLocalIDsDistinguishSameTitleTracks(t *testing.T) {
	c := catalog.New(nil)
	var actual []catalog.Item
	for _, variant := range []track.Track{
		{Title: "Intro"}, {Title: "Intro", ID: newID("a")}, {Title: "Intro", ID: newID("b")}, {Title: "Retitled", ID: newID("b")}, {Title: "intro"},
	} {
		actual = append(actual, c.Add(&variant))
	}
	if expected := []catalog.Item{0, 0, 1, 1, 0}; !slices.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
	if c.Artist(0) != catalog.None || c.ItemsByArtist(catalog.None) != nil {
		t.Error("tracks with no artist share one")
	}
}

func TestLibraryMetadataOverridesPlayMetadata(t *testing.T) {
	c := newTestCatalog()
	item := c.Add(&track.Track{Artist: "MARA VOSS", Title: "intro", Tags: []string{"Folk"}})
	if actual := c.Track(item); actual.Title != "intro" || actual.ID != newID("1") {
		t.Errorf("after a play: %+v", actual)
	}
	libraryTrack := track.Track{Artist: "Mara Voss", Title: "Intro", Album: "Shore", ID: track.ID{Text: "40", Numeric: true}}
	c.AddToLibrary(&libraryTrack)
	c.Add(&track.Track{Artist: "mara voss", Title: "Intro - Remastered"})
	libraryTrack.Tags = []string{"Folk"}
	if actual := c.Track(item); !reflect.DeepEqual(actual, libraryTrack) || !c.InLibrary(item) {
		t.Errorf("got %+v, expected %+v", actual, libraryTrack)
	}
	if actual := c.ItemsByTag(c.FindTag("folk")); !slices.Equal(actual, []catalog.Item{item}) {
		t.Errorf("tagged: %v", actual)
	}
}

func TestPopularityOrderAndTransitionStats(t *testing.T) {
	c := newTestCatalog()
	if actual, expected := c.ItemsByPopularity(), []catalog.Item{1, 3, 2, 4, 0}; !slices.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
	if from, to := c.TransitionStats(0), c.TransitionStats(2); from != (catalog.TransitionStats{Out: 0.5}) || to != (catalog.TransitionStats{In: 0.5 * 5 / 7}) {
		t.Errorf("got %+v and %+v", from, to)
	}
}

func TestRollbackRemovesTentativeItemsArtistsAndTags(t *testing.T) {
	c, unknown := newTestCatalog(), track.Track{Artist: "Umi feat. Tern", Title: "Neap", Tags: []string{"Dub"}}
	c.BeginTentative()
	item := c.AddTentative(&unknown)
	if known := c.AddTentative(&track.Track{Artist: "MARA VOSS", Title: "INTRO"}); known != 0 || c.Track(0).Title != "Intro" {
		t.Errorf("a known track became item %d with the title %q", known, c.Track(0).Title)
	}
	if c.Artist(item) != c.FindArtist("umi") || !c.HasTag(item, c.FindTag("dub")) || c.CommittedLen() != 5 {
		t.Errorf("the tentative item is %+v, and CommittedLen is %d", c.Track(item), c.CommittedLen())
	}
	c.Rollback()
	if _, found := c.Find(&unknown); found || c.Len() != 5 || c.ArtistCount() != 1 || c.TagCount() != 0 {
		t.Errorf("after Rollback: found %v, %d items, %d artists, %d tags", found, c.Len(), c.ArtistCount(), c.TagCount())
	}
	c.Add(&track.Track{Artist: "Osier", Title: "Shingle"})
	if actual := c.ArtistName(c.Artist(c.Add(&unknown))); actual != "Umi" {
		t.Errorf("after its ID was reused, the artist is %q", actual)
	}
}
