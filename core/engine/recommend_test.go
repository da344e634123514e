package engine

import (
	"errors"
	"reflect"
	"testing"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/core/track"
)

func TestRecommendChangesNoState(t *testing.T) {
	plays := getSimulatedPlays()
	request := ListRequest{At: plays[len(plays)-1].At + 1, Count: 20}
	queried, reference := openEngine(t, Options{ManualFit: true}), openEngine(t, Options{ManualFit: true})
	requireNoError(errors.Join(queried.Record(plays[:200]...), reference.Record(plays[:200]...)))

	unknown := []track.Track{
		{Artist: "Unknown Artist", Title: "Unknown Title", Tags: []string{"unknown tag"}},
		{Artist: plays[0].Artist, Title: "Unknown Single"},
	}
	requireValue(queried.Recommend(ListRequest{At: plays[200].At, Count: 20, Queue: unknown}))
	radio := requireValue(queried.Recommend(ListRequest{At: plays[200].At, Count: 5, Radio: &Radio{Tracks: unknown[1:]}}))
	if len(radio) == 0 {
		t.Error("the radio of an unknown track by a known artist is empty")
	}
	getSizes := func(e *Engine) [3]int {
		c := e.derived.GetTimeline().Catalog
		return [...]int{c.Len(), c.ArtistCount(), c.TagCount()}
	}
	if actual, expected := getSizes(queried), getSizes(reference); actual != expected {
		t.Errorf("the catalog has %v items, artists and tags, expected %v", actual, expected)
	}
	if _, err := queried.Recommend(ListRequest{Count: 1, Radio: &Radio{Artist: "Unknown Artist"}}); !errors.Is(err, history.ErrInvalid) {
		t.Errorf("the radio of an artist that was only queued returned the error %v", err)
	}

	requireNoError(errors.Join(queried.Record(plays[200:]...), reference.Record(plays[200:]...)))
	for _, request.Kind = range []mix.Kind{mix.Next, mix.Daily} {
		if !reflect.DeepEqual(requireValue(queried.Recommend(request)), requireValue(reference.Recommend(request))) {
			t.Errorf("earlier queries changed the %s list", request.Kind)
		}
	}
}

func TestRecommendValidatesSettings(t *testing.T) {
	e := openEngine(t, Options{})
	for _, settings := range []history.Settings{{Novelty: new(1.5)}, {NoRepeatHours: new(-1.0)}, {MaxPerArtist: new(-1)}} {
		if _, err := e.Recommend(ListRequest{Count: 1, Settings: settings}); !errors.Is(err, history.ErrInvalid) {
			t.Errorf("%+v: got error %v, expected %v", settings, err, history.ErrInvalid)
		}
	}
}
