package build

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/simulate"
)

const minuteMs = 60_000

type logRow struct {
	user string
	track.Play
}

// makeSessionRows returns the same plays for each of listenerCount listeners. In plays,
// "Artist/Title" is a listen, "-Title" a skip, and "|" a gap of one day.
func makeSessionRows(prefix string, listenerCount int, plays string) (rows []logRow) {
	for i := range listenerCount {
		at := int64(0)
		for name := range strings.FieldsSeq(plays) {
			at += 3 * minuteMs
			if name == "|" {
				at += 24 * 60 * minuteMs
				continue
			}
			play := track.Play{At: at}
			play.Title, play.Skipped = strings.CutPrefix(name, "-")
			if artist, title, ok := strings.Cut(play.Title, "/"); ok {
				play.Artist, play.Title = artist, title
			}
			rows = append(rows, logRow{fmt.Sprint(prefix, i), play})
		}
	}
	return rows
}

// makeTrackRows returns one listen of t for each of listenerCount listeners.
func makeTrackRows(prefix string, listenerCount int, t track.Track) (rows []logRow) {
	for i := range listenerCount {
		rows = append(rows, logRow{fmt.Sprint(prefix, i), track.Play{Track: t}})
	}
	return rows
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func collectRows(t testing.TB, batches ...[]logRow) *Collector {
	t.Helper()
	c, err := NewCollector()
	requireNoError(t, err)
	t.Cleanup(c.Close)
	for _, rows := range batches {
		for _, r := range rows {
			requireNoError(t, c.Add(r.user, &r.Play))
		}
	}
	return c
}

func sortIntoStore(t testing.TB, c *Collector) *Store {
	t.Helper()
	s, err := c.Sort()
	requireNoError(t, err)
	t.Cleanup(s.Close)
	return s
}

func buildEncoded(t testing.TB, s *Store, options Options) ([]byte, Report) {
	t.Helper()
	built, report, err := CountTable(t.Context(), s, options)
	requireNoError(t, err)
	data, err := built.Encode()
	requireNoError(t, err)
	return data, report
}

// buildDecoded builds a table from batches, and returns it after an encoding round trip.
func buildDecoded(t testing.TB, options Options, batches ...[]logRow) (*table.Table, Report) {
	t.Helper()
	data, report := buildEncoded(t, sortIntoStore(t, collectRows(t, batches...)), options)
	decoded, err := table.Decode(data)
	requireNoError(t, err)
	return decoded, report
}

// setForTest sets *variable to value until the test ends.
func setForTest[T any](t testing.TB, variable *T, value T) {
	old := *variable
	*variable = value
	t.Cleanup(func() { *variable = old })
}

// simulateRows returns a small synthetic log, in time order and with no equal timestamps.
func simulateRows(t testing.TB) (rows []logRow) {
	t.Helper()
	dataset, err := simulate.New(simulate.Options{Seed: 1, Listeners: 60, Tracks: 800, Plays: 30_000, Days: 300})
	requireNoError(t, err)
	for listener, play := range dataset.Plays() {
		rows = append(rows, logRow{fmt.Sprint("u", listener), *play})
		rows[len(rows)-1].At += int64(len(rows))
	}
	return rows
}
