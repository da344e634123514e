package importer_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/importer"
	"github.com/ebb/ebb/core/sheet"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/archive"
	"github.com/ebb/ebb/internal/archivetest"
	"github.com/ebb/ebb/internal/playlog"
	"github.com/ebb/ebb/internal/tabular"
)

const (
	takeoutPage       = `<html><head><title>Verlauf</title><style>.mdl-grid{}</style></head></html>`
	ambiguousDatesCSV = "time,title\n03/03/2024 10:00,One\n01/02/2024 10:00,Two\n"
)

func TestUnusableFilesReportCause(t *testing.T) {
	zipped := archivetest.Zip("a.csv", canonicalCSV)
	for expected, content := range map[string]string{
		"is empty":                      "",
		"it is a tar archive":           archivetest.Gzip(archivetest.Tar("a.csv", canonicalCSV)),
		"it is a PDF":                   "%PDF-1.7",
		"is not a table":                "\x89PNG\r\n\x1a\n\x00\x00\x00\x0d\x00\x00",
		"set History to JSON":           takeoutPage,
		"Multiple formats":              archivetest.Zip("index.html", "<html>", "T/watch.html", takeoutPage, "T/videos.csv", canonicalCSV),
		"contains no listening history": archivetest.Zip("a.pdf", "%PDF-1.7", "b.json", `{"a": 1}`),
		"corrupt or truncated":          zipped[:len(zipped)-10],
		"checksum":                      strings.Replace(zipped, zipped[len(zipped)-22-51+16:][:4], "oops", 2),
		`title, note" has no column called time;`:                     "moment,artist,title,note\n1,Vela,One,14 Mar 2024 10:00\n",
		"starts with the row":                                         "Name\tArtist\tTime\tLast Played\nOne\tVela\t215\t2024-03-14\n",
		"has a header but no rows":                                    "time,title\n",
		"Play Activity.csv":                                           "Track Name,Last Played Date\nVela - One,1710410400000\n",
		`day and month is ambiguous, as in "01/02/2`:                  ambiguousDatesCSV,
		"day first and others the month":                              "time,title\n13/01/2024,One\n01/13/2024,Two\n",
		"the JSON is malformed":                                       `[{"time": 1710410400 "title": "One"}]`,
		"longer than the limit":                                       strings.Repeat("x", 2<<20),
		"nested more than":                                            strings.Repeat("[", 5000),
		`together with "listening.csv"`:                               "asin,artistAsin,artistName\nB1,A1,Vela\n",
		"column 2 cannot be read: the header is not UTF-8":            "Zeit;K\xfcnstler;Titel\n14.03.2024 18:05;Vela;One\n",
		"columns: the header is not UTF-8":                            "Fecha;T\xedtulo\n14.03.2024 18:05;One\n",
		"contains track numbers":                                      "time,artist,track\n1710410400,Vela,3\n1710410700,Vela,4\n",
		`year could be the first number or the last, as in "24-03-14`: "time,title\n24-03-14 10:00,One\n",
		`year could be the first number or the last, as in "24/03/14`: "time,title\n24/03/14,One\n24/03/15,Two\n",
		"the XML is not":                                              `<?xml version="1.0"?><rss><item><title>One</title></item></rss>`,
		"it is a database":                                            "SQLite format 3\x00",
	} {
		result := mustRead(t, "bad", content, "good.csv", canonicalCSV)
		if len(result.Files) != 2 || !strings.Contains(fmt.Sprint(result.Files[0].Err), expected) || len(result.Plays) != 2 {
			t.Errorf("expected %q and the other file's 2 plays; actual: %d plays and %+v", expected, len(result.Plays), result.Files)
		}
	}
}

func TestDatesOptionResolvesAmbiguity(t *testing.T) {
	result, err := importer.Read(t.Context(), buildFiles("a.csv", ambiguousDatesCSV), importer.Options{Dates: sheet.DayFirst})
	if err != nil || formatPlays(result)[0] != "2024-02-01 10:00:00 /Two" {
		t.Errorf("plays = %v, err = %v", formatPlays(result), err)
	}
}

func TestMultiUserLogAddsNote(t *testing.T) {
	for secondUser, expected := range map[string]bool{"ann": false, "bo": true} {
		note := mustRead(t, "a.csv", joinLines("user,time,title", "ann,1710410400,One", secondUser+",1710410500,Two")).Files[0].Note
		if strings.Contains(note, "several users") != expected {
			t.Errorf("second user %s: note = %q", secondUser, note)
		}
	}
}

func TestTruncatedFileKeepsCompleteRows(t *testing.T) {
	complete := joinJSONArray(buildSpotifyRecord("10:01:00", 60_000, "One", ""), buildSpotifyRecord("10:02:00", 60_000, "Two", ""))
	result := mustRead(t, "a.json", complete[:len(complete)-20])
	if len(result.Plays) != 1 || !errors.Is(result.Files[0].Err, tabular.ErrTruncated) {
		t.Errorf("plays = %v, err = %v", formatPlays(result), result.Files[0].Err)
	}
}

