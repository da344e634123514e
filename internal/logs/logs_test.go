package logs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/core/sheet"
	"github.com/ebb/ebb/internal/archive"
	"github.com/ebb/ebb/internal/archivetest"
	"github.com/ebb/ebb/internal/exportformat"
	"github.com/ebb/ebb/internal/tabular"
)

// enterTempDirectory changes to a new directory that contains files: alternating names and contents.
func enterTempDirectory(t *testing.T, files ...string) {
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		if err := errors.Join(os.MkdirAll(filepath.Dir(files[i]), 0o700), os.WriteFile(files[i], []byte(files[i+1]), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

const startSeconds = 1710410400

// readPlays formats each play as "user seconds-from-start artist/title".
func readPlays(t *testing.T, options Options, paths ...string) (plays []string, report Report, err error) {
	report, err = Read(t.Context(), paths, options, func(row *Row) error {
		plays = append(plays, fmt.Sprintf("%s %d %s/%s", row.User, row.At/1000-startSeconds, row.Artist, row.Title))
		return nil
	})
	return plays, report, err
}

func assertPlays(t *testing.T, options Options, paths []string, expected ...string) Report {
	t.Helper()
	actual, report, err := readPlays(t, options, paths...)
	if err != nil || !slices.Equal(actual, expected) {
		t.Errorf("%v: actual %q, %v\nexpected %q", paths, actual, err, expected)
	}
	return report
}

func compressZstd(content string) string {
	encoder, _ := zstd.NewWriter(nil)
	return string(encoder.EncodeAll([]byte(content), nil))
}

func formatListen(seconds int, title string) string {
	return fmt.Sprintf(`{"user_id": 7, "user_name": "ann", "timestamp": %d, "track_metadata": {"artist_name": "Vela", "track_name": %q}}`+"\n", startSeconds+seconds, title)
}

const plainLog = "user,time,artist,title\n7,1710410400,Vela,One\n7,1710410460,Vela,\"\"\"Two\"\"\"\n"

func TestReadLogFormats(t *testing.T) {
	for name, content := range map[string]string{
		"CSV":         plainLog,
		"gzip":        archivetest.Gzip(plainLog),
		"other names": "Song;Played At;Listener ID;Performer;id\nOne;14.03.2024 10:00;7;Vela;1\n\"\"\"Two\"\"\";14.03.2024 10:01;7;Vela;2\n",
		"JSON Lines": `{"userId": 7, "ts": "2024-03-14T10:00:00Z", "track": {"name": "One", "artist": "Vela"}}` + "\n" +
			`{"userId": "7", "ts": 1710410460000, "track": {"name": "\"Two\"", "artist": "Vela"}}`,
		"nested JSON": `[{"user": {"id": 7}, "time": 1710410400, "title": "One", "artist": {"name": "Vela"}},
			{"user": {"id": 7}, "time": 1710410460, "title": "\"Two\"", "artist": {"name": "Vela"}, "timestamp": "stray"}]`,
		"Spotify's columns": "user,ts,ms_played,master_metadata_track_name,master_metadata_album_artist_name\n" +
			"7,2024-03-14T10:01:00Z,60000,One,Vela\n7,2024-03-14T10:02:00Z,60000,\"\"\"Two\"\"\",Vela\n",
		"Last.fm 1K": "7\t2024-03-14T10:01:00Z\t\tVela\t\t\"Two\"\n7\t2024-03-14T10:00:00Z\t" + strings.Repeat("a", 36) + "\tVela\t\tOne\n",
		"ListenBrainz dump": compressZstd(archivetest.Tar("d/SCHEMA_SEQUENCE", "1", "d/COPYING", "Some terms,\nin words.",
			"d/listens/2024/3.listens", formatListen(0, "One"), "d/listens/2024/4.listens", "", "d/listens/2024/5.listens", formatListen(60, `"Two"`))),
	} {
		t.Run(name, func(t *testing.T) {
			enterTempDirectory(t, "log", content)
			for _, path := range []string{"log", "-", "."} {
				actual, _, err := readPlays(t, Options{Stdin: strings.NewReader(content)}, path)
				if slices.Sort(actual); err != nil || !slices.Equal(actual, []string{"7 0 Vela/One", `7 60 Vela/"Two"`}) {
					t.Errorf("%s: actual %q, %v", path, actual, err)
				}
			}
		})
	}
}

func TestTiesAreReversedInDescendingLog(t *testing.T) {
	enterTempDirectory(t, "log", "user,time,title\nu,1710410520,D\nu,1710410460,C\nu,1710410460,B\nu,1710410400,A\n")
	assertPlays(t, Options{}, []string{"log"}, "u 120 /D", "u 60 /B", "u 60 /C", "u 0 /A")
}

func TestMappingAndDateOrder(t *testing.T) {
	enterTempDirectory(t, "log", "who,user,seen,title,name\nann,x,03/04/2024,y,One\n")
	columns, err := exportformat.ParseMapping("user=Who, time=seen,title=name,artist=user")
	if err != nil {
		t.Fatal(err)
	}
	assertPlays(t, Options{Columns: columns, Dates: sheet.MonthFirst}, []string{"log"}, "ann -900000 x/One")
	if _, err := exportformat.ParseMapping("listener=who"); err == nil {
		t.Error("an unknown field was accepted")
	}
}

func TestCatalogResolvesIDsAndURLs(t *testing.T) {
	enterTempDirectory(t,
		"catalogs/films.csv", "movieId,title,genres\n1,\"Tide, The (1995)\",Drama|Sea\n2,Salt,(no genres listed)\n",
		"catalogs/artists.tsv", "Artist\tTags\nVela\tfolk, slow\n",
		"catalogs/pages.json", `[{"title": "Café", "url": "https://example.org/b/caf%C3%A9/", "tags": ["a, b", "c"]}]`,
		"catalogs/README", "About these files",
		"ratings.csv", "userId,movieId,rating,timestamp\n1.0,1.0,4.0,1710410400\n1,9,4.0,1710410401\n",
		"items.csv", "user,item,time\n2,2,1710410400\n2,Named,1710410401\n",
		"views.csv", "visitor,time,path\n3,1710410400,/b/café/index.html?from=feed\n",
	)
	catalog, err := ReadCatalog(t.Context(), []string{"catalogs"}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	tags := fmt.Sprintf("%q %q %q %q", catalog.Artists, catalog.Tracks[0].Tags, catalog.Tracks[1].Tags, catalog.Tracks[2].Tags)
	if expected := `[{"Vela" ["folk" "slow"]}] ["Drama" "Sea"] [] ["a, b" "c"]`; tags != expected {
		t.Errorf("actual %s, expected %s", tags, expected)
	}
	report := assertPlays(t, Options{Catalog: catalog}, []string{"ratings.csv", "items.csv", "views.csv"},
		"1 0 /Tide, The (1995)", "2 0 /Salt", "2 1 /Named", "3 0 /Café")
	if ratings := report.Files[0]; ratings.PlayCount != 1 || ratings.FirstRowByReason[formats.NotInCatalog] != 3 {
		t.Errorf("report = %+v, expected 1 play, and row 3 not in the catalog", ratings)
	}
}

func TestSiteResolvesURLsOfPrecedingLog(t *testing.T) {
	enterTempDirectory(t, "views.csv", "user,time,url\nu,1710410400,/a/\n", "public/index.html", "<title>Home</title>", "public/a/index.html", "<title>A</title>")
	catalog := &Catalog{}
	assertPlays(t, Options{Catalog: catalog}, []string{"views.csv", "public"}, "u 0 /A")
	if len(catalog.Tracks) != 1 {
		t.Errorf("catalog tracks = %v, expected 1", catalog.Tracks)
	}
}

func TestReadErrors(t *testing.T) {
	compressed := archivetest.Gzip(plainLog)
	for _, test := range []struct {
		content  string
		expected error
	}{
		{"", tabular.ErrEmpty},
		{"who,time,title\nann,1710410400,One\n", tabular.ErrNoHeader},
		{"user,time,title\nann,01/02/2024,One\n", tabular.ErrAmbiguousDate},
		{"user,time,movieId\nann,1710410400,1\n", ErrNeedsCatalog},
		{compressed[:len(compressed)-4], archive.ErrCorrupt},
		{archivetest.Tar("a.csv", plainLog)[:550], archive.ErrCorrupt},
	} {
		enterTempDirectory(t, "log.csv", test.content)
		if _, _, err := readPlays(t, Options{}, "log.csv"); !errors.Is(err, test.expected) || !strings.HasPrefix(err.Error(), "log.csv") {
			t.Errorf("%.30q: actual %v, expected %v", test.content, err, test.expected)
		}
	}
}

func TestProgressAndCancel(t *testing.T) {
	log := plainLog + strings.Repeat("7,1710410400,Vela,One\n", 100_000)
	enterTempDirectory(t, "a", log, "b", log)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var fraction float64
	_, err := Read(ctx, []string{"a", "b"}, Options{Progress: func(done, total int64) {
		if fraction = float64(done) / float64(total); fraction > 0.6 {
			cancel()
		}
	}}, func(*Row) error { return nil })
	if !errors.Is(err, context.Canceled) || fraction > 0.8 {
		t.Errorf("error = %v at progress %.2f, expected cancellation by 0.8", err, fraction)
	}
}

func TestUntitledRowsAreSkipped(t *testing.T) {
	enterTempDirectory(t, "log", "user,time,page,artist,song\nu,1710410400,Home,,\nu,1710410460,Play,Vela,One\n")
	var plays []string
	report, err := Read(t.Context(), []string{"log"}, Options{}, func(row *Row) error {
		plays = append(plays, fmt.Sprintf("%s, URL %q", row.Title, row.URL))
		return nil
	})
	if err != nil || !slices.Equal(plays, []string{`One, URL ""`}) || report.Files[0].SkippedRows[formats.NoTitle] != 1 {
		t.Errorf("plays %q, report %+v, error %v; expected One with no URL, and 1 row with no title", plays, report, err)
	}
}

func TestLogIsRefusedAsCatalog(t *testing.T) {
	for _, test := range []struct {
		name, content string
		expected      error
	}{
		{"a log", plainLog, ErrLogAsCatalog},
		{"a log with mapped columns", "who,seen,title\nann,2024-03-14,One\n", ErrLogAsCatalog},
		{"a history", "played_at,artist,title\n2024-03-14 10:00,Vela,One\n", ErrLogAsCatalog},
		{"a history with dates", "date,title\n2024-03-14,One\n2024-03-15,One\n", ErrLogAsCatalog},
		{"a service's export", "ts,ms_played,master_metadata_track_name,title\n2024-03-14T10:01:00Z,60000,One,One\n", ErrLogAsCatalog},
		{"page views", goatCounterHeader + "/a/,A,false,,,,s,0,2024-03-14T10:00:00Z\n", ErrLogAsCatalog},
		{"dated posts", "title,author,date,url\nOne,Ann,2024-03-14,/1/\nTwo,Ann,2024-03-15,/2/\n", nil},
		{"a library with durations", "title,artist,time\nOne,Vela,214\nTwo,Vela,3:34\n", nil},
	} {
		enterTempDirectory(t, "file", test.content)
		_, err := ReadCatalog(t.Context(), []string{"file"}, Options{Columns: exportformat.Mapping{"user": "who", "time": "seen"}})
		if !errors.Is(err, test.expected) {
			t.Errorf("%s: error = %v, expected %v", test.name, err, test.expected)
		}
	}
}
