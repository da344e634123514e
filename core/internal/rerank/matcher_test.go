package rerank_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/rerank"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
)

func withArtistFilter(name string) requestOption {
	return func(r *rerank.Request) { r.Filter.Artists, r.NoRepeatHours = []string{name}, 0 }
}

func TestArtistFilterFindsEveryCredit(t *testing.T) {
	credits := []string{
		"Ann", "ANN", "Ann & Bo Lee", "Bo Lee, Cy and Di Fox", "Cy and Di Fox", "The Eels", "Eels x Ann", "Gus feat. Bo Lee",
		"Simon & Garfunkel", "Hal Ito, Simon & Garfunkel", "AC/DC", "Gus; Ivy", "",
	}
	c := catalog.New(nil)
	for i, credit := range credits {
		for _, format := range []string{"Song %d", "Life %d", "Duet %d (feat. Jo & Ann)"} {
			c.AddToLibrary(&track.Track{Title: fmt.Sprintf(format, i), Artist: credit})
		}
	}
	c.AddToLibrary(&track.Track{Title: "Listed", Artists: []string{"Kim", "Jo"}})
	u := newTestUser(c, nil, nil)
	for _, name := range append(credits[:len(credits)-1], "Bo Lee", "Di Fox", "Cy", "Eels", "Gus", "Hal Ito", "Simon", "Ivy", "Jo", "Kim", "Unknown") {
		var expected []catalog.Item
		for item := range catalog.Item(c.Len()) {
			if c.CreditsAny(item, map[string]bool{track.ArtistKey(name): true}) {
				expected = append(expected, item)
			}
		}
		if actual := slices.Sorted(slices.Values(u.recommendItems(50, withArtistFilter(name)))); !slices.Equal(actual, expected) {
			t.Errorf("artist %q: items = %v, expected %v", name, actual, expected)
		}
	}
}

func TestArtistFilterFindsCreditFromLaterPlay(t *testing.T) {
	c := catalog.New(nil)
	item := c.AddToLibrary(&track.Track{Title: "Song", Artist: "Ann"})
	u := newTestUser(c, nil, nil)
	if items := u.recommendItems(5, withArtistFilter("Guest")); len(items) != 0 {
		t.Fatalf("items before the play = %v, expected none", items)
	}
	u.replay([]track.Play{{Track: track.Track{Title: "Song (feat. Guest)", Artist: "Ann"}, At: u.now}})
	if actual, expected := u.recommendItems(5, withArtistFilter("Guest")), []catalog.Item{item}; !slices.Equal(actual, expected) {
		t.Errorf("items = %v, expected %v", actual, expected)
	}
}

func TestUnseenPagesAreInLanguageOfLastPage(t *testing.T) {
	site := &table.Table{Kind: table.Default, Artist: []int32{table.None, table.None, table.None, table.None}, Popularity: make([]int32, 4)}
	for _, page := range [][2]string{{"Tides", "en"}, {"Rye", "en"}, {"Marées", "fr"}, {"Seigle", "fr"}} {
		site.Titles.Append(page[0])
		site.URLs.Append("/" + page[0])
		site.Languages.Append(page[1])
	}
	u := newTestUser(catalog.New(must(table.Decode(must(site.Encode())))), nil, nil)
	if items := u.recommendItems(4); len(items) != 4 {
		t.Errorf("items with no history = %v, expected all 4", items)
	}
	u.observe(catalog.Event{Item: 2})
	if actual, expected := u.recommendItems(4), []catalog.Item{3}; !slices.Equal(actual, expected) {
		t.Errorf("items after a French page = %v, expected %v", actual, expected)
	}
}
