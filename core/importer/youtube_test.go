package importer_test

import (
	"fmt"
	"testing"

	"github.com/ebb/ebb/core/formats"
)

func buildYouTubeRecord(timeOfDay, title, channel string) string {
	return fmt.Sprintf(`{"header": "YouTube\u00a0Music", "title": %q, "titleUrl": "https://music.youtube.com/watch?v\u003dx",
		"subtitles": [{"name": %q, "url": "u"}], "time": "2024-03-14T%sZ", "products": ["YouTube"]}`, title, channel, timeOfDay)
}

var youTubeCase = importCase{
	files: []string{"Wiedergabeverlauf.json", joinJSONArray(
		`{"header": "YouTube", "title": "Watched An advert", "details": [{"name": "From Google Ads"}], "time": "2024-03-14T12:00:00Z"}`,
		`{"header": "YouTube", "title": "Watched A talk", "subtitles": [{"name": "Talks"}], "time": "2024-03-14T11:30:00Z"}`,
		`{"header": "YouTube Music", "title": "Searched for vela", "titleUrl": "https://www.youtube.com/results?q=vela", "time": "2024-03-14T11:10:00Z"}`,
		`{"header": "YouTube Music", "title": "Watched https://music.youtube.com/watch?v=y", "time": "2024-03-14T11:00:00Z"}`,
		`{"header": "YouTube Music", "title": "Watched Buy now", "subtitles": [{"name": "A shop"}], "details": [{"name": "From Google Ads"}],
			"time": "2024-03-14T10:11:00Z"}`,
		buildYouTubeRecord("10:10:00", "Liked Four", "Release - Topic"),
		buildYouTubeRecord("10:09:00", "Watched Four", "Release - Topic"), buildYouTubeRecord("10:06:00", "Watched Orr - Three", "Uploads"),
		buildYouTubeRecord("10:00:00.5", "Watched Two - Live", "Vela - Topic"), buildYouTubeRecord("10:00:00.5", "Watched Watched Pot", "Vela - Topic"),
	)},
	format:      "YouTube Music",
	expected:    []string{"10:00:00 Vela/Watched Pot", "10:00:00 Vela/Two - Live", "10:06:00 Orr/Three", "10:09:00 /Four"},
	skippedRows: countByReason{formats.NotMusic: 3, formats.NotPlay: 2, formats.NoTitle: 1},
}

func TestYouTube(t *testing.T) { youTubeCase.run(t) }

func TestYouTubeInAnyLanguage(t *testing.T) {
	for _, test := range []struct {
		pattern         string
		titleCount      int
		hasRemovedVideo bool
	}{
		{"%s angesehen", 1, false}, {"Vous avez regardé %s", 1, false}, {"%s を視聴しました", 1, false},
		{"Tittade på %s", 3, false}, {"%s megtekintve", 3, false}, {"观看了%s", 3, false}, {"%s을(를) 시청했습니다.", 3, false},
		{"Je hebt naar %s gekeken", 30, false}, {"Je hebt naar %s gekeken", 1, true}, {"Просмотрено видео \"%s\"", 30, false},
	} {
		var rows []string
		testCase := importCase{}
		for i := range test.titleCount {
			title := fmt.Sprintf("T%c%d", 'a'+i%26, i)
			rows = append(rows, buildYouTubeRecord(fmt.Sprintf("10:%02d:00", i), fmt.Sprintf(test.pattern, title), "Vela - Topic"))
			testCase.expected = append(testCase.expected, fmt.Sprintf("10:%02d:00 Vela/%s", i, title))
		}
		if test.hasRemovedVideo {
			rows = append(rows, buildYouTubeRecord("11:00:00", fmt.Sprintf(test.pattern, "https://www.youtube.com/watch?v=y"), ""))
			testCase.skippedRows = countByReason{formats.NoTitle: 1}
		}
		testCase.files = []string{"a.json", joinJSONArray(rows...)}
		t.Run(test.pattern, testCase.run)
	}
}
