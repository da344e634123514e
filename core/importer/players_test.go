package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/internal/archivetest"
)

const recordingID = "5f0c1a2e-7b3d-4c8e-9a10-0123456789ab"

func buildJellyfinRow(start, itemType, name string) string {
	guid := strings.Repeat("a", 32)
	return strings.Join([]string{"2024-03-14 " + start, guid, guid, itemType, name, "DirectPlay", "Web", "Laptop", "200"}, "\t")
}

var playerCases = []importCase{{
	name: "Apple's daily tracks alone",
	files: []string{"a.csv", joinLines("Media type,Date Played,Hours,Play Duration Milliseconds,Play Count,Skip Count,Track Description",
		`AUDIO,20240314,"7, 19",600000,3,0,Vela - One - Live`, "AUDIO,20240314,8,4000,0,1,Orr - Two", "AUDIO,20240314,9,204000,1,1,Orr - Three",
		"VIDEO,20240314,10,60000,1,0,Orr - Clip", "AUDIO,20240314,11,0,0,0,Orr - Cued", "AUDIO,20240314,25,1000,1,0,Orr - Late",
		"AUDIO,20240314,12,1000,99999999,0,Orr - Corrupt",
	)},
	format: "Apple Music daily tracks",
	expected: []string{
		"07:00:00 Vela/One - Live 200000", "07:30:00 Vela/One - Live 200000", "08:00:00 Orr/Two 4000 skip",
		"09:00:00 Orr/Three", "09:30:00 Orr/Three skip", "19:00:00 Vela/One - Live 200000",
	},
	skippedRows: countByReason{formats.NotMusic: 1, formats.NotPlay: 1, formats.BadTime: 1, formats.BadPlayCount: 1},
}, {
	name: "Amazon Music",
	files: []string{"a.zip", archivetest.Zip(
		"library.csv", joinLines("asin,artistAsin,artistName", "B1,A1,Vela feat. Orr", "B2,A1,Vela", "B3,,Orr"),
		"listening.csv", joinLines("timestamp,asin,title,artistAsin,consumptionDurationMs",
			"2024-03-14T10:00:00Z,B9,One,A1,200000", "2024-03-14T10:04:00Z,B8,Two,A2,3000", "2024-03-14T10:05:00Z,B7,Three,,60000"),
	)},
	format:   "Amazon Music",
	expected: []string{"10:00:00 Vela/One 200000", "10:04:00 /Two 3000 skip", "10:05:00 /Three 60000"},
}, {
	name: "Jellyfin",
	files: []string{"a.tsv", joinLines(
		buildJellyfinRow("09:00:00.5", "Movie", "A Film"), buildJellyfinRow("10:00:00.1234567", "Audio", `Vela - "One" (Live) (Salt (Deluxe))`),
		buildJellyfinRow("10:04:00", "Audio", "Not Known - Two (Not Known)"), buildJellyfinRow("11:00:00", "AudioBook", "A Book"),
	)},
	format:      "Jellyfin Playback Reporting",
	expected:    []string{`10:00:00 Vela/"One" (Live) 200000`, "10:04:00 /Two 200000"},
	skippedRows: countByReason{formats.NotMusic: 2},
}, {
	name: "Koito",
	files: []string{"a.json", `{"version": "1", "listens": [{"listened_at": "2024-03-14T10:00:00Z",
		"track": {"aliases": [{"alias": "Uno", "is_primary": false}, {"alias": "One", "is_primary": true}]}, "album": null,
		"artists": [{"aliases": [{"alias": "Vela", "is_primary": true}, {"alias": "V", "is_primary": false}]}, {"aliases": [{"alias": "Orr", "is_primary": true}]}]}]}`},
	format:   "Koito",
	expected: []string{"10:00:00 Vela, Orr/One"},
}, {
	name:        "lastexport",
	files:       []string{"a.txt", joinLines("n/a\tThree\tOrr 2\tNeap\t\t\t", "1710410700\t\"Two\"\tOrr\t\t\t\t", "1710410400\tOne\tVela\tSalt\t"+recordingID+"\t\t")},
	format:      "Last.fm (lastexport)",
	expected:    []string{"10:00:00 Vela/One", `10:05:00 Orr/"Two"`},
	skippedRows: countByReason{formats.Unrecognized: 1},
}, {
	name:        "a file that Rockbox could not read",
	files:       []string{"a.log", joinLines("\t\t02 Two.mp3\t-1\t180\tL\t1710410700\t", "Vela\t\tOne\t-1\t180\tL\t1710410400\t")},
	expected:    []string{"10:00:00 Vela/One"},
	skippedRows: countByReason{formats.NoTitle: 1},
}, {
	name: "Rockbox's playback log",
	files: []string{"playback.log", joinLines("# Started Ver. 4.0",
		"1710410460:60000:60000:/Music/Vela/Salt/01 One, Again.mp3", "1710410464:4000:90000:/<microSD1>/Orr/Neap/CD 2/2-03 - Two - Live.flac",
		"# Started Ver. 4.0", "1710410760:60000:60000:/Music/Vela - Three.ogg", "1710410820:60000:60000:/Orr - Neap/7 Seas.mp3",
		"1710410880:60000:60000:/Music/Various Artists/Hits/4. Tern - Four.mp3", "1710411000:60000:60000:/Podcasts/Talk/1.mp3",
	)},
	format: "Rockbox playback.log",
	expected: []string{
		"10:00:00 Vela/One, Again 60000", "10:01:00 Orr/Two - Live 4000 skip", "10:05:00 Vela/Three 60000", "10:06:00 Orr/7 Seas 60000", "10:07:00 Tern/Four 60000",
	},
	skippedRows: countByReason{formats.NotPlay: 1, formats.NotMusic: 1},
}, {
	name: "YouTube's labels and compilations",
	files: []string{"a.json", joinJSONArray(
		buildYouTubeRecord("10:04:00", "Watched Four", "Various Artists - Topic"),
		buildYouTubeRecord("10:03:00", "Watched Vela - Video", "Uploads"),
		buildYouTubeRecord("10:02:00", "Watched Vela – Two | Official Audio", "Uploads"),
		buildYouTubeRecord("10:01:00", "Watched Vela - One (Live) [Official Music Video] (HD)", "VelaVEVO"),
	)},
	expected: []string{"10:01:00 Vela/One (Live)", "10:02:00 Vela/Two", "10:03:00 Vela/Video", "10:04:00 /Four"},
}, {
	name: "scrobbled podcasts",
	files: []string{
		"a.csv", joinLines("timeMs,artist,track,mediaPlayerPackage", "1710410400000,Show,Talk,de.danoeh.antennapod", "1710410500000,Vela,One,player"),
		"b.jsonl", `{"listened_at": 1710410600, "track_metadata": {"track_name": "Talk", "additional_info": {"spotify_id": "https://open.spotify.com/episode/1"}}}`,
	},
	expected:    []string{"10:01:40 Vela/One"},
	skippedRows: countByReason{formats.NotMusic: 2},
}}

func TestPlayers(t *testing.T) { runCases(t, playerCases) }

func TestRecordingIDs(t *testing.T) {
	buildListen := func(mappedTitle string) string {
		return fmt.Sprintf(`{"listened_at": 1710410400, "track_metadata": {"track_name": "One", "mbid_mapping": {"recording_name": %q, "recording_mbid": %q}}}`,
			mappedTitle, recordingID)
	}
	for content, expected := range map[string]string{
		"uts,artist,track,track_mbid\n1710410400,Vela,One," + strings.ToUpper(recordingID): recordingID,
		"time,title,mbid\n1710410400,One," + strings.Repeat("x", len(recordingID)):         "",
		"Vela\tSalt\tOne\t1\t180\tL\t1710410400\t" + recordingID:                           recordingID,
		buildListen("ONE"):        recordingID,
		buildListen("One (Live)"): "",
	} {
		if actual := mustRead(t, "a", content).Tracks[0].MBID; actual != expected {
			t.Errorf("%q has the MBID %q, expected %q", content, actual, expected)
		}
	}
}
