package logs

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/internal/archivetest"
	"github.com/ebb/ebb/internal/exportformat"
)

const pageCatalog = "title,url\nHerons,/herons/\nCafé,/café/\nPost 7,/?p=7\n"

func readPageCatalog(t *testing.T) *Catalog {
	t.Helper()
	catalog, err := ReadCatalog(t.Context(), []string{"pages.csv"}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func assertSkippedRows(t *testing.T, report Report, format string, expected map[formats.Reason]int) {
	t.Helper()
	if len(report.Files) != 1 || report.Files[0].Format != format || !maps.Equal(report.Files[0].SkippedRows, expected) {
		t.Errorf("files = %+v, expected one of format %q with skipped rows %v", report.Files, format, expected)
	}
}

const accessLog = `ns/ HTTP/1.1" 200 5
192.0.2.1 - - [14/Mar/2024:11:00:00 +0100] "GET /herons/?token=1 HTTP/1.1" 200 5 "-" "Mozilla/5.0 (Android; CUBOT P50)"
192.0.2.1 - - [14/Mar/2024:10:00:01 +0000] "GET /caf\xC3\xA9/ HTTP/2.0" 304 0 "https://example.org/\"a\"" "Mozilla/5.0"
example.org:443 192.0.2.2 - ann [14/Mar/2024:10:00:02 +0000] "GET /?p=7 HTTP/1.1" 200 5
2001:db8::a1b2:c3d4:1:2 - - [14/Mar/2024:10:00:03 +0000] "GET /herons/index.html HTTP/1.1" 200 -
127.0.0.1 - - [14/Mar/2024:10:00:04 +0000] "GET /herons HTTP/1.1" 200 5 "-" "Mozilla/5.0" "192.0.2.8, 192.0.2.9"

192.0.2.1 - - [14/Mar/2024:10:00:05 +0000] "GET /main.CSS?v=2 HTTP/1.1" 200 5 "-" "Mozilla/5.0"
192.0.2.1 - - [14/Mar/2024:10:00:05 +0000] "GET /admin/ HTTP/1.1" 200 5 "-" "Mozilla/5.0"
192.0.2.1 - - [14/Mar/2024:10:00:05 +0000] "GET /herons/ HTTP/1.1" 500 5 "-" "Mozilla/5.0"
192.0.2.1 - - [14/Mar/2024:10:00:05 +0000] "GET /herons HTTP/1.1" 301 5 "-" "Mozilla/5.0"
192.0.2.1 - - [14/Mar/2024:10:00:05 +0000] "HEAD /herons/ HTTP/1.1" 200 5 "-" "Mozilla/5.0"
192.0.2.3 - - [14/Mar/2024:10:00:05 +0000] "\x16\x03\x01" 400 5 "-" "-"
192.0.2.3 - - [14/Mar/2024:10:00:05 +0000] "GET /herons/ HTTP/1.1" 200 5 "-" "Mozilla/5.0 (compatible; ExampleBot/2.1)"
192.0.2.3 - - [14/Mar/2024:10:00:05 +0000] "GET /herons/ HTTP/1.1" 200 5 "-" "curl/8.5.0"
192.0.2.4 - - [14/Mar/2024:10:00:05 +0000] "GET /robots.txt HTTP/1.1" 404 5
192.0.2.4 - - [14/Mar/2024:10:00:06 +0000] "GET /herons/ HTTP/1.1" 200 5
`

func TestReadAccessLog(t *testing.T) {
	for _, content := range []string{accessLog, archivetest.Gzip(strings.ReplaceAll(accessLog, "\n", "\r\n"))} {
		enterTempDirectory(t, "access.log", content, "pages.csv", pageCatalog)
		report := assertPlays(t, Options{Catalog: readPageCatalog(t)}, []string{"access.log"},
			"192.0.2.1 0 /Herons", "192.0.2.1 1 /Café", "ann 2 /Post 7", "2001:db8::/64 3 /Herons", "192.0.2.9 4 /Herons")
		assertSkippedRows(t, report, "access log",
			map[formats.Reason]int{badLineReason: 1, assetReason: 1, formats.NotInCatalog: 1, statusReason: 3, methodReason: 2, botReason: 3})
	}
	if _, _, err := readPlays(t, Options{}, "access.log"); !errors.Is(err, ErrNeedsCatalog) {
		t.Errorf("without a catalog: error = %v, expected ErrNeedsCatalog", err)
	}
}

const umamiExport = `session_id,url_path,url_query,page_title,event_type,event_name,tag,distinct_id,created_at
s1,/herons/,email=ann,Herons | Site,1,,variant-b,\N,2024-03-14 10:00:00
s1,/herons/,,Herons | Site,2,signup,,,2024-03-14 10:00:01
s2,/draft/,,Draft,1,,,ann,2024-03-14 10:00:02
s2,/gone/,,404 | Site,1,,,ann,2024-03-14 10:00:03
`

func TestReadUmamiExport(t *testing.T) {
	enterTempDirectory(t, "website_event.csv", umamiExport, "pages.csv", pageCatalog)
	var views []string
	report, err := Read(t.Context(), []string{"website_event.csv"}, Options{Columns: exportformat.Mapping{"user": "session_id"}}, func(row *Row) error {
		views = append(views, strings.Join(append([]string{row.User, row.URL, row.Title}, row.Tags...), " "))
		return nil
	})
	if expected := []string{"monthly session:s1 /herons/ Herons | Site", "ann /draft/ Draft"}; err != nil || !slices.Equal(views, expected) {
		t.Errorf("views = %q, error %v; expected %q", views, err, expected)
	}
	assertSkippedRows(t, report, "Umami", map[formats.Reason]int{eventReason: 1, statusReason: 1})

	report = assertPlays(t, Options{Catalog: readPageCatalog(t)}, []string{"website_event.csv"}, "monthly session:s1 0 /Herons")
	assertSkippedRows(t, report, "Umami", map[formats.Reason]int{eventReason: 1, statusReason: 1, formats.NotInCatalog: 1})
}

const goatCounterHeader = "2Path,Title,Event,UserAgent,Browser,System,Session,Bot,Date\n"

func TestReadGoatCounterExport(t *testing.T) {
	enterTempDirectory(t, "export.csv.gz", archivetest.Gzip(goatCounterHeader+`/herons/,Herons,false,,Firefox 120,Linux,s1,0,2024-03-14T10:00:00Z
subscribe,Subscribe,true,,Firefox 120,Linux,s1,0,2024-03-14T10:00:01Z
/herons/,Herons,false,,,,s2,150,2024-03-14T10:00:02Z
/herons/,Herons,false,,,,,0,2024-03-14T10:00:03Z
`))
	report := assertPlays(t, Options{}, []string{"export.csv.gz"}, "session:Firefox Linux:s1 0 /Herons")
	assertSkippedRows(t, report, "GoatCounter", map[formats.Reason]int{eventReason: 1, botReason: 1, formats.NoUser: 1})
}

func FuzzParseRequest(f *testing.F) {
	for line := range strings.Lines(accessLog) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if request, ok := parseRequest(line); ok && request.identifyVisitor() == "" {
			t.Errorf("%q has no visitor", line)
		}
	})
}
