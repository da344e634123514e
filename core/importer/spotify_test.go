package importer_test

import (
	"fmt"
	"testing"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/internal/archivetest"
)

func buildSpotifyRecord(end string, playedMs int, title, extraFields string) string {
	return fmt.Sprintf(`{"ts": "2024-03-14T%sZ", "ip_addr": "192.0.2.1", "ms_played": %d, "master_metadata_track_name": %q,
		"master_metadata_album_artist_name": "Vela", "skipped": null%s}`, end, playedMs, title, extraFields)
}

func buildSpotifyAccountRecord(end string, playedMs int, title string) string {
	return fmt.Sprintf(`{"endTime": "2024-03-14 %s", "artistName": "Vela", "trackName": %q, "msPlayed": %d}`, end, title, playedMs)
}

var spotifyCases = []importCase{{
	name: "the time is the end, and rows may be shuffled",
	files: []string{"renamed.txt", joinJSONArray(
		buildSpotifyRecord("10:06:00", 170_000, "Two", `, "reason_end": "fwdbtn"`),
		buildSpotifyRecord("10:03:00", 180_000, "One", `, "reason_end": null`),
		buildSpotifyRecord("10:06:05", 4000, "Three", `, "reason_end": "fwdbtn"`),
		buildSpotifyRecord("10:06:25", 20_000, "Interlude", `, "reason_start": "trackdone", "reason_end": "trackdone"`),
	)},
	format:   "Spotify extended streaming history",
	expected: []string{"10:00:00 Vela/One 180000", "10:03:10 Vela/Two 170000", "10:06:01 Vela/Three 4000 skip", "10:06:05 Vela/Interlude 20000"},
}, {
	name: "offline plays start at offline_timestamp, in either unit",
	files: []string{"a.json", joinJSONArray(
		buildSpotifyRecord("18:00:00", 60_000, "Two", `, "offline": true, "offline_timestamp": 1710410460500`),
		buildSpotifyRecord("18:00:00", 60_000, "One", `, "offline": true, "offline_timestamp": 1710410400`),
		buildSpotifyRecord("18:01:00", 60_000, "Zero stamp", `, "offline": true, "offline_timestamp": 0`),
		buildSpotifyRecord("18:02:00", 60_000, "Online", `, "offline": false, "offline_timestamp": 1710410000`),
	)},
	expected: []string{"10:00:00 Vela/One 60000", "10:01:00 Vela/Two 60000", "18:00:00 Vela/Zero stamp 60000", "18:01:00 Vela/Online 60000"},
}, {
	name:     "an end time truncated to seconds does not move a play before the preceding skip",
	files:    []string{"a.json", joinJSONArray(buildSpotifyRecord("10:00:00", 0, "One", ""), buildSpotifyRecord("10:03:00", 180_400, "Two", ""))},
	expected: []string{"10:00:00 Vela/One 0 skip", "10:00:00 Vela/Two 180400"},
}, {
	name: "a full export with rows that are not listens",
	files: []string{"my_spotify_data.zip", archivetest.Zip(
		"S/ReadMe.pdf", "%PDF-1.4",
		"__MACOSX/S/._Streaming_History_Audio_2024_9.json", "\x00\x05\x16\x07",
		"S/Streaming_History_Video_2024.json", joinJSONArray(buildSpotifyRecord("09:00:00", 60_000, "A video", "")),
		"S/Streaming_History_Audio_2024_10.json", joinJSONArray(buildSpotifyRecord("10:01:00", 0, "Two", ""), buildSpotifyRecord("10:05:00", 60_000, "Two", "")),
		"S/Streaming_History_Audio_2024_9.json", joinJSONArray(
			buildSpotifyRecord("10:00:00", 60_000, "One", ""), buildSpotifyRecord("10:00:00", 60_000, "One", ""), buildSpotifyRecord("10:01:00", 0, "Tied", ""),
			buildSpotifyRecord("10:00:30", 60_000, "Secret", `, "incognito_mode": true`),
			buildSpotifyRecord("10:00:40", 60_000, "", `, "episode_name": "Talk"`), buildSpotifyRecord("10:00:50", 60_000, "", ""),
		),
	)},
	expected:    []string{"09:59:00 Vela/One 60000", "10:01:00 Vela/Tied 0 skip", "10:01:00 Vela/Two 0 skip", "10:04:00 Vela/Two 60000"},
	skippedRows: countByReason{formats.NotMusic: 2, formats.Duplicate: 1, formats.PrivateSession: 1, formats.NoTitle: 1},
}, {
	name: "account rows keep their order where subtracting would reverse it",
	files: []string{
		"StreamingHistory1.json", joinJSONArray(buildSpotifyAccountRecord("10:01", 50_000, "Three"), buildSpotifyAccountRecord("10:02", 110_000, "Four"), buildSpotifyAccountRecord("10:09", 60_000, "Five")),
		"StreamingHistory0.json", joinJSONArray(buildSpotifyAccountRecord("10:00", 120_000, "One"), buildSpotifyAccountRecord("10:01", 2000, "Two")),
	},
	format: "Spotify account data",
	expected: []string{
		"09:58:00 Vela/One 120000", "10:00:58 Vela/Two 2000 skip", "10:00:58 Vela/Three 50000", "10:00:58 Vela/Four 110000", "10:08:00 Vela/Five 60000",
	},
}, {
	name: "account data among the account's other files",
	files: []string{"a.zip", archivetest.Zip(
		"Follows.json", `[{"name": "A playlist", "date": "2024-03-01"}]`,
		"Payments.json", `{}`,
		"StreamingHistory_podcast_0.json", `[{"endTime": "2024-03-14 09:00", "podcastName": "Talk", "episodeName": "1", "msPlayed": 5}]`,
		"StreamingHistory_music_0.json", joinJSONArray(
			`{"endTime": "2024-03-14 10:00", "artistName": "Unknown Artist", "trackName": "Unknown Track", "msPlayed": 0}`,
			`{"endTime": "2024-03-14 10:01", "artistName": "Unknown Coast", "trackName": "Unknown Track", "msPlayed": 60000}`,
		),
	)},
	expected:    []string{"10:00:00 Unknown Coast/Unknown Track 60000"},
	skippedRows: countByReason{formats.NotMusic: 1, formats.NoTitle: 1},
}, {
	name: "a play that is resumed twice is one listen, and its repeat is another",
	files: []string{"a.json", joinJSONArray(
		buildSpotifyRecord("10:00:08", 8000, "One", `, "reason_end": "logout"`),
		buildSpotifyRecord("11:00:00", 20_000, "One", `, "reason_start": "appload", "reason_end": "unexpected-exit-while-paused"`),
		buildSpotifyRecord("12:00:00", 10_000, "One", `, "reason_start": "appload", "reason_end": "fwdbtn"`),
		buildSpotifyRecord("12:01:00", 60_000, "One", `, "reason_start": "appload", "reason_end": "logout"`),
		buildSpotifyRecord("12:02:00", 60_000, "Two", `, "reason_start": "appload"`),
		buildSpotifyRecord("12:02:01", 0, "Failed", `, "reason_end": "trackerror"`),
	)},
	expected:    []string{"10:00:00 Vela/One 38000", "12:00:00 Vela/One 60000", "12:01:00 Vela/Two 60000"},
	skippedRows: countByReason{formats.Continuation: 2, formats.NotPlay: 1},
}, {
	name:     "a paused play starts at offline_timestamp",
	files:    []string{"a.json", joinJSONArray(buildSpotifyRecord("10:21:00", 60_000, "One", `, "offline": false, "offline_timestamp": 1710410400`))},
	expected: []string{"10:00:00 Vela/One 60000"},
}, {
	name:     "renamed columns",
	files:    []string{"a.csv", joinLines("ts,ms_played,track_name,artist_name", "2024-03-14 10:01:00,60000,One,Vela")},
	expected: []string{"10:00:00 Vela/One 60000"},
}, {
	name: "converted to CSV",
	files: []string{"a.csv", joinLines(
		"ts,ms_played,master_metadata_track_name,master_metadata_album_artist_name,incognito_mode",
		"2024-03-14T10:01:00Z,60000,One,Vela,FALSE", "2024-03-14T10:02:00Z,60000,Two,Vela,TRUE",
	)},
	expected:    []string{"10:00:00 Vela/One 60000"},
	skippedRows: countByReason{formats.PrivateSession: 1},
}}

func TestSpotify(t *testing.T) { runCases(t, spotifyCases) }

func TestPlaysRecordSourcePrecisionAndURL(t *testing.T) {
	result := mustRead(t,
		"a.json", joinJSONArray(buildSpotifyRecord("10:01:00", 60_000, "One", `, "spotify_track_uri": "spotify:track:4uLU"`)),
		"b.json", joinJSONArray(buildYouTubeRecord("10:05:00.250", "Watched Two", "Vela - Topic")),
		"c.csv", "Vela,,One,14 Mar 2024 10:10\n",
	)
	for i, expected := range []string{"spotify 1000 https://open.spotify.com/track/4uLU", "youtube 1 https://music.youtube.com/watch?v=x", "lastfm 60000 "} {
		play := result.Plays[i]
		if actual := fmt.Sprint(result.Files[play.File].Source, " ", play.PrecisionMs, " ", result.Play(i).URL); actual != expected {
			t.Errorf("play = %q, expected %q", actual, expected)
		}
	}
}
