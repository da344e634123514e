package importer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/internal/archivetest"
)

// buildTwoPlaysCase expects rows to be a play of One at 10:00 on 14 March 2024, and of Two at 18:05 on the next day.
func buildTwoPlaysCase(name string, rows ...string) importCase {
	return importCase{name: name, files: []string{"a.csv", joinLines(rows...)}, expected: []string{"10:00:00 /One", "2024-03-15 18:05:00 /Two"}}
}

var inferenceCases = []importCase{
	buildTwoPlaysCase("date played and time played", "Date Played,Time Played,Title", "14/03/2024,10:00,One", "15/03/2024,18:05,Two"),
	buildTwoPlaysCase("German date and time", "Datum;Uhrzeit;Titel", "14.03.2024;10:00;One", "15.03.2024;18:05;Two"),
	buildTwoPlaysCase("French date and time", "Heure d'écoute;Date;Titre", "10:00;14/03/2024;One", "18:05;15/03/2024;Two"),
	buildTwoPlaysCase("a date column with an unusual name", "Release Date,Stream Date,Time,Title", "1999-01-01,2024-03-14,10am,One", "1999-01-01,2024-03-15,6:05 PM,Two"),
	buildTwoPlaysCase("time played beside a full time", "Date Played,Time Played,Title", "2024-03-14 10:00,214,One", "2024-03-15 18:05,3:34,Two"),
	buildTwoPlaysCase("track numbers", "time,track,name", "2024-03-14 10:00,03,One", "2024-03-15 18:05,4/12,Two"),
	buildTwoPlaysCase("titles beside a name", "time,track,name", "2024-03-14 10:00,One,Ann", "2024-03-15 18:05,Two,Ann"),
	buildTwoPlaysCase("compact minutes", "time,title", "202403141000,One", "20240315180500,Two"),
	buildTwoPlaysCase("compact minutes after a Unix time", "time,title", "1710410400,One", "202403151805,Two"),
	buildTwoPlaysCase("two-digit year first", "time,title", "24-03-14 10:00,One", "24-03-15 18:05,Two"),
	buildTwoPlaysCase("two-digit year last", "time,title", "14-03-24 10:00,One", "15-03-24 18:05,Two"),
	buildTwoPlaysCase("two-digit year last, with slashes", "time,title", "14/03/24 10:00,One", "15/03/24 18:05,Two"),
	{
		name:     "compact hours",
		files:    []string{"a.csv", joinLines("time,title", "2024031410,One")},
		expected: []string{"10:00:00 /One"},
	}, {
		name:     "track numbers in records that gain a key",
		files:    []string{"a.jsonl", joinLines(`{"time": 1710410400, "track": 3, "name": "One"}`, `{"time": 1710410460, "track": 4, "name": "Two", "artist": "Vela"}`)},
		expected: []string{"10:00:00 /One", "10:01:00 Vela/Two"},
	}, {
		name:     "a track's length is not a time of day",
		files:    []string{"a.csv", joinLines("date,track time,title", "2024-03-14,3:34,One")},
		expected: []string{"00:00:00 /One"},
	}, {
		name:     "played times that a spreadsheet padded",
		files:    []string{"a.csv", joinLines("time,title,played_ms", "1710410400,One,03:34:00", "1710410700,Two,00:12:00")},
		expected: []string{"10:00:00 /One 214000", "10:05:00 /Two 12000 skip"},
	}, {
		name:     "played times in hours",
		files:    []string{"a.csv", joinLines("time,title,played_ms", "1710410400,One,01:00:00", "1710414000,Two,00:03:34")},
		expected: []string{"10:00:00 /One 3600000", "11:00:00 /Two 214000"},
	}, {
		name: "a workbook that counts days from 1904",
		files: []string{"a.xlsx", archivetest.Zip("xl/worksheets/sheet1.xml", buildWorksheet(buildInlineCells("time", "title"), `<c><v>43903.5</v></c><c><v>43903</v></c>`),
			"xl/workbook.xml", `<workbook><workbookPr date1904="1"></workbookPr></workbook>`)},
		expected: []string{"12:00:00 /43903"},
	}, {
		name:        "podcasts and audiobooks",
		files:       []string{"a.csv", joinLines("time,title,type", "1710410400,One,track", "1710410500,Talk,Podcast", "1710410600,Book,audio_book")},
		expected:    []string{"10:00:00 /One"},
		skippedRows: countByReason{formats.NotMusic: 2},
	},
}

func TestColumnInference(t *testing.T) { runCases(t, inferenceCases) }

func TestAmbiguousColumnsAddNote(t *testing.T) {
	for expected, content := range map[string]string{
		`"03:34:00" were read as minutes and seconds`: "time,title,played_ms\n1710410400,One,03:34:00\n",
		`"Time Played" was read as the time of day`:   "Date,Time Played,Title\n2024-03-14,3:34,One\n",
		"column 4 was not read":                       "time,artist,title,L\xe4nge\n1710410400,Vela,One,3\n",
	} {
		if report := mustRead(t, "a.csv", content).Files[0]; !strings.Contains(report.Note, expected) || report.Err != nil {
			t.Errorf("note = %q, err = %v, expected %q", report.Note, report.Err, expected)
		}
	}
}

func TestPlaceholderIDsAreDropped(t *testing.T) {
	for _, test := range []struct{ ids, expected []string }{
		{[]string{"17", "NULL", `\N`, "NA", "None", "nan"}, []string{"17", "", "", "", "", ""}},
		{[]string{"0", "0", "NULL", "0"}, []string{"", "", "", ""}},
		{[]string{"0", "1"}, []string{"0", "1"}},
		{[]string{"7"}, []string{"7"}},
	} {
		table := "time,title,track_id\n"
		for i, id := range test.ids {
			table += fmt.Sprintf("%d,Track %d,%s\n", baseUnixSeconds+i, i, id)
		}
		var actual []string
		for _, item := range mustRead(t, "a.csv", table).Tracks {
			actual = append(actual, item.ID.Text)
		}
		if !slices.Equal(actual, test.expected) {
			t.Errorf("IDs %q became %q, expected %q", test.ids, actual, test.expected)
		}
	}
}

func TestInferenceAppliesBeyondSample(t *testing.T) {
	var table strings.Builder
	table.WriteString("date,start hour,track,name,track_id\n")
	for i := range 3000 {
		fmt.Fprintf(&table, "2024-03-14,10:%02d:%02d,%d,Title %d,1\n", i/60, i%60, i%12, i)
	}
	result := mustRead(t, "a.csv", table.String())
	if actual, id := formatPlays(result)[2999], result.Play(2999).ID.Text; actual != "10:49:59 /Title 2999" || id != "" {
		t.Errorf("the last play is %q with the ID %q", actual, id)
	}
}
