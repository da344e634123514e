package importer_test

import (
	"fmt"
	"testing"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/internal/archivetest"
)

func buildLastfmRecord(offsetSeconds int, title string) string {
	return fmt.Sprintf(`{"artist": {"mbid": "", "#text": "Vela"}, "image": [{"#text": "s"}, {"#text": "m"}], "album": {"#text": ""},
		"name": %q, "date": {"uts": "%d", "#text": "local"}}`, title, baseUnixSeconds+offsetSeconds)
}

func buildListenBrainzRecord(offsetSeconds int, artist, title, info string) string {
	return fmt.Sprintf(`{"listened_at": %d, "track_metadata": {"artist_name": %q, "track_name": %q, "additional_info": {%s}}}`,
		baseUnixSeconds+offsetSeconds, artist, title, info)
}

const nowPlaying = `{"artist": {"#text": "Vela"}, "name": "Now", "@attr": {"nowplaying": "true"}}`

var twoPlays = []string{"10:00:00 Vela/One", "10:03:00 Vela/Two"}

var scrobblerCases = []importCase{{
	name: "lastfm-to-csv is ordered newest first, also within a minute",
	files: []string{"me.csv", joinLines(
		"Vela,,Now,", "Vela,Salt,Three,14 Mar 2024 10:03", "Vela,,Now,", "Vela,,Two,14 Mar 2024 10:00", "Vela,,One,14 Mar 2024 10:00",
		"Vela,,Undated,01 Jan 1970 00:00",
	)},
	format:      "Last.fm (lastfm-to-csv)",
	expected:    []string{"10:00:00 Vela/One", "10:00:00 Vela/Two", "10:03:00 Vela/Three"},
	skippedRows: countByReason{formats.NoTime: 1, formats.Placeholder: 1},
}, {
	name:     "lastfm-to-csv within a single minute",
	files:    []string{"me.csv", joinLines("[unknown],,Two,14 Mar 2024 10:00", "Vela,,One,14 Mar 2024 10:00")},
	expected: []string{"10:00:00 Vela/One", "10:00:00 [unknown]/Two"},
}, {
	name: "lastfm-to-csv saved by a spreadsheet",
	files: []string{"me.csv", joinLines(
		"\ufeffArtist,Album,Song,Date", "Vela,,Two,3/14/2024 10:00", "Vela,,One,3/14/2024 10:00", "Vela,,Old,2/5/2024 3:48", "Vela,,Undated,1/1/1970 0:00",
	)},
	expected:    []string{"2024-02-05 03:48:00 Vela/Old", "10:00:00 Vela/One", "10:00:00 Vela/Two"},
	skippedRows: countByReason{formats.Placeholder: 1},
}, {
	name: "ghan.nl CSV, whose placeholders are not spreadsheet dates",
	files: []string{"a.csv", joinLines(
		"uts,utc_time,artist,artist_mbid,album,album_mbid,track,track_mbid",
		`"1710410580","14 Mar 2024, 10:03","Vela","","","","Two",""`, `"1710410400","14 Mar 2024, 10:00","Vela","","","","One",""`,
		`"45000","01 Jan 1970, 12:30","Vela","","","","Undated",""`,
	)},
	format: "Last.fm (ghan.nl)", expected: twoPlays, skippedRows: countByReason{formats.Placeholder: 1},
}, {
	name: "ghan.nl JSON, with pages that overlap and a last page of one track",
	files: []string{"a.json", joinJSONArray(
		`{"@attr": {"page": "1"}, "track": `+joinJSONArray(nowPlaying, buildLastfmRecord(360, "Three"), buildLastfmRecord(180, "Two"))+`}`,
		`{"track": `+joinJSONArray(buildLastfmRecord(180, "Two"))+`, "@attr": {"page": "2"}}`,
		`{"track": `+buildLastfmRecord(0, "One")+`, "@attr": {"page": "3"}}`,
	)},
	format:      "Last.fm API pages",
	expected:    []string{"10:00:00 Vela/One", "10:03:00 Vela/Two", "10:06:00 Vela/Three"},
	skippedRows: countByReason{formats.NotPlay: 1, formats.Duplicate: 1},
}, {
	name: "API pages: extended, and a single track",
	files: []string{
		"1.json", `{"recenttracks": {"track": [{"artist": {"name": "Vela"}, "name": "Two", "date": {"uts": "1710410580"}}]}}`,
		"2.json", `{"recenttracks": {"track": ` + buildLastfmRecord(0, "One") + `, "@attr": {"total": "2"}}}`,
	},
	format: "Last.fm API pages", expected: twoPlays,
}, {
	name: "an API page in XML",
	files: []string{"1.xml", `<?xml version="1.0" encoding="UTF-8"?><lfm status="ok"><recenttracks user="me">
		<track nowplaying="true"><artist>Vela</artist><name>Now</name></track>
		<track><artist mbid="">Vela &amp; Co</artist><name>Tw&#246;</name><album mbid=""/><date uts="1710410580">local</date></track>
		<track><artist><name>Vela</name></artist><name>One</name><date uts='1710410400'>local</date></track></recenttracks></lfm>`},
	format: "Last.fm API pages", expected: []string{"10:00:00 Vela/One", "10:03:00 Vela & Co/Twö"}, skippedRows: countByReason{formats.NotPlay: 1},
}, {
	name: "lastfmstats JSON without album ids",
	files: []string{"a.json", `{"username": "me", "scrobbles": [{"artist": "Vela", "track": "Undated", "date": 1000},
		{"track": "One", "artist": "Vela", "album": "", "date": 1710410400000}, {"track": "Two", "artist": "Vela", "date": 1710410580000}]}`},
	format: "Last.fm (lastfmstats)", expected: twoPlays, skippedRows: countByReason{formats.Placeholder: 1},
}, {
	name:   "lastfmstats CSV",
	files:  []string{"a.csv", "\ufeffArtist;Album;AlbumId;Track;Date#me\r\nVela;A, B, C, D, E;;One;1710410400000\r\n\"Vela\";\"\";\"\";\"Two\";\"1710410580000\""},
	format: "Last.fm (lastfmstats)", expected: twoPlays,
}, {
	name:   "Last.fm's old TSV",
	files:  []string{"a.tsv", joinLines("ISO time\tunixtime\ttrack name\tartist name", "x\t1710410400\t\"One\"\tVela", "x\t1710410580\tTwo\tVela")},
	format: "Last.fm archive", expected: twoPlays,
}, {
	name: "ListenBrainz",
	files: []string{"a.zip", archivetest.Zip(
		"user.json", `{"user_id": 1, "username": "me"}`,
		"feedback.jsonl", `{"recording_msid": "x", "score": 1, "created": 1710410400}`,
		"listens/2024/3.jsonl", joinLines(
			`{"inserted_at": 1720000000.5, "listened_at": 1710410400.000000, "track_metadata": {"track_name": "One", "artist_name": "Vela",
				"mbid_mapping": {"recording_name": "Other"}, "additional_info": {"duration_ms": 9000, "tags": ["a"], "duration_played": "?"}}}`,
			`{"listened_at": 1710410500, "track_metadata": {"track_name": "Cut sho`,
			`{"listened_at": 1710410580, "track_metadata": {"track_name": "Two", "artist_name": "Vela", "mbid_mapping": null, "additional_info": {"duration_played": 95}}}`,
		),
	)},
	format: "ListenBrainz", expected: []string{"10:00:00 Vela/One", "10:03:00 Vela/Two 95000"}, skippedRows: countByReason{formats.Broken: 1},
}, {
	name: "ListenBrainz as one list, and as an API response",
	files: []string{
		"me_lb.json", `[{"listened_at": 1710410400, "track_metadata": {"track_name": "One", "artist_name": "Vela"}}]`,
		"api.json", `{"payload": {"count": 1, "listens": [{"listened_at": 1710410580, "track_metadata": {"track_name": "Two", "artist_name": "Vela"}}]}}`,
	},
	format: "ListenBrainz", expected: twoPlays,
}, {
	name: "ListenBrainz keeps the end time of listens imported from Spotify",
	files: []string{"3.jsonl", joinLines(
		buildListenBrainzRecord(180, "Vela", "One", `"ms_played": 180000, "music_service": "spotify.com", "submission_client": "ListenBrainz Archive Importer"`),
		buildListenBrainzRecord(180, "Vela", "Two", `"duration_played": 95, "music_service": "spotify.com", "submission_client": "A player"`),
	)},
	expected: []string{"10:00:00 Vela/One 180000", "10:03:00 Vela/Two 95000"},
}, {
	name: ".scrobbler.log is not CSV",
	files: []string{".scrobbler.log", joinLines(
		"#AUDIOSCROBBLER/1.1", "#TZ/UNKNOWN", "#CLIENT/Rockbox", "#ARTIST\t#ALBUM\t#TITLE\t#TRACKNUM\t#LENGTH\t#RATING\t#TIMESTAMP",
		"#9\t\t\"Heroes\"\t1\t200\tL\t1710410400", "\ufeffVela\t\t\"Open\t2\t200\tS\t1710410580\t", "Vela\t\t12\"\t3\t20\tL\t1710410600\t",
		"Vela\t\tNo clock\t4\t200\tL\t0\t", "<UNTAGGED>\t\ta.mp3\t\t200\tL\t1710410700\t", "Vela\t\tCut",
	)},
	format:      ".scrobbler.log",
	expected:    []string{`10:00:00 #9/"Heroes"`, `10:03:00 Vela/"Open skip`, `10:03:20 Vela/12"`},
	skippedRows: countByReason{formats.Placeholder: 1, formats.NoTitle: 1, formats.NoTime: 1},
}, {
	name: "Maloja",
	files: []string{"a.json", `{"maloja": {"export_time": 1720000000}, "scrobbles": [
		{"time": 1710410400, "track": {"artists": ["Vela"], "title": "One", "album": null, "length": 200}, "duration": null},
		{"time": 1710410580, "track": {"artists": ["Vela", "Orr"], "title": "Two", "album": {"artists": ["X"], "albumtitle": "Salt"}}, "duration": 95}]}`},
	format: "Maloja", expected: []string{"10:00:00 Vela/One", "10:03:00 Vela, Orr/Two 95000"},
}, {
	name: "Pano Scrobbler",
	files: []string{
		"a.jsonl", joinLines(`{"timeHuman": "local", "timeMs": 1710410400000, "artist": "Vela", "track": "One", "durationMs": 9000, "event": "scrobble"}`,
			`{"timeMs": 1710410401000, "artist": "Vela", "track": "One", "event": "love"}`, `{"timeMs": 17104`),
		"a.csv", joinLines("timeHuman,timeMs,artist,track,album,albumArtist,durationMs,mediaPlayerPackage,mediaPlayerName,mediaPlayerVersion,event",
			`"March 14, 2024",1710410580000,Vela,Two,,,null,app`, `"March 14, 2024",1710410590000,Vela,Two,,,null,app,App,1,unlove`),
	},
	format: "Pano Scrobbler", expected: twoPlays, skippedRows: countByReason{formats.NotPlay: 2, formats.Broken: 1},
}, {
	name: "Tidal's time is the start",
	files: []string{"streaming.csv", joinLines("artist_name,track_title,entry_date,stream_duration_ms,product_type,album_title",
		"Vela,One,2024-03-14T10:00:00.120Z,3000.0,TRACK,null", "Vela,Two,2024-03-14T10:00:03.500Z,181000.0,TRACK,null",
		"Vela,Three,14/03/2024 10:03,330.00000000000000,TRACK,null", "Vela,Clip,2024-03-14T10:09:00.000Z,1000.0,VIDEO,null")},
	format:      "Tidal",
	expected:    []string{"10:00:00 Vela/One 3000 skip", "10:00:03 Vela/Two 181000", "10:03:00 Vela/Three 330 skip"},
	skippedRows: countByReason{formats.NotMusic: 1},
}}

func TestScrobblers(t *testing.T) { runCases(t, scrobblerCases) }

func TestListenBrainzSplitsCreditOnlyByArtistNames(t *testing.T) {
	for names, expected := range map[string]string{`["Vela", "Orr"]`: "Vela", `["Vela, Orr"]`: "Vela, Orr", `["Ash", "Orr"]`: "Vela, Orr"} {
		play := mustRead(t, "3.jsonl", buildListenBrainzRecord(0, "Vela, Orr", "One", `"artist_names": `+names)).Play(0)
		if play.Artist != "Vela, Orr" || play.FirstArtist() != expected {
			t.Errorf("with %s, the first artist of %q is %q, expected %q", names, play.Artist, play.FirstArtist(), expected)
		}
	}
}
