package playlog

import (
	"bytes"
	"compress/flate"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/track"
)

const (
	second = 1000
	minute = 60 * second
	hour   = 60 * minute
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newPlay(title string, at int64) history.Play {
	return history.Play{Play: track.Play{Track: track.Track{Title: title, Artist: "Mara Voss"}, At: at}}
}

func newTimedPlay(title string, at, playedMs int64) history.Play {
	play := newPlay(title, at)
	play.PlayedMs, play.Timed = playedMs, true
	return play
}

func collectPlays(log *Log) (plays []history.Play) {
	for entry := range log.All() {
		plays = append(plays, log.Play(entry))
	}
	return plays
}

func formatPlays(plays []history.Play) (lines []string) {
	for _, play := range plays {
		lines = append(lines, fmt.Sprintf("%s@%d", play.Title, play.At/second))
	}
	return lines
}

// requirePlays compares log with plays written as "title@seconds".
func requirePlays(t *testing.T, log *Log, expected ...string) {
	t.Helper()
	actual := formatPlays(collectPlays(log))
	if !slices.Equal(actual, expected) || log.Len() != len(expected) {
		t.Fatalf("actual %q (Len %d), expected %q", actual, log.Len(), expected)
	}
}

func newImport(source string, plays ...history.Play) *Import {
	return &Import{At: 1, FileNames: []string{source + ".json"}, FileCount: 1, Plays: func(yield func(int, *history.Play) bool) {
		for _, play := range plays {
			if play.Source = source; !yield(0, &play) {
				return
			}
		}
	}}
}

func importPlays(t testing.TB, log *Log, source string, plays ...history.Play) (int64, ImportCounts) {
	t.Helper()
	batch, counts, err := log.Import(newImport(source, plays...))
	requireNoError(t, err)
	return batch, counts[0]
}

func newExportImport(export []byte) *Import {
	plays, edits, err := ReadExport(export)
	must(edits, err)
	return &Import{FileCount: 1, Preferences: []Edits{edits}, IsExport: func(int) bool { return true }, Plays: func(yield func(int, *history.Play) bool) {
		plays(func(play *history.Play) bool { return yield(0, play) })
	}}
}

func restoreExport(t testing.TB, log *Log, export []byte) ImportCounts {
	t.Helper()
	_, counts, err := log.Import(newExportImport(export))
	requireNoError(t, err)
	return counts[0]
}

func generatePlays(count int) []history.Play {
	plays := make([]history.Play, count)
	for i := range plays {
		plays[i] = newTimedPlay(fmt.Sprint("Track ", i*i%997), int64(i)*3*minute, 3*minute)
	}
	return plays
}

// A faultyStore fails its commits while err is set.
type faultyStore struct {
	history.MemoryStore
	err          error
	writtenBytes int
}

func (s *faultyStore) Commit(base history.Version, drop []int64, add [][]byte) (history.Version, error) {
	if s.err != nil {
		return history.Version{}, s.err
	}
	for _, data := range add {
		s.writtenBytes += len(data)
	}
	return s.MemoryStore.Commit(base, drop, add)
}

// containsText reports whether a record or an export contains text, which is in lower case, in any case.
func containsText(document []byte, text string) bool {
	var fields struct {
		_msgpack                struct{} `msgpack:",as_array"` //nolint:unused // read by reflection
		Name                    string
		Version, Size, Checksum uint64
		Body                    []byte
	}
	if err := msgpack.Unmarshal(document, &fields); err != nil {
		panic(err)
	}
	return bytes.Contains(bytes.ToLower(must(io.ReadAll(flate.NewReader(bytes.NewReader(fields.Body))))), []byte(text))
}

// openWithClock returns a Log whose clock is *now, which advances by a second at each reading.
func openWithClock(store history.Store, now *int64) *Log {
	log := must(Open(store))
	log.Now = func() int64 { *now += second; return *now }
	return log
}
