package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/track"
)

func TestLibraryEditsEqualReplacement(t *testing.T) {
	rng, all := rand.New(rand.NewPCG(5, 6)), newLibrary(200)
	options := Options{Store: new(history.MemoryStore), ManualFit: true}
	e, current := openEngine(t, options), slices.Clone(all[:40])
	requireNoError(e.SetLibrary(current))
	for day := range 6 {
		recordSession(e, int64(startMinute+day*minutesInDay), all[3*day:3*day+12])
	}
	for step, added := range all[40:80] {
		if edited := &current[rng.IntN(len(current))]; step%3 == 0 {
			edited.PlayCount, edited.Album = rng.IntN(9), fmt.Sprint("Album ", rng.IntN(2))
			requireNoError(e.AddToLibrary([]LibraryTrack{*edited}))
			if e.library.Len() != len(current) {
				t.Fatalf("step %d: the library has %d tracks, expected %d", step, e.library.Len(), len(current))
			}
			current = current[:0]
			for entry, metadata := range e.library.Tracks() {
				current = append(current, LibraryTrack{Track: *metadata, PlayCount: entry.GetStats().PlayCount})
			}
		} else {
			added.PlayCount = rng.IntN(4) / 3
			requireNoError(e.AddToLibrary([]LibraryTrack{added}))
			current = append(current, added)
		}
		replaced := openEngine(t, options)
		requireNoError(replaced.SetLibrary(current))
		assertSameResults(t, fmt.Sprint("step ", step), e, replaced)
	}
}

func TestUnplayedTrackEditsRetainUserState(t *testing.T) {
	all := newLibrary(30)
	e := openWithLibrary(t, all[:20])
	at := recordSession(e, startMinute, all[:5])
	user := e.derived.GetUser()
	isPredicted := func(title string) bool {
		return slices.ContainsFunc(e.Predict(Query{At: at, Count: 30}), func(p Prediction) bool { return p.Title == title })
	}
	e.RemoveFromLibrary([]track.ID{all[7].ID})
	requireNoError(e.AddToLibrary(all[25:26]))
	if !isPredicted(all[25].Title) || isPredicted(all[7].Title) {
		t.Error("the prediction does not reflect the edits")
	}
	if e.derived.GetUser() != user {
		t.Error("the history was replayed")
	}
}
