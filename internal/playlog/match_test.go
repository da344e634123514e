package playlog

import (
	"slices"
	"testing"

	"github.com/ebb/ebb/core/history"
)

func withArtist(artist string, play history.Play) history.Play {
	play.Artist = artist
	return play
}

func TestOneListenFromTwoSourcesCountsOnce(t *testing.T) {
	const length = 200 * second
	cases := map[string]struct {
		streams, scrobbles []history.Play
		expected           []string
	}{
		"seconds apart": {
			[]history.Play{newTimedPlay("a", 0, length)}, []history.Play{newPlay("A", 4*second)}, []string{"a@0"},
		},
		"repeated, and offset by the duration": {
			[]history.Play{newTimedPlay("a", 0, length), newTimedPlay("a", length, length), newTimedPlay("a", 2*length, length)},
			[]history.Play{newPlay("a", length), newPlay("a", 2*length), newPlay("a", 3*length)},
			[]string{"a@0", "a@200", "a@400"},
		},
		"played twice, and reported once by one source": {
			[]history.Play{newTimedPlay("a", 0, length)}, []history.Play{newPlay("a", 0), newPlay("a", length)}, []string{"a@0", "a@200"},
		},
		"too far apart": {
			[]history.Play{newTimedPlay("a", 0, length)}, []history.Play{newPlay("a", 10*minute)}, []string{"a@0", "a@600"},
		},
		"the scrobble matches the listen, not the skip": {
			[]history.Play{newTimedPlay("a", 0, 3*second), newTimedPlay("a", 10*second, length)}, []history.Play{newPlay("a", 5*second)}, []string{"a@0", "a@10"},
		},
		"a skip, and a later listen elsewhere": {
			[]history.Play{newTimedPlay("a", 0, 3*second)}, []history.Play{newPlay("a", 3*minute)}, []string{"a@0", "a@180"},
		},
		"a very short track": {
			[]history.Play{newTimedPlay("a", 0, 20*second)}, []history.Play{newPlay("a", second)}, []string{"a@0"},
		},
		"same title by another artist": {
			[]history.Play{newTimedPlay("a", 0, length)}, []history.Play{withArtist("Ilse Brandt", newPlay("a", second))}, []string{"a@0", "a@1"},
		},
		"featured artists after a comma": {
			[]history.Play{newTimedPlay("a", 0, length)}, []history.Play{withArtist("Mara Voss, Ilse Brandt", newPlay("a", second))}, []string{"a@0"},
		},
		"artist names with a common prefix": {
			[]history.Play{withArtist("Mar", newTimedPlay("a", 0, length))}, []history.Play{newPlay("a", second)}, []string{"a@0", "a@1"},
		},
	}
	for name, testCase := range cases {
		t.Run(name, func(t *testing.T) {
			log := must(Open(nil))
			importPlays(t, log, "streams", testCase.streams...)
			_, counts := importPlays(t, log, "scrobbles", testCase.scrobbles...)
			requirePlays(t, log, testCase.expected...)
			if added := len(testCase.expected) - len(testCase.streams); counts != (ImportCounts{Added: added, Duplicates: len(testCase.scrobbles) - added}) {
				t.Errorf("actual %+v", counts)
			}

			reversed := must(Open(nil))
			importPlays(t, reversed, "scrobbles", testCase.scrobbles...)
			importPlays(t, reversed, "streams", testCase.streams...)
			requirePlays(t, reversed, testCase.expected...)
		})
	}
}

func TestUndoImportUnhidesDuplicate(t *testing.T) {
	store := new(history.MemoryStore)
	log := must(Open(store))
	scrobbles, _ := importPlays(t, log, "scrobbles", newPlay("a", 5*second), newPlay("b", 9*minute))
	streams, _ := importPlays(t, log, "streams", newTimedPlay("a", 0, 3*minute))
	importPlays(t, log, "third", newPlay("a", 3*minute))
	requirePlays(t, log, "a@0", "b@540")

	requireNoError(t, log.UndoImport(streams))
	requirePlays(t, must(Open(store)), "a@5", "b@540")
	requireNoError(t, log.UndoImport(streams))
	if batches := log.Batches(); len(batches) != 2 || batches[0].ID != scrobbles || batches[0].Plays != 2 {
		t.Errorf("actual %+v", batches)
	}
}

func TestImportIsIdempotent(t *testing.T) {
	store := new(history.MemoryStore)
	log := must(Open(store))
	importPlays(t, log, "streams", generatePlays(50)...)
	before := store.Version
	if batch, counts := importPlays(t, log, "streams", generatePlays(50)...); batch != 0 || counts != (ImportCounts{Duplicates: 50}) || store.Version != before {
		t.Errorf("batch %d, %+v", batch, counts)
	}
}

func TestUndoImportReassignsOverlappingPlays(t *testing.T) {
	playA, playB, playC, playD, playE := newPlay("a", 0), newPlay("b", 10*minute), newPlay("c", 20*minute), newPlay("d", 30*minute), newPlay("e", 40*minute)
	store := new(history.MemoryStore)
	log := must(Open(store))
	first, _ := importPlays(t, log, "scrobbles", playA, playB, playC)
	second, _ := importPlays(t, log, "scrobbles", playA, playC, playD)
	third, _ := importPlays(t, log, "scrobbles", playC, playE)

	requireNoError(t, must(Open(store)).UndoImport(first))
	requireNoError(t, log.Sync())
	requirePlays(t, log, "a@0", "c@1200", "d@1800", "e@2400")
	if batches := log.Batches(); len(batches) != 2 || batches[0].ID != second || batches[0].Plays != 3 {
		t.Errorf("actual %+v", batches)
	}
	requireNoError(t, log.UndoImport(second))
	requirePlays(t, must(Open(store)), "c@1200", "e@2400")
	requireNoError(t, log.UndoImport(third))
	requirePlays(t, log)
}

func TestSequenceRangesAreBoundedAndComplete(t *testing.T) {
	var sequences []int32
	for i := range int32(5000) {
		sequences = append(sequences, 100+i*i)
	}
	ranges := newSequenceRanges(sequences)
	if len(ranges) > 2*maxRangeCount || ranges.contains(99) || slices.ContainsFunc(sequences, func(sequence int32) bool { return !ranges.contains(sequence) }) {
		t.Errorf("actual %v", ranges)
	}
}
