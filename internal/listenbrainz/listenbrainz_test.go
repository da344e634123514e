package listenbrainz

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ebb/ebb/internal/listenbrainz/listenbrainztest"
	"github.com/ebb/ebb/internal/logs"
)

func getDate(day int) time.Time { return time.Date(2026, time.March, day, 0, 0, 3, 0, time.UTC) }

func ignoreProgress(_, _ int64) {}

// A fixture is a client of a simulated archive, which initially has the dump of March 1.
type fixture struct {
	*Client
	t       *testing.T
	archive listenbrainztest.Archive
	tarPath string

	mutex    sync.Mutex
	ranges   []string           // the Range header of each download
	failures []http.HandlerFunc // replace the responses to the next downloads
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, archive: listenbrainztest.Archive{}}
	f.tarPath = f.addDump(9, 1)
	server := httptest.NewServer(http.StripPrefix("/dumps", http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		f.selectHandler(request).ServeHTTP(writer, request)
	})))
	t.Cleanup(server.Close)
	var err error
	if f.Client, err = NewClient(server.URL+"/dumps", t.TempDir()); err != nil {
		t.Fatal(err)
	}
	f.initialRetryDelay = time.Millisecond
	return f
}

func (f *fixture) selectHandler(request *http.Request) (handler http.Handler) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	handler = f.archive
	if request.Method == http.MethodGet && path.Ext(request.URL.Path) == ".tar" {
		if f.ranges = append(f.ranges, request.Header.Get("Range")); len(f.failures) > 0 {
			handler, f.failures = f.failures[0], f.failures[1:]
		}
	}
	return handler
}

func (f *fixture) addDump(id, day int) string {
	return f.archive.AddDump(f.t, id, getDate(day), []listenbrainztest.Listen{listenbrainztest.NewListen(1, getDate(day), "A", "T")})
}

func (f *fixture) downloadLatest() (string, error) {
	dumps, err := f.FindLatestDumps(f.t.Context(), 1)
	if err != nil {
		return "", err
	}
	return f.DownloadDump(f.t.Context(), dumps[0], ignoreProgress)
}

// assertDownload downloads the dump, and checks its bytes and the Range header of each request.
func (f *fixture) assertDownload(expectedRanges ...string) (cachePath string) {
	f.t.Helper()
	f.ranges = nil
	cachePath, err := f.downloadLatest()
	if data, _ := os.ReadFile(cachePath); err != nil || !bytes.Equal(data, f.archive[f.tarPath].Data) {
		f.t.Fatalf("downloaded %d bytes with error %v, expected the dump", len(data), err)
	}
	if !slices.Equal(f.ranges, expectedRanges) {
		f.t.Errorf("ranges = %q, expected %q", f.ranges, expectedRanges)
	}
	return cachePath
}

func newStatusHandler(status int, retryAfter string) http.HandlerFunc {
	return func(writer http.ResponseWriter, _ *http.Request) {
		writer.Header().Set("Retry-After", retryAfter)
		writer.WriteHeader(status)
	}
}

// newTruncatingHandler sends only the dump's bytes from start to end.
func (f *fixture) newTruncatingHandler(start, end int) http.HandlerFunc {
	return func(writer http.ResponseWriter, _ *http.Request) {
		data := f.archive[f.tarPath].Data
		writer.Header().Set("Content-Length", fmt.Sprint(len(data)-start))
		writer.WriteHeader(http.StatusPartialContent)
		_, _ = writer.Write(data[start:end])
	}
}

func TestFindLatestDumpsSkipsIncompleteDumps(t *testing.T) {
	f := newFixture(t)
	f.addDump(10, 2)
	f.addDump(13, 3)
	delete(f.archive, f.addDump(14, 4))
	f.archive[f.addDump(15, 5)+".sha256"].Data = nil
	delete(f.archive, f.addDump(16, 6)+".sha256")
	for count, expectedDays := range map[int][]int{2: {3, 2}, 7: {3, 2, 1}} {
		dumps, err := f.FindLatestDumps(t.Context(), count)
		if err != nil || !slices.EqualFunc(dumps, expectedDays, func(dump Dump, day int) bool { return dump.CreatedAt.Equal(getDate(day)) }) {
			t.Errorf("FindLatestDumps(%d) = %v, %v, expected days %v", count, dumps, err, expectedDays)
		}
	}
}

func TestFindLatestDumpsRejectsInvalidArchives(t *testing.T) {
	for expected, checksum := range map[string]string{"no complete": "", "does not contain a SHA-256": "<html>", "exceeds the limit": strings.Repeat("0", 5000)} {
		f := newFixture(t)
		f.archive[f.tarPath+".sha256"].Data = []byte(checksum)
		if _, err := f.downloadLatest(); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error = %v, expected %q", err, expected)
		}
	}
}

func TestDownloadDumpReusesAndRepairsTheCache(t *testing.T) {
	f := newFixture(t)
	cachePath, data := f.assertDownload(""), f.archive[f.tarPath].Data
	f.assertDownload()
	for _, test := range []struct {
		cached         []byte
		expectedRanges []string
	}{
		{data[:100], []string{"bytes=100-"}},
		{[]byte("corrupt"), []string{"bytes=7-", ""}},
		{make([]byte, len(data)), []string{fmt.Sprintf("bytes=%d-", len(data)), ""}},
	} {
		if err := os.WriteFile(cachePath, test.cached, 0o600); err != nil {
			t.Fatal(err)
		}
		f.assertDownload(test.expectedRanges...)
	}
}

