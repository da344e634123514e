package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/internal/archivetest"
)

const appleHeader = "Event Type,Song Name,Album Name,Event Start Timestamp,Start Position In Milliseconds,Play Duration Milliseconds," +
	"End Reason Type,Container Artist Name"

func buildAppleRow(start, title, album string, positionMs, playedMs int, endReason string) string {
	return fmt.Sprintf("PLAY_END,%s,%s,2024-03-14T%s.250Z,%d,%d,%s,Curator", title, album, start, positionMs, playedMs, endReason)
}

const (
	endedNaturally = "NATURAL_END_OF_TRACK"
	endedByPause   = "PLAYBACK_MANUALLY_PAUSED"
)

var appleCases = []importCase{{
	name: "non-play events, in the older layout",
	files: []string{"a.csv", joinLines(
		"Artist Name,Content Name,Event Type,Media Type,Item Type,Event Start Timestamp,Event End Timestamp,Play Duration Milliseconds,UTC Offset In Seconds",
		"Vela,Two,,,,2024-03-14T10:03:00Z,,60000,3600",
		"Vela,One,PLAY_START,AUDIO,,2024-03-14T10:00:00Z,,,3600", "Vela,One,PLAY_END,AUDIO,,2024-03-14T10:00:00Z,,60000,3600",
		"Vela,One,LYRIC_DISPLAY,AUDIO,,2024-03-14T10:00:10Z,,9000,3600", "Vela,Clip,PLAY_END,VIDEO,,2024-03-14T11:00:00Z,,60000,3600",
		",Radio 1,PLAY_END,AUDIO,STREAM,2024-03-14T12:00:00Z,,60000,3600", "Vela,Odd,PLAY_END,AUDIO,,,2024-03-14T12:30:00Z,-4000,3600",
		"Vela,Three,PLAY_END,AUDIO,,,2024-03-14T13:01:00Z,60000,3600",
	)},
	format:      "Apple Music play activity",
	expected:    []string{"10:00:00 Vela/One 60000", "10:03:00 Vela/Two 60000", "13:00:00 Vela/Three 60000"},
	skippedRows: countByReason{formats.NotPlay: 2, formats.NotMusic: 2, formats.BadPlayedTime: 1},
}, {
	name: "a paused listen is one play, and a repeat is two",
	files: []string{
		"history.csv", joinLines("Track Name,Last Played Date", "Vela - One,1710410400000"),
		"a.csv", joinLines(appleHeader,
			buildAppleRow("10:20:00", "One", "", 40_000, 20_000, endedNaturally), buildAppleRow("10:00:00", "One", "", 0, 20_000, endedByPause),
			buildAppleRow("10:05:00", "One", "", 20_000, 20_000, "SCRUB_BEGIN"), buildAppleRow("10:05:00", "One", "", 20_000, 20_000, "SCRUB_BEGIN"),
			buildAppleRow("10:21:00", "One", "", 0, 50_000, endedByPause), buildAppleRow("10:25:00", "One", "", 0, 5000, "TRACK_SKIPPED_FORWARDS"),
		),
	},
	expected:    []string{"10:00:00 Vela/One 60000", "10:21:00 Vela/One 50000", "10:25:00 Vela/One 5000 skip"},
	skippedRows: countByReason{formats.Continuation: 2, formats.Duplicate: 1},
}, {
	name: "a seek adds no played time, and a pause at position 0 is not a skip",
	files: []string{"a.csv", joinLines(appleHeader,
		buildAppleRow("10:00:00", "One", "", 0, 40_000, "SCRUB_BEGIN"), buildAppleRow("09:58:10", "One", "", 40_000, 150_000, "SCRUB_END"),
		buildAppleRow("10:00:40", "One", "", 190_000, 10_000, "SCRUB_BEGIN"), buildAppleRow("10:00:50", "One", "", 200_000, -20_000, "SCRUB_END"),
		buildAppleRow("10:00:51", "One", "", 180_000, 30_000, endedNaturally),
		buildAppleRow("10:02:00", "Two", "", 0, 0, endedByPause), buildAppleRow("10:03:00", "Three", "", 0, 0, "TRACK_SKIPPED_FORWARDS"),
	)},
	expected:    []string{"10:00:00 /One 80000", "10:03:00 /Three 0 skip"},
	skippedRows: countByReason{formats.NotPlay: 3, formats.Continuation: 2},
}, {
	name: "artists come from metadata files at any archive depth",
	files: []string{"outer.zip", archivetest.Zip("Informations/Apple_Media_Services.zip", archivetest.Zip(
		"Apple Music Play Activity.csv", joinLines(appleHeader,
			buildAppleRow("10:00:00", "Tide - Live", "", 0, 60_000, endedNaturally), buildAppleRow("10:01:00", "Live", "", 0, 60_000, endedNaturally),
			buildAppleRow("10:02:00", "Dash", "", 0, 60_000, endedNaturally), buildAppleRow("10:03:00", "Intro", "", 0, 60_000, endedNaturally),
			buildAppleRow("10:04:00", "Home", "Salt", 0, 60_000, endedNaturally), buildAppleRow("10:05:00", "Home", "Other", 0, 60_000, endedNaturally),
		),
		"Apple Music - Play History Daily Tracks.csv", joinLines("Date Played,Hours,Track Description",
			`20240314,"9, 10",Vela - Tide - Live`, "20240314,10,Orr - Live", "20240314,10,Up - Down - Dash",
			"20230101,10,Orr - Intro", "20240314,10,Vela - Intro", "20240314,10,Vela - Home", "20240314,10,Orr - Home",
		),
		"Apple Music Library Tracks.json.zip", archivetest.Zip("t.json", `[{"Track Identifier": 1, "Title": "Home", "Artist": "Orr", "Album": "Salt"}]`),
	))},
	expected: []string{
		"10:00:00 Vela/Tide - Live 60000", "10:01:00 Orr/Live 60000", "10:02:00 Up - Down/Dash 60000", "10:03:00 Vela/Intro 60000",
		"10:04:00 Orr/Home 60000", "10:05:00 /Home 60000",
	},
}}

func TestApple(t *testing.T) { runCases(t, appleCases) }

func TestAppleReportsMissingArtists(t *testing.T) {
	note := mustRead(t, "a.csv", joinLines(appleHeader, buildAppleRow("10:00:00", "One", "", 0, 60_000, endedNaturally))).Files[0].Note
	if !strings.Contains(note, "1 of these plays have no artist") {
		t.Errorf("note = %q, expected a count of plays without an artist", note)
	}
}
