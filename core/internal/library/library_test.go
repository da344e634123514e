package library

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/track"
)

type referenceTrack struct {
	id, title string
	playCount int
}

func TestEditsMatchReferenceModel(t *testing.T) {
	var l Library
	var expected []referenceTrack
	rng := rand.New(rand.NewPCG(1, 1))
	for step := range 3000 {
		next := referenceTrack{fmt.Sprint(rng.IntN(30)), fmt.Sprint("Title ", rng.IntN(2)), rng.IntN(2)}
		index := slices.IndexFunc(expected, func(other referenceTrack) bool { return other.id == next.id })
		if rng.IntN(3) == 0 {
			if _, found := l.Remove(track.ID{Text: next.id}); found != (index >= 0) {
				t.Fatalf("step %d: Remove reports %t for index %d", step, found, index)
			}
			expected = slices.DeleteFunc(expected, func(other referenceTrack) bool { return other.id == next.id })
			continue
		}
		expectedEdit := Added
		switch {
		case index < 0:
			expected = append(expected, next)
		case expected[index] == next:
			expectedEdit = Unchanged
		case expected[index].title == next.title:
			expectedEdit, expected[index] = StatsChanged, next
		default:
			expectedEdit, expected = Replaced, append(slices.Delete(expected, index, index+1), next)
		}
		if _, edit := l.Upsert(&track.Track{ID: track.ID{Text: next.id}, Title: next.title}, Stats{PlayCount: next.playCount}); edit != expectedEdit {
			t.Fatalf("step %d: the edit is %d, expected %d", step, edit, expectedEdit)
		}
		var actual []referenceTrack
		for entry, metadata := range l.Tracks() {
			actual = append(actual, referenceTrack{metadata.ID.Text, metadata.Title, entry.GetStats().PlayCount})
		}
		if found, _ := l.Find(track.ID{Text: next.id}); !slices.Equal(actual, expected) || l.Len() != len(expected) || found.Title != next.title {
			t.Fatalf("step %d: the library has %v, expected %v", step, actual, expected)
		}
	}
	if len(l.entries) > 2*30+1 {
		t.Errorf("the library retains %d entries for at most 30 tracks", len(l.entries))
	}
}
