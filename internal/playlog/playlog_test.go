package playlog

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/container"
)

var fullPlay = history.Play{Playing: true, Play: track.Play{
	At: 1_700_000_000_123, PlayedMs: 41_500, Timed: true, Skipped: true, Chosen: true,
	Track: track.Track{
		Title: "夜の海 (Live)", Artist: "Åsa & Bo", Artists: []string{"Åsa", "Bo"}, Album: "Tides", TrackNumber: 7,
		ID: track.ID{Text: "42", Numeric: true}, URL: "https://example.org/42", Tags: []string{"folk", "live"}, DurationMs: 201_000,
	},
}}

func TestPlaysRoundTrip(t *testing.T) {
	store := new(history.MemoryStore)
	expected := []history.Play{newPlay("before 1970", -5), newTimedPlay("zero is a played time", 0, 0), fullPlay}
	requireNoError(t, must(Open(store)).Record(expected[2], expected[0], expected[1]))
	if actual := collectPlays(must(Open(store))); !reflect.DeepEqual(actual, expected) {
		t.Errorf("actual %+v, expected %+v", actual, expected)
	}
}

func TestTiesAreInInsertionOrder(t *testing.T) {
	store := new(history.MemoryStore)
	log := must(Open(store))
	requireNoError(t, log.Record(newPlay("z", minute), newPlay("a", minute)))
	requireNoError(t, log.Record(newPlay("m", minute)))
	requireNoError(t, log.Record(newPlay("early", 0)))
	requirePlays(t, must(Open(store)), "early@0", "z@60", "a@60", "m@60")
}

func TestOnlyExactDuplicatesAreDropped(t *testing.T) {
	log := must(Open(nil))
	requireNoError(t, log.Record(newTimedPlay("a", 0, 500), newTimedPlay("a", 0, 500), newTimedPlay("a", 0, 900), newTimedPlay("a", second, 500), newPlay("b", 0)))
	requireNoError(t, log.Record(newTimedPlay("a", 0, 500), newPlay("b", 0)))
	requirePlays(t, log, "a@0", "a@0", "b@0", "a@1")

	// A source with dates only gives a day's plays the same start time.
	day := generatePlays(300)
	for i := range day {
		day[i].At = minute
	}
	requireNoError(t, log.Record(append(day, day...)...))
	requireNoError(t, log.Record(day...))
	if log.Len() != 4+300 {
		t.Errorf("actual %d plays, expected 304", log.Len())
	}
}

func TestInvalidPlayAbortsRecord(t *testing.T) {
	log := must(Open(nil))
	for _, invalid := range []history.Play{newPlay(" ", 0), newPlay("a", history.MaxTime+1), newTimedPlay("a", 0, -1), newPlay(strings.Repeat("x", history.MaxTrackBytes), 0)} {
		if err := log.Record(newPlay("good", 0), invalid); !errors.Is(err, history.ErrInvalid) || !strings.HasPrefix(err.Error(), "play 1:") {
			t.Errorf("actual %v", err)
		}
	}
	requirePlays(t, log)
}

func TestRecordBoundsWrittenBytesAndChunkCount(t *testing.T) {
	store := new(faultyStore)
	log := must(Open(store))
	plays := generatePlays(2*maxChunkPlays + 255)
	for _, play := range plays {
		requireNoError(t, log.Record(play))
	}
	if len(store.Records) != 2+8 || store.writtenBytes/len(plays) > 400 {
		t.Errorf("%d records, %d bytes written for each play", len(store.Records), store.writtenBytes/len(plays))
	}
	if !reflect.DeepEqual(collectPlays(must(Open(store))), plays) {
		t.Error("the plays differ after reopening")
	}
}

func TestUpdateModifiesOnlyMatchingPlay(t *testing.T) {
	store := new(history.MemoryStore)
	log := must(Open(store))
	started := newTimedPlay("a", 0, 0)
	started.Playing, started.Chosen = true, true
	requireNoError(t, log.Record(started, newPlay("b", 0)))
	log.TakeChanges()
	requireNoError(t, log.Update(newTimedPlay("A", 0, 90*second)))
	requireNoError(t, log.Update(newTimedPlay("never recorded", 0, second)))

	expected := []history.Play{newTimedPlay("a", 0, 90*second), newPlay("b", 0)}
	expected[0].Chosen = true
	if actual := collectPlays(must(Open(store))); !reflect.DeepEqual(actual, expected) {
		t.Errorf("actual %+v", actual)
	}
	if changes := log.TakeChanges(); changes != (history.Changes{From: -maxMatchDistanceMs, Plays: true, Own: true}) {
		t.Errorf("actual %+v", changes)
	}
}

