package subsonic

import (
	"testing"

	"github.com/ebb/ebb/core/track"
)

func TestPlayTrackerDatesOnlyObservedPlays(t *testing.T) {
	type statistics struct {
		count int
		at    int64
	}
	var tracker PlayTracker
	for i, run := range []struct {
		name, id          string
		server            statistics
		expectedUndatedAt int64
		expectedPlayTimes []int64
	}{
		{"the first run is a baseline", "a", statistics{5, 40}, 40, nil},
		{"no change", "a", statistics{5, 40}, 40, nil},
		{"one play", "a", statistics{6, 250}, 40, []int64{250}},
		{"three plays, of which one has a date", "a", statistics{9, 350}, 300, []int64{250, 350}},
		{"the server rewrites its IDs", "b", statistics{10, 450}, 300, []int64{250, 350, 450}},
		{"a play without a date", "b", statistics{11, 0}, 600, []int64{250, 350, 450}},
		{"a date from a wrong clock", "b", statistics{12, 1e15}, 700, []int64{250, 350, 450}},
		{"the count is reset", "b", statistics{0, 0}, 700, []int64{250, 350, 450}},
	} {
		songs := []Song{{Track: track.Track{Title: "Neap", ID: track.ID{Text: run.id}}, PlayCount: run.server.count, LastPlayedAt: run.server.at}}
		var playTimes []int64
		for _, play := range tracker.Observe(songs, int64(i+1)*100) {
			playTimes = append(playTimes, play.At)
		}
		t.Run(run.name, func(t *testing.T) {
			expectEqual(t, playTimes, run.expectedPlayTimes)
			expectEqual(t, songs[0].LastPlayedAt, run.expectedUndatedAt)
		})
	}
}

func TestPlayTrackerDistinguishesFirstPlaysFromAddedSongs(t *testing.T) {
	tracker := PlayTracker{ObservedAt: 100}
	firstPlayed := track.Track{Title: "Neap", ID: track.ID{Text: "a"}}
	songs := []Song{
		{Track: firstPlayed, PlayCount: 1, LastPlayedAt: 150},
		{Track: track.Track{Title: "Shingle", ID: track.ID{Text: "b"}}, PlayCount: 4, LastPlayedAt: 50},
	}
	expectEqual(t, tracker.Observe(songs, 200), []track.Play{{Track: firstPlayed, At: 150}})
	expectEqual(t, []int64{songs[0].LastPlayedAt, songs[1].LastPlayedAt}, []int64{0, 50})
}
