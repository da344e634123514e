package engine

import (
	"reflect"
	"slices"
	"testing"
)

func TestSearch(t *testing.T) {
	e := openEngine(t, Options{})
	requireNoError(e.Record(newPlay("Café Noir", 0), newPlay("Cafe", 1), newPlay("Cafeteria", 2), newPlay("Cafeteria", 3), newPlay("Tea", 4)))
	searchTitles := func(text string) (found []string) {
		for _, t := range e.Search(text, 10) {
			found = append(found, t.Title)
		}
		return found
	}
	if actual := searchTitles("CAFÉ"); !slices.Equal(actual, []string{"Cafe", "Cafeteria", "Café Noir"}) {
		t.Errorf("got %q", actual)
	}
	for count := range 5 {
		if actual, all := e.Search("e", count), e.Search("e", 10); !reflect.DeepEqual(actual, all[:count]) {
			t.Errorf("the best %d are %v, but all are %v", count, actual, all)
		}
	}
	if actual := collectPlays(e, HistoryQuery{Search: "voss - cafe", Offset: 1, NewestFirst: true}); len(actual) != 3 || actual[0].At != 120_000 {
		t.Errorf("got %+v", actual)
	}
	if requireValue(e.RemoveTrack(newPlay("tea", 0).Track)); searchTitles("tea") != nil {
		t.Error("a removed track is still found")
	}
}

func TestSearchFindsUpdatedMetadata(t *testing.T) {
	e, play := openEngine(t, Options{}), newPlay("Harbour", 0)
	play.Album = "Shore"
	requireNoError(e.Record(play))
	if len(e.Search("shore", 5)) != 1 {
		t.Fatal("the track is not found by its album")
	}
	play.Album, play.At = "Estuary", 600_000
	requireNoError(e.Record(play))
	if len(e.Search("estuary", 5)) != 1 || len(e.Search("shore", 5)) != 0 {
		t.Error("the search ignores the album of the latest play")
	}
	play.Album = "Delta"
	requireNoError(e.AddToLibrary([]LibraryTrack{{Track: play.Track}}))
	if len(e.Search("delta", 5)) != 1 || len(e.Search("estuary", 5)) != 0 {
		t.Error("the search ignores the library's album")
	}
}
