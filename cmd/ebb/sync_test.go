package main

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/ebb/ebb/internal/subsonic/subsonictest"
)

// supysonic, which test/sync.test.mjs runs against, reports no play counts.
func TestSyncLearnsFromCountsAndDates(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	t.Setenv(passwordVariable, subsonictest.Password)
	server := subsonictest.Start(t)
	for i := range 12 {
		server.Songs = append(server.Songs, subsonictest.Object{"id": fmt.Sprint(i), "title": fmt.Sprint("Track ", i), "artist": fmt.Sprint("Artist ", i%4)})
	}
	setPlays := func(index, count int, age time.Duration) {
		server.Songs[index]["playCount"], server.Songs[index]["played"] = count, time.Now().Add(-age).Format(time.RFC3339Nano)
	}
	runSync := func() map[string][]string {
		if err := runCommand(t.Context(), []string{"sync", "--server", server.URL, "--user", subsonictest.User}); err != nil {
			t.Fatal(err)
		}
		stdout.Reset(t.Output())
		songIDs := map[string][]string{}
		for _, playlist := range server.Playlists {
			songIDs[playlist.Name] = slices.Sorted(slices.Values(playlist.SongIDs))
		}
		return songIDs
	}

	const day = 24 * time.Hour
	setPlays(0, 30, 400*day)
	setPlays(1, 30, 400*day)
	setPlays(2, 30, 2*day)
	first := runSync()
	if !slices.Equal(first["Ebb: Forgotten favourites"], []string{"0", "1"}) || !slices.Contains(first["Ebb: Worth trying"], "3") {
		t.Errorf("first run: %v, expected 0 and 1 to be forgotten and 3 to be unplayed", first)
	}
	setPlays(1, 31, 0)
	setPlays(3, 1, 0)
	second := runSync()
	if !slices.Equal(second["Ebb: Forgotten favourites"], []string{"0"}) || slices.Contains(second["Ebb: Worth trying"], "3") {
		t.Errorf("second run: %v, expected only 0 to be forgotten and 3 to be played", second)
	}
}
