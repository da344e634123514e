package build

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/container"
)

func readAllRows(t testing.TB, s *Store) (rows []logRow) {
	t.Helper()
	for listener := range s.ListenerCount() {
		history, err := s.ReadHistory(listener)
		requireNoError(t, err)
		for _, play := range history {
			rows = append(rows, logRow{s.ListenerName(listener), expandPlay(s, play)})
		}
	}
	return rows
}

func assertLogRows(t *testing.T, actual, expected []logRow) {
	t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("actual   %+.2000v\nexpected %+.2000v", fmt.Sprint(actual), fmt.Sprint(expected))
	}
}

var allFieldRows = []logRow{
	{"ann", track.Play{At: -5, Timed: true, Skipped: true, Track: track.Track{Title: "Before 1970"}}},
	{"ann", track.Play{At: 1 << 42, PlayedMs: 200_000, Timed: true, Chosen: true, Track: track.Track{
		Title: "潮", Artist: "A & B", Artists: []string{"A", "B"}, Album: "Sea", TrackNumber: 3,
		ID: track.ID{Text: "7", Numeric: true}, URL: "/7", Tags: []string{"x", "y"}, DurationMs: 201_000,
	}}},
	{"bob", track.Play{At: 9, Track: track.Track{Title: "Plain", Tags: []string{"z"}}}},
}

func TestSortIsStableAndDropsExactDuplicates(t *testing.T) {
	makeRow := func(at int64, title string, playedMs int64) logRow {
		return logRow{"u", track.Play{At: at, Track: track.Track{Title: title}, PlayedMs: playedMs * 60_000, Timed: true}}
	}
	s := sortIntoStore(t, collectRows(t, []logRow{
		makeRow(3, "z", 1), makeRow(2, "z", 1), makeRow(2, "a", 1), makeRow(2, "z", 1), makeRow(2, "z", 2), makeRow(2, "Z", 1), makeRow(1, "a", 1),
	}))
	assertLogRows(t, readAllRows(t, s), []logRow{
		makeRow(1, "a", 1), makeRow(2, "z", 1), makeRow(2, "a", 1), makeRow(2, "z", 2), makeRow(2, "Z", 1), makeRow(3, "z", 1),
	})
	if s.TotalPlayCount != 6 || s.DuplicateCount != 1 {
		t.Errorf("%d plays and %d duplicates, expected 6 and 1", s.TotalPlayCount, s.DuplicateCount)
	}
}

func TestSortAcrossBucketsAndChunks(t *testing.T) {
	var expected []logRow
	for user := range 2*bucketCount + 1 {
		playCount := 1
		if user%100 == 0 {
			playCount = chunkBytes / 2
		}
		for i := range playCount {
			expected = append(expected, logRow{fmt.Sprintf("%04d", user), track.Play{At: int64(i) * minuteMs, Track: track.Track{Title: fmt.Sprint(user, i)}}})
		}
	}
	assertLogRows(t, readAllRows(t, sortIntoStore(t, collectRows(t, shuffleRows(expected, 1)))), expected)
}

func shuffleRows(rows []logRow, seed uint64) []logRow {
	rows = slices.Clone(rows)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return rows
}

func saveRows(t testing.TB, rows []logRow) []byte {
	t.Helper()
	var file bytes.Buffer
	requireNoError(t, sortIntoStore(t, collectRows(t, rows)).Save(t.Context(), &file))
	return file.Bytes()
}

func TestSaveLoadPreservesEveryField(t *testing.T) {
	for _, size := range []int{1, targetPartBytes} {
		setForTest(t, &targetPartBytes, size)
		c := collectRows(t)
		requireNoError(t, c.Load(t.Context(), bytes.NewReader(saveRows(t, allFieldRows))))
		assertLogRows(t, readAllRows(t, sortIntoStore(t, c)), allFieldRows)
	}
}

func TestLoadRejectsCorruptStore(t *testing.T) {
	setForTest(t, &targetPartBytes, 1)
	file := saveRows(t, allFieldRows)
	loadStore := func(data []byte) error {
		c := collectRows(t)
		defer c.Close()
		return c.Load(t.Context(), bytes.NewReader(data))
	}
	for offset := len(storeMagic); offset < len(file); offset++ {
		if err := loadStore(file[:offset]); !errors.Is(err, container.ErrTruncated) {
			t.Fatalf("truncated to %d bytes: %v", offset, err)
		}
		flipped := slices.Clone(file)
		if flipped[offset] ^= 0x10; loadStore(flipped) == nil {
			t.Fatalf("a change to byte %d was not detected", offset)
		}
	}
	if err := loadStore(slices.Concat(file, file)); !errors.Is(err, container.ErrCorrupt) {
		t.Errorf("two stores in one file: %v", err)
	}
	if err := loadStore([]byte("user,time,title\n")); !errors.Is(err, container.ErrUnrecognized) {
		t.Errorf("a log: %v", err)
	}
}

// The checksum rejects any modified file, so this fuzzes a column before the checksum is computed.
func FuzzStoreColumns(f *testing.F) {
	for _, name := range []string{"tracks", "played", "steps", "numbers", "runs.lengths", "tagLists.lengths", "users.lengths"} {
		f.Add(name, []byte{2, 4})
	}
	f.Fuzz(func(t *testing.T, name string, column []byte) {
		var p part
		for i, r := range allFieldRows {
			p.addTrack(r.Track)
			p.addPlay(r.user, Play{Item: int32(i), At: r.At})
		}
		var w container.Writer
		p.write(&w)
		w.WriteBytes(name, column)
		data, err := partFormat.Encode(&w)
		requireNoError(t, err)
		r, err := partFormat.Decode(data)
		if l := (loader{Collector: collectRows(t)}); err == nil && l.loadPart(r) == nil {
			buildEncoded(t, sortIntoStore(t, l.Collector), Options{MinListeners: 1})
		}
	})
}

// expandPlay converts play back to a track.Play, with Skipped set for any skip.
func expandPlay(s *Store, play Play) track.Play {
	return track.Play{
		Track: s.Track(play.Item), At: play.At, Skipped: play.Skip, Chosen: play.Chosen,
		PlayedMs: int64(max(play.PlayedMs, 0)), Timed: play.PlayedMs != catalog.Unknown,
	}
}