func TestDownloadDumpResumesWhileItProgresses(t *testing.T) {
	f := newFixture(t)
	expectedRanges := []string{""}
	for start := range 2 * maxAttemptCount {
		f.failures = append(f.failures, f.newTruncatingHandler(start, start+1))
		expectedRanges = append(expectedRanges, fmt.Sprintf("bytes=%d-", start+1))
	}
	f.assertDownload(expectedRanges...)
}

func TestDownloadDumpRestartsIfRangeIsIgnored(t *testing.T) {
	f := newFixture(t)
	f.failures = append(f.failures, f.newTruncatingHandler(0, 100), func(writer http.ResponseWriter, _ *http.Request) {
		_, _ = writer.Write(f.archive[f.tarPath].Data)
	})
	f.assertDownload("", "bytes=100-")
}

func TestDownloadDumpBacksOff(t *testing.T) {
	f := newFixture(t)
	var delays []time.Duration
	f.OnRetry = func(_ error, delay time.Duration) { delays = append(delays, delay) }
	f.failures = append(f.failures, newStatusHandler(503, ""), newStatusHandler(500, ""), newStatusHandler(429, "0"))
	f.assertDownload("", "", "", "")
	if len(delays) != 3 || delays[0] >= delays[1] || delays[2] != 0 {
		t.Errorf("delays = %v, expected two increasing delays, and 0 from Retry-After", delays)
	}
}

func TestDownloadDumpStopsRetrying(t *testing.T) {
	for status, expectedCount := range map[int]int{503: maxAttemptCount, 403: 1} {
		f := newFixture(t)
		f.failures = slices.Repeat([]http.HandlerFunc{newStatusHandler(status, "")}, 100)
		if _, err := f.downloadLatest(); err == nil || !strings.Contains(err.Error(), http.StatusText(status)) || len(f.ranges) != expectedCount {
			t.Errorf("status %d: error %v after %d requests, expected %d requests", status, err, len(f.ranges), expectedCount)
		}
	}
}

func TestSendRequestDetectsStall(t *testing.T) {
	f := newFixture(t)
	f.stallTimeout = 10 * time.Millisecond
	f.failures = append(f.failures, func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() })
	if err := f.sendRequest(t.Context(), http.MethodGet, f.tarPath, 0, nil); !errors.Is(err, errStalled) {
		t.Errorf("error = %v, expected %v", err, errStalled)
	}
}

func TestDownloadDumpRejectsCorruptDump(t *testing.T) {
	f := newFixture(t)
	f.archive[f.tarPath].Data[600]++
	_, err := f.downloadLatest()
	if entries, _ := os.ReadDir(f.cacheDirectory); !errors.Is(err, ErrChecksum) || len(entries) > 0 {
		t.Errorf("error = %v with cache %v, expected %v and an empty cache", err, entries, ErrChecksum)
	}
}

func TestEvictDumpsDeletesOnlyOlderDumps(t *testing.T) {
	f := newFixture(t)
	f.assertDownload("")
	f.tarPath = f.addDump(10, 2)
	expected := f.assertDownload("")
	err := f.EvictDumps(getDate(2))
	if paths, _ := filepath.Glob(filepath.Join(f.cacheDirectory, "*")); err != nil || !slices.Equal(paths, []string{expected}) {
		t.Errorf("cache = %v with error %v, expected only %s", paths, err, expected)
	}
}

func TestReadListensCapsEachListener(t *testing.T) {
	f := newFixture(t)
	var listens []listenbrainztest.Listen
	for i := range MaxListensPerDump + 70 {
		listens = append(listens, listenbrainztest.NewListen(1, getDate(1).Add(time.Duration(i)*time.Minute), "A", "T"))
	}
	f.tarPath = f.archive.AddDump(t, 10, getDate(2), append(listens, listenbrainztest.NewListen(2, getDate(2), "B", "U")))
	counts, lastAt := map[string]int{}, int64(0)
	excessCount, err := ReadListens(t.Context(), f.assertDownload(""), ignoreProgress, func(row *logs.Row) error {
		counts[fmt.Sprint(row.User, row.Artist, row.Title)]++
		lastAt = row.At
		return nil
	})
	if expected := (map[string]int{"1AT": MaxListensPerDump, "2BU": 1}); err != nil || excessCount != 70 || !maps.Equal(counts, expected) {
		t.Errorf("read %v, dropped %d, error %v; expected %v and 70", counts, excessCount, err, expected)
	}
	if expected := getDate(2).UnixMilli(); lastAt != expected {
		t.Errorf("the last listen is at %d, expected %d", lastAt, expected)
	}
}

func FuzzParseDumpNames(f *testing.F) {
	f.Add(`<a href="listenbrainz-dump-12-20260301-000003-incremental/">listenbrainz-dump-12-2026..&gt;</a>`)
	f.Fuzz(func(t *testing.T, listing string) {
		for _, dump := range parseDumpNames(listing) {
			if reparsed := parseDumpNames(dump.FileName()); !slices.Equal(reparsed, []Dump{dump}) || strings.Contains(dump.FileName(), "/") {
				t.Errorf("%q parses as %v, expected %v", dump.FileName(), reparsed, dump)
			}
		}
	})
}