func TestRemovalDeletesStoredBytesAndCache(t *testing.T) {
	secret := newPlay("Secret Song", 5*minute)
	removals := map[string]func(*Log) (int, error){
		"play": func(log *Log) (int, error) { return log.RemovePlay(secret.Play) },
		"track": func(log *Log) (int, error) {
			return log.RemoveTrack(track.Track{Title: "secret song", Artist: "MARA VOSS"})
		},
		"span": func(log *Log) (int, error) { return log.RemoveSpan(5*minute, 10*minute) },
	}
	for name, remove := range removals {
		t.Run(name, func(t *testing.T) {
			store := new(history.MemoryStore)
			log := must(Open(store))
			requireNoError(t, log.Record(newPlay("a", 0), secret, newPlay("b", 10*minute)))
			importPlays(t, log, "scrobbles", newPlay("Secret Song", 4*minute))
			requireNoError(t, log.SetCache([]byte("learned")))
			if removed := must(remove(log)); removed != 1 || log.Cache() != nil || !log.TakeChanges().Removed {
				t.Errorf("removed %d, cache %q", removed, log.Cache())
			}
			requirePlays(t, must(Open(store)), "a@0", "b@600")
			for _, data := range store.Records {
				if containsText(data, "secret") {
					t.Error("a record still contains the title")
				}
			}
		})
	}
}

func TestFailedWriteChangesNothing(t *testing.T) {
	store := new(faultyStore)
	log := must(Open(store))
	requireNoError(t, log.Record(newPlay("a", 0)))
	store.err = errors.New("full")
	_, removeErr := log.RemoveSpan(0, minute)
	_, _, importErr := log.Import(newImport("csv", generatePlays(10)...))
	for _, err := range []error{log.Record(newPlay("b", minute)), log.Update(newTimedPlay("a", 0, 1)), removeErr, importErr} {
		if !errors.Is(err, store.err) {
			t.Errorf("actual %v", err)
		}
	}
	requirePlays(t, log, "a@0")
	store.err = nil
	requireNoError(t, log.Record(newPlay("b", minute)))
	requirePlays(t, must(Open(store)), "a@0", "b@60")
}

func TestStaleLogCannotRestoreErasedData(t *testing.T) {
	store := new(history.MemoryStore)
	first := must(Open(store))
	requireNoError(t, first.Record(newPlay("old", 0)))
	logs := []*Log{must(Open(store)), must(Open(store)), must(Open(store)), must(Open(store))}
	requireNoError(t, first.Erase())
	// Version.Last now equals its value before the erase, so only Epoch differs.
	requireNoError(t, first.Record(newPlay("new", minute)))

	requireNoError(t, logs[0].Update(newTimedPlay("old", 0, minute)))
	if err := logs[1].SetCache([]byte("learned from old")); !errors.Is(err, ErrOutdated) {
		t.Errorf("SetCache: actual %v", err)
	}
	if _, _, err := logs[2].Import(newImport("csv", newPlay("begun before", 0))); !errors.Is(err, history.ErrErased) {
		t.Errorf("Import: actual %v", err)
	}
	requireNoError(t, logs[3].Record(newPlay("newer", 2*minute)))
	requirePlays(t, logs[3], "new@60", "newer@120")
	requirePlays(t, must(Open(store)), "new@60", "newer@120")
}

func TestCorruptChunkDoesNotAffectOthers(t *testing.T) {
	store := new(history.MemoryStore)
	requireNoError(t, must(Open(store)).Record(generatePlays(maxChunkPlays+5)...))
	store.Records[1][len(store.Records[1])/2] ^= 1
	log := must(Open(store))
	if errs := log.CorruptionErrors(); log.Len() != 5 || len(errs) != 1 || !errors.Is(errs[0], container.ErrCorrupt) {
		t.Fatalf("%d plays, errors %v", log.Len(), errs)
	}
	requireNoError(t, log.Record(newPlay("more", 0)))
	if log = must(Open(store)); log.Len() != 6 || len(log.CorruptionErrors()) != 1 {
		t.Errorf("%d plays, errors %v", log.Len(), log.CorruptionErrors())
	}
}

func TestCancelledImportStoresNothing(t *testing.T) {
	cancelled := errors.New("cancelled")
	for stopAt := range 5 {
		store := new(history.MemoryStore)
		log, input, checkpointCount := must(Open(store)), newImport("csv", generatePlays(2*maxChunkPlays+1)...), 0
		input.Checkpoint = func() error {
			if checkpointCount++; checkpointCount > stopAt {
				return cancelled
			}
			return nil
		}
		if _, _, err := log.Import(input); !errors.Is(err, cancelled) || log.Len()+len(store.Records) != 0 {
			t.Errorf("checkpoint %d: error %v, %d plays, %d records", stopAt, err, log.Len(), len(store.Records))
		}
	}
}

func TestTotalsAreNotPlays(t *testing.T) {
	log, total := must(Open(new(history.MemoryStore))), newPlay("a", minute)
	total.IsTotal, total.PlayCount, total.Source = true, 7, "library"
	importPlays(t, log, "scrobbles", newPlay("a", minute))
	other := must(Open(log.store))
	importPlays(t, log, total.Source, total)
	if requireNoError(t, other.Sync()); !other.TakeChanges().Totals {
		t.Error("Changes.Totals is not set after a sync")
	}
	restored := must(Open(nil))
	restoreExport(t, restored, must(log.Export()))
	for _, log := range []*Log{must(Open(log.store)), restored} {
		requirePlays(t, log, "a@60")
		if actual := slices.Collect(log.Totals()); !reflect.DeepEqual(actual, []history.Play{total}) {
			t.Errorf("totals %+v, expected %+v", actual, total)
		}
	}
	if removedCount := must(restored.RemoveTrack(total.Track)); removedCount != 1 || len(slices.Collect(restored.Totals())) != 0 {
		t.Errorf("removed %d plays, expected 1 and the total", removedCount)
	}
}
