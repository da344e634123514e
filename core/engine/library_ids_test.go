package engine

import (
	"errors"
	"reflect"
	"testing"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/track"
)

func TestIDResolvesAfterLibraryEdits(t *testing.T) {
	recommender, err := Open(Options{ManualFit: true})
	if err != nil {
		t.Fatal(err)
	}
	defer recommender.Close()
	var at int64
	record := func(id string) error {
		at++
		return recommender.Record(Play{Play: track.Play{Track: track.Track{ID: track.ID{Text: id}}, At: at}})
	}
	add := func(id, title string) error {
		return recommender.AddToLibrary([]LibraryTrack{{Track: track.Track{ID: track.ID{Text: id}, Title: title}}})
	}
	if err := errors.Join(add("a", "Neap"), record("a"), add("b", "Shingle"), record("b")); err != nil {
		t.Fatal(err)
	}
	recommender.RemoveFromLibrary([]track.ID{{Text: "a"}})
	if err := record("a"); !errors.Is(err, history.ErrInvalid) {
		t.Errorf("error = %v for a removed ID, expected ErrInvalid", err)
	}
	if err := record("b"); err != nil {
		t.Fatal(err)
	}
	var titles []string
	recommender.History(HistoryQuery{}, func(play Play) bool {
		titles = append(titles, play.Title)
		return true
	})
	if expected := []string{"Neap", "Shingle", "Shingle"}; !reflect.DeepEqual(titles, expected) {
		t.Errorf("titles = %q, expected %q", titles, expected)
	}
}
