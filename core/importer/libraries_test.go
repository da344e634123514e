package importer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/formats"
)

// Each library has the track One with 12 plays, and the unplayed favorite "Two & Three".
var libraryFilesByFormat = map[string]string{
	"iTunes library": `<?xml version="1.0"?><!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "x.dtd"><plist version="1.0"><dict>
		<key>Tracks</key><dict>
		<key>1</key><dict><key>Name</key><string>Talk</string><key>Play Count</key><integer>3</integer><key>Podcast</key><true/></dict>
		<key>2</key><dict><key>Name</key><string>One</string><key>Artist</key><string>Vela</string><key>Play Count</key><integer>12</integer>
			<key>Play Date UTC</key><date>2024-03-14T10:00:00Z</date><key>Rating</key><integer>100</integer><key>Rating Computed</key><true/></dict>
		<key>3</key><dict><key>Name</key><string>Two &#38; Three</string><key>Album Artist</key><string>Orr</string><key>Favorited</key><true/></dict>
		<key>4</key><dict><key>Name</key><string>Unplayed</string><key>Loved</key><false/></dict>
		</dict><key>Playlists</key><array><dict><key>Name</key><string>All</string><key>Playlist Items</key><array>
		<dict><key>Track ID</key><integer>2</integer></dict></array></dict></array></dict></plist>`,
	"iTunes playlist": joinLines("Name\tArtist\tGenre\tTime\tPlays\tLast Played\tMy Rating", "Talk\t\tPodcast\t900\t3\t\t",
		"One\tVela\t\t200\t12\t14/03/2024 10:00\t", "Two & Three\tOrr\t\t200\t\t\t80", "Unplayed\t\t\t200\t\t\t"),
	"Rhythmbox library": `<?xml version="1.0" standalone="yes"?><rhythmdb version="2.0">
		<entry type="podcast-post"><title>Talk</title><play-count>3</play-count></entry>
		<entry type="song"><title>One</title><artist>Vela</artist><rating>3</rating><play-count>12</play-count><last-played>1710410400</last-played></entry>
		<entry type="song"><title>Two &amp; Three</title><artist>Orr</artist><rating>4.5</rating><last-played>0</last-played></entry>
		<entry type="song"><title>Unplayed</title></entry></rhythmdb>`,
}

func assertTotals(t *testing.T, content, format string, expected ...string) (skippedRows countByReason) {
	t.Helper()
	result := mustRead(t, "library", content)
	var actual []string
	for _, total := range result.All {
		actual = append(actual, fmt.Sprintf("%s/%s %d %d %t", total.Artist, total.Title, total.PlayCount, total.At/1000, total.IsTotal))
	}
	report := result.Files[0]
	if !slices.Equal(actual, expected) || len(result.Plays) != 0 || report.Format != format || !strings.Contains(report.Note, "liked: 1") {
		t.Errorf("%s: totals %q and %d plays, expected %q and none; report = %+v", format, actual, len(result.Plays), expected, report)
	}
	return report.SkippedRows
}

func TestLibrariesYieldTotals(t *testing.T) {
	for format, content := range libraryFilesByFormat {
		skippedRows := assertTotals(t, content, format, "Vela/One 12 1710410400 true", "Orr/Two & Three 0 0 true")
		if skippedRows[formats.NotMusic] != 1 || skippedRows[formats.NeverPlayed] != 1 {
			t.Errorf("%s: skipped rows = %v", format, skippedRows)
		}
	}
}

func TestSpotifyLibraryYieldsLikedSongs(t *testing.T) {
	assertTotals(t, `{"tracks": [{"artist": "Vela", "album": "Salt", "track": "One", "uri": "spotify:track:1"}],
		"albums": [{"artist": "Orr", "album": "Neap", "uri": "spotify:album:2"}],
		"bannedTracks": [{"artist": "Orr", "album": "Neap", "track": "Banned", "uri": "spotify:track:3"}]}`, "Spotify library", "Vela/One 0 0 true")
}