func TestLimits(t *testing.T) {
	nested := canonicalCSV
	for range archive.MaxDepth + 1 {
		nested = archivetest.Zip("a.zip", nested)
	}
	blankLines := archivetest.Zip("a.csv", strings.Repeat("\n", 80<<20))
	for name, content := range map[string]string{"nesting": nested, "size": archivetest.Zip("a.zip", blankLines)} {
		if _, err := importer.Read(t.Context(), buildFiles("a.zip", content), importer.Options{}); !errors.Is(err, archive.ErrLimit) {
			t.Errorf("%s: err = %v, expected ErrLimit", name, err)
		}
	}
}

func buildShuffledCSV(rowCount int) string {
	var table strings.Builder
	table.WriteString("time,title\n")
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(rowCount) {
		fmt.Fprintf(&table, "%d,\"Track, %d\"\n", baseUnixSeconds+i, i)
	}
	return table.String()
}

func TestLargeShuffledFileIsSortedWithProgress(t *testing.T) {
	const rowCount = 50_000
	inputs := buildFiles("a.zip", archivetest.Zip("b.zip", archivetest.Zip("a.csv", buildShuffledCSV(rowCount))))
	var progress []int64
	result, err := importer.Read(t.Context(), inputs, importer.Options{Progress: func(done, _ int64) { progress = append(progress, done) }})
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Plays) != rowCount {
		t.Fatalf("read %d plays, expected %d", len(result.Plays), rowCount)
	}
	for i := range rowCount {
		if title := result.Play(i).Title; title != fmt.Sprint("Track, ", i) {
			t.Fatalf("play %d is %q", i, title)
		}
	}
	if distinctProgress := slices.Compact(progress); !slices.IsSorted(distinctProgress) || len(distinctProgress) < 5 || distinctProgress[len(distinctProgress)-1] != inputs[0].Size {
		t.Errorf("progress %v of %d", distinctProgress, inputs[0].Size)
	}
}

func TestCancellationStopsRead(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var fraction float64
	result, err := importer.Read(ctx, buildFiles("a.csv", buildShuffledCSV(100_000)), importer.Options{Progress: func(done, total int64) {
		if fraction = float64(done) / float64(total); fraction > 0.2 {
			cancel()
		}
	}})
	if result != nil || !errors.Is(err, context.Canceled) || fraction > 0.5 {
		t.Errorf("err = %v after %.2f of the file", err, fraction)
	}
}

func TestNativeExportAmongOtherFiles(t *testing.T) {
	log, _ := playlog.Open(nil)
	plays := func(yield func(int, *history.Play) bool) {
		yield(0, &history.Play{Play: track.Play{Track: track.Track{Title: "Mine"}, At: 1_700_000_000_000}})
	}
	if _, _, err := log.Import(&playlog.Import{FileCount: 1, Plays: plays}); err != nil {
		t.Fatal(err)
	}
	export, _ := log.Export()
	inputs := buildFiles("a.zip", archivetest.Zip("native", string(export), "truncated", string(export[:len(export)-1])), "b.csv", canonicalCSV)
	result, err := importer.Read(t.Context(), inputs, importer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var fileNames []string
	for file := range result.All {
		fileNames = append(fileNames, result.Files[file].Name)
	}
	if !slices.Equal(fileNames, []string{"b.csv", "b.csv", "a.zip/native"}) || len(result.Preferences) != 1 || result.Files[1].Err == nil {
		t.Errorf("plays came from %v; result = %+v", fileNames, result)
	}
}

func FuzzRead(f *testing.F) {
	for _, testCase := range slices.Concat(spotifyCases, scrobblerCases, appleCases, tableCases, inferenceCases, playerCases, []importCase{youTubeCase}) {
		f.Add(testCase.files[len(testCase.files)-1])
	}
	for _, content := range slices.AppendSeq(slices.Collect(maps.Values(equivalentTables)), maps.Values(libraryFilesByFormat)) {
		f.Add(content)
	}
	f.Add(buildWorksheet(buildInlineCells("time", "title"), `<c r="A2"><v>45353</v></c><c r="B2" t="s"><v>0</v></c>`))
	f.Fuzz(func(t *testing.T, content string) {
		// The fuzzer cannot produce valid zip checksums, so XML input is wrapped in a workbook here.
		if strings.HasPrefix(content, "<work") {
			content = archivetest.Zip("xl/workbook.xml", content, "xl/sharedStrings.xml", content, "xl/worksheets/1.xml", content)
		}
		result, err := importer.Read(t.Context(), buildFiles("file", content), importer.Options{})
		if errors.Is(err, archive.ErrLimit) {
			return
		}
		if err != nil || len(result.Files) == 0 {
			t.Fatalf("no report: %v", err)
		}
		reportedCount := 0
		for _, file := range result.Files {
			reportedCount += file.PlayCount
		}
		for i := range result.Plays {
			if play := result.Play(i); play.Title == "" || play.At < 0 || play.PlayedMs < 0 || i > 0 && play.At < result.Plays[i-1].At {
				t.Fatalf("play %d is %+v", i, play)
			}
		}
		yieldedCount := 0
		for range result.All {
			yieldedCount++
		}
		if reportedCount != yieldedCount {
			t.Fatalf("reported %d of %d plays and totals", reportedCount, yieldedCount)
		}
	})
}
