package engine

import (
	"reflect"
	"testing"

	"github.com/ebb/ebb/core/history"
)

func TestPlayInProgressIsNotClassifiedAsSkip(t *testing.T) {
	e := openEngine(t, Options{})
	play := newPlay("a", 0)
	play.Timed, play.Playing = true, true
	requireNoError(e.Record(play))
	if len(e.Predict(Query{Count: 5, Unheard: true})) != 0 {
		t.Error("the track that is playing counts as unheard")
	}
	play.PlayedMs, play.Playing = 3000, false
	requireNoError(e.Update(play))
	if len(e.Predict(Query{Count: 5, Unheard: true})) != 1 {
		t.Error("the skipped track counts as heard")
	}
}

func TestQueryTimeIsClampedToLastPlay(t *testing.T) {
	e, plays := openEngine(t, Options{ManualFit: true}), getSimulatedPlays()
	requireNoError(e.Record(plays...))
	expected := e.Predict(Query{At: plays[len(plays)-1].At, Count: 5})
	if actual := e.Predict(Query{At: plays[0].At - 1, Count: 5}); len(actual) != 5 || !reflect.DeepEqual(actual, expected) {
		t.Errorf("got %+v, expected %+v", actual, expected)
	}
}

func TestFutureDatedPlaysDoNotReplaceCurrentContext(t *testing.T) {
	const now, nextYear = 10_000, 600_000
	e := openEngine(t, Options{ManualFit: true})
	for i := range int64(60) {
		requireNoError(e.Record(newPlay(string(rune('a'+i%20)), i*3), newPlay(string(rune('一'+i%20)), nextYear+i*3)))
	}
	q := Query{At: (now + 4) * 60_000, Count: 1}
	if actual := e.Predict(q)[0].Title; actual != "一" {
		t.Errorf("with nothing played since, got %s", actual)
	}
	requireNoError(e.Record(newPlay("c", now)))
	requireNoError(e.Record(newPlay("d", now+3)))
	list := requireValue(e.Recommend(ListRequest{At: q.At, Count: 1, Settings: history.Settings{Novelty: new(0.0)}}))
	if actual := e.Predict(q)[0].Title; actual != "e" || list[0].Title != "e" {
		t.Errorf("predicted %s and listed %s", actual, list[0].Title)
	}
}

func TestAccuracyDoesNotLeakFuturePlays(t *testing.T) {
	loop, novel := openEngine(t, Options{}), openEngine(t, Options{})
	for i := range int64(200) {
		requireNoError(loop.Record(newPlay(string(rune('一'+i%25)), i*3)))
		requireNoError(novel.Record(newPlay(string(rune('一'+i)), i*3)))
	}
	// The next track of a loop is always the one played least.
	if actual := requireValue(loop.Accuracy(50)); actual != (Accuracy{Listens: 50, Hits: 50}) {
		t.Errorf("a loop: got %+v", actual)
	}
	if actual := requireValue(novel.Accuracy(500)); actual != (Accuracy{Listens: 100}) {
		t.Errorf("nothing but first listens: got %+v", actual)
	}
}
