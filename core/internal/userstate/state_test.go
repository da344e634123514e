package userstate

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/topk"
)

// newCatalog returns a catalog of itemCount items. Item i is by artist i/2.
func newCatalog(itemCount int) *catalog.Catalog {
	c := catalog.New(nil)
	for i := range itemCount {
		c.Add(&track.Track{Artist: fmt.Sprint("artist ", i/2), Title: fmt.Sprint("title ", i)})
	}
	return c
}

func generateEvents(c *catalog.Catalog, eventCount int) []catalog.Event {
	rng, events, at := rand.New(rand.NewPCG(1, 2)), make([]catalog.Event, eventCount), int64(0)
	for i := range events {
		at += 3 * decay.MinuteMs
		if rng.IntN(20) == 0 {
			at += decay.DayMs
		}
		events[i] = catalog.Event{At: at, Item: catalog.Item(rng.IntN(c.Len())), Skip: rng.IntN(4) == 0, Chosen: rng.IntN(10) == 0}
	}
	return events
}

// A snapshot is a copy of all that a model can read from a State, except the profile.
type snapshot struct {
	plays          []Play
	items, artists []ItemStats
	rates          [TransitionRateCount]float32
	skipRunLength  int32
	favorites      []topk.Key
}

func takeSnapshot(s *State) snapshot {
	result := snapshot{plays: slices.Clone(s.Plays()), skipRunLength: s.SkipRunLength(), favorites: slices.Clone(s.GetFavorites())}
	s.CopyTransitionRates(&result.rates)
	for item := range catalog.Item(s.catalog.Len()) {
		result.items = append(result.items, *s.GetItemStats(item))
		result.artists = append(result.artists, *s.GetArtistStats(s.catalog.Artist(item)))
	}
	return result
}

func TestPlaysLinkToItemArtistAndSession(t *testing.T) {
	state := New(newCatalog(4))
	state.Observe(
		catalog.Event{At: 0, Item: 0},
		catalog.Event{At: decay.MinuteMs, Item: 1},
		catalog.Event{At: decay.DayMs, Item: 2},
		catalog.Event{At: decay.DayMs + decay.MinuteMs, Item: 0},
	)
	for i, expected := range [][3]Index{{NoIndex, NoIndex, 0}, {NoIndex, 0, 0}, {NoIndex, NoIndex, 2}, {0, 1, 2}} {
		play := state.Plays()[i]
		if actual := [3]Index{play.PreviousOfItem, play.PreviousOfArtist, play.SessionStart}; actual != expected {
			t.Errorf("play %d: item, artist and session links are %v, expected %v", i, actual, expected)
		}
	}
}

func TestListenStatsExcludeSkips(t *testing.T) {
	state := New(newCatalog(1))
	state.AddUnorderedListens(0, 5, 1)
	state.Observe(catalog.Event{At: 2}, catalog.Event{At: 3, Chosen: true}, catalog.Event{At: 4, Skip: true})
	if listenCount, lastAt := state.GetListenStats(0); listenCount != 7 || lastAt != 3 {
		t.Errorf("GetListenStats = %d, %d, expected 7, 3", listenCount, lastAt)
	}
	if actual := state.GetItemStats(0).OrganicListenCount; actual != 6 {
		t.Errorf("OrganicListenCount = %d, expected 6", actual)
	}
}

func TestRollbackRestoresState(t *testing.T) {
	c := newCatalog(300)
	state, events := New(c), generateEvents(c, 500)
	state.Observe(events[:300]...)
	expected := takeSnapshot(state)
	for _, event := range events[300:] {
		state.ObserveTentative(event)
	}
	if actual := state.Len(); actual != 500 {
		t.Errorf("Len = %d with tentative events, expected 500", actual)
	}
	if !slices.Equal(state.GetFavorites(), expected.favorites) {
		t.Error("tentative events changed the favorites")
	}
	state.Rollback()
	if !reflect.DeepEqual(takeSnapshot(state), expected) {
		t.Error("the state after Rollback differs from the state before ObserveTentative")
	}
}

func TestBatchObserveEqualsIncrementalObserve(t *testing.T) {
	c := newCatalog(300)
	batch, incremental, events := New(c), New(c), generateEvents(c, 2*rateHorizon)
	batch.Observe(events...)
	for _, event := range events {
		incremental.Observe(event)
		incremental.GetFavorites() // fills the cache, which must not affect the result
	}
	if !reflect.DeepEqual(takeSnapshot(batch), takeSnapshot(incremental)) {
		t.Error("one Observe call for all events differs from one call per event")
	}
}

func TestCheckpointErrorStopsObserve(t *testing.T) {
	c := newCatalog(10)
	state, errCanceled := New(c), errors.New("canceled")
	err := state.ObserveWithCheckpoint(generateEvents(c, 2*checkpointInterval), func() error {
		if state.Len() > 0 {
			return errCanceled
		}
		return nil
	})
	if !errors.Is(err, errCanceled) || state.Len() != checkpointInterval {
		t.Errorf("error %v after %d events, expected %v after %d", err, state.Len(), errCanceled, checkpointInterval)
	}
}
