package logs

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/importer"
	"github.com/ebb/ebb/internal/archivetest"
)

func formatSpotifyExport(minute int) string {
	return fmt.Sprintf(`[{"ts": "2024-03-14T10:%02d:00Z", "username": "x", "ms_played": 60000, "master_metadata_track_name": "S"}]`, minute+1)
}

func TestReadDirectoryOfExports(t *testing.T) {
	enterTempDirectory(t,
		"all/Ann.zip", archivetest.Zip("a.json", formatSpotifyExport(0), "ReadMe.pdf", "%PDF-1.4"), "all/ann.csv", "Vela,,L,14 Mar 2024 10:09\n",
		"all/bo.b/1.json", formatSpotifyExport(1), "all/bo.b/2.json", formatSpotifyExport(2), "all/cy.csv", "time,title\n1710410700,T\n",
		"all/bo.b/index.html", "<html><title>Bo</title>", "all/.git/log.csv", plainLog,
	)
	report := assertPlays(t, Options{}, []string{"all"},
		"export:ann 0 /S", "export:ann 540 Vela/L", "export:bo.b 60 /S", "export:bo.b 120 /S", "export:cy 300 /T")
	skipped := slices.DeleteFunc(report.Files, func(f FileReport) bool { return f.SkipReason == nil })
	if len(skipped) != 1 || filepath.Base(skipped[0].Name) != "index.html" {
		t.Errorf("skipped files = %v, expected only index.html", skipped)
	}
}

func TestExtractedDownloadIsOneListener(t *testing.T) {
	enterTempDirectory(t, "Streaming_History_Audio_0.json", formatSpotifyExport(0), "Streaming_History_Audio_1.json", formatSpotifyExport(1))
	assertPlays(t, Options{}, []string{"."}, "export: 0 /S", "export: 60 /S")
	assertPlays(t, Options{}, []string{"Streaming_History_Audio_0.json", "Streaming_History_Audio_1.json"}, "export: 0 /S", "export: 60 /S")
}

// importAndExport imports content into a new engine, and returns that engine's export.
func importAndExport(t *testing.T, content string) string {
	e, err := engine.Open(engine.Options{ManualFit: true})
	if err != nil {
		t.Fatal(err)
	}
	file := importer.File{Name: "a", Size: int64(len(content)), ReaderAt: strings.NewReader(content)}
	if _, err := e.Import(t.Context(), []importer.File{file}, engine.ImportOptions{}); err != nil {
		t.Fatal(err)
	}
	export, err := e.Export()
	if err != nil {
		t.Fatal(err)
	}
	return string(export)
}

func TestReadEbbExport(t *testing.T) {
	enterTempDirectory(t, "ann.ebbx", importAndExport(t, formatSpotifyExport(0)))
	assertPlays(t, Options{}, []string{"."}, "export:ann 0 /S")
}

func TestListenFromTwoServicesCountsOnce(t *testing.T) {
	const scrobbles = "Vela,,S,14 Mar 2024 10:09\nVela,,S,14 Mar 2024 10:00\n"
	enterTempDirectory(t, "ann.json", formatSpotifyExport(0), "ann.csv", scrobbles, "bo.csv", scrobbles)
	for _, paths := range [][]string{{"."}, {"ann.csv", "bo.csv", "ann.json"}} {
		report := assertPlays(t, Options{}, paths, "export:ann 0 Vela/S", "export:ann 540 Vela/S", "export:bo 0 Vela/S", "export:bo 540 Vela/S")
		plays, duplicates := 0, 0
		for _, file := range report.Files {
			plays, duplicates = plays+file.PlayCount, duplicates+file.SkippedRows[duplicateReason]
		}
		if plays != 4 || duplicates != 1 {
			t.Errorf("%d plays and %d duplicates, expected 4 and 1: %+v", plays, duplicates, report)
		}
	}
}

func TestExportPassedTwiceCountsOnce(t *testing.T) {
	enterTempDirectory(t, "ann.json", formatSpotifyExport(0))
	assertPlays(t, Options{}, []string{"ann.json", "."}, "export:ann 0 /S")
	directory, _ := filepath.Abs(".")
	assertPlays(t, Options{}, []string{".", "ann.json"}, "export:"+filepath.Base(directory)+" 0 /S")
}

func TestExpandedGlobEqualsDirectory(t *testing.T) {
	enterTempDirectory(t, "all/ann/1.json", formatSpotifyExport(0), "all/ann/2.json", formatSpotifyExport(1), "all/bo/1.json", formatSpotifyExport(2), "all/cy.json", formatSpotifyExport(3))
	for _, paths := range [][]string{{"all"}, {"all/ann", "all/bo/", "all/cy.json"}} {
		assertPlays(t, Options{}, paths, "export:ann 0 /S", "export:ann 60 /S", "export:bo 120 /S", "export:cy 180 /S")
	}
}

func TestNestedHomePageIsNotSite(t *testing.T) {
	enterTempDirectory(t, "bo/index.html", "<html><title>Bo</title>", "bo/diary.html", "<html><title>Private</title>", "bo/1.json", formatSpotifyExport(0))
	catalog := &Catalog{}
	if assertPlays(t, Options{Catalog: catalog}, []string{"."}, "export:bo 0 /S"); len(catalog.Tracks) > 0 {
		t.Errorf("catalog tracks = %v, expected none", catalog.Tracks)
	}
}
