package playlog

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/history"
)

// Three Logs share a store and make random writes from possibly stale state. After
// each write, the incrementally updated Log must equal one that is newly opened.
func TestIncrementalStateMatchesReload(t *testing.T) {
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 1))
		store := new(history.MemoryStore)
		logs := []*Log{must(Open(store)), must(Open(store)), must(Open(store))}
		previousPlays := make([][]history.Play, len(logs))
		for step := range 120 {
			logIndex := rng.IntN(len(logs))
			log := logs[logIndex]
			applyRandomWrite(t, log, rng)
			actual, changes := collectPlays(log), log.TakeChanges()
			if expected := collectPlays(must(Open(store))); !reflect.DeepEqual(actual, expected) || log.Len() != len(expected) {
				t.Fatalf("seed %d, step %d: %d plays, expected %d as after a reload", seed, step, len(actual), len(expected))
			}
			filterUnchanged := func(plays []history.Play) []history.Play {
				return slices.DeleteFunc(append([]history.Play{}, plays...), func(play history.Play) bool { return play.At >= changes.From })
			}
			if !reflect.DeepEqual(filterUnchanged(actual), filterUnchanged(previousPlays[logIndex])) {
				t.Fatalf("seed %d, step %d: plays changed before Changes.From", seed, step)
			}
			previousPlays[logIndex] = actual
		}
	}
}

func applyRandomWrite(t *testing.T, log *Log, rng *rand.Rand) {
	plays := make([]history.Play, 1+rng.IntN(6))
	for i := range plays {
		plays[i] = newTimedPlay(fmt.Sprint(rng.IntN(3)), rng.Int64N(900)*minute+rng.Int64N(2)*second, rng.Int64N(4)*minute)
		plays[i].Timed = rng.IntN(2) == 0
	}
	stored := append(collectPlays(log), plays[0])
	old := stored[rng.IntN(len(stored))]
	switch rng.IntN(12) {
	case 0:
		must(log.RemovePlay(old.Play))
	case 1:
		must(log.RemoveSpan(old.At, old.At+10*minute))
	case 2:
		requireNoError(t, log.Update(newTimedPlay(old.Title, old.At, rng.Int64N(minute))))
	case 3:
		batches := append(log.Batches(), history.Batch{})
		requireNoError(t, log.UndoImport(batches[rng.IntN(len(batches))].ID))
	case 4, 5, 6:
		importPlays(t, log, []string{"streams", "scrobbles", tableFormat, "Apple Music daily tracks"}[rng.IntN(4)], plays...)
	case 7: // stored plays again: repeated reports, or local times
		source, offsetMs := "scrobbles", rng.Int64N(3)*second
		if rng.IntN(2) == 0 {
			source, offsetMs = ".scrobbler.log", 2*hour
		}
		plays = stored[rng.IntN(len(stored)):]
		plays = plays[:min(len(plays), 5)]
		for i := range plays {
			plays[i].At += offsetMs
		}
		importPlays(t, log, source, plays...)
	case 8: // another device's removal
		other := must(Open(nil))
		must(other.RemoveSpan(old.At, old.At+hour))
		restoreExport(t, log, must(other.Export()))
	default:
		requireNoError(t, log.Record(plays...))
	}
}
