package simulate

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/track"
)

func newDataset(t testing.TB, options Options) *Dataset {
	t.Helper()
	c, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestPlaysMatchOrderAndCount(t *testing.T) {
	for _, options := range []Options{{1, 1, 1, 1, 1}, {2, 50, 3, 7, 2}, {3, 1, 40, 5000, 1}, {4, 30, 2000, 20_000, 400}} {
		count, last := 0, int64(0)
		for listener, play := range newDataset(t, options).Plays() {
			if play.At < last || listener >= options.Listeners || play.PlayedMs > play.DurationMs {
				t.Fatalf("%+v: listener %d, %+v after %d", options, listener, play, last)
			}
			count, last = count+1, play.At
		}
		if count != options.Plays {
			t.Errorf("%+v: actual play count %d", options, count)
		}
	}
}

func TestSeedDeterminesLog(t *testing.T) {
	writeLog := func(seed uint64) string {
		var out bytes.Buffer
		if err := newDataset(t, Options{seed, 5, 200, 500, 30}).WriteLog(t.Context(), &out); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	first, repeated, other := writeLog(1), writeLog(1), writeLog(2)
	if first != repeated || first == other {
		t.Errorf("same seed, same log: %v; other seed, same log: %v", first == repeated, first == other)
	}
	if lines, tabs := strings.Count(first, "\n"), strings.Count(first, "\t"); lines != 501 || tabs != 5*lines {
		t.Errorf("the log has %d lines and %d tabs", lines, tabs)
	}
}

func TestNamesAreDistinct(t *testing.T) {
	c, seen := newCatalog(1, 30_000), map[track.Key]bool{}
	for item := range int32(len(c.albumByTrack)) {
		var name track.Track
		c.fillTrack(item, &name)
		if seen[name.Key()] {
			t.Fatalf("%+v is a duplicate", name)
		}
		seen[name.Key()] = true
	}
}

func TestDatasetStatisticsAreRealistic(t *testing.T) {
	type listenKey struct {
		listener      int
		artist, title string
	}
	seen, previousTracks := map[listenKey]bool{}, map[int]track.Track{}
	var listens, repeats, inAlbumOrder, atNight float64
	for listener, play := range newDataset(t, DefaultOptions).Plays() {
		if play.IsSkip() {
			continue
		}
		listens++
		if key := (listenKey{listener, play.Artist, play.Title}); seen[key] {
			repeats++
		} else {
			seen[key] = true
		}
		if last := previousTracks[listener]; last.Album == play.Album && last.TrackNumber+1 == play.TrackNumber {
			inAlbumOrder++
		}
		if hour := play.At % dayMs / hourMs; hour < 6 {
			atNight++
		}
		previousTracks[listener] = play.Track
	}
	for name, c := range map[string]struct{ share, low, high float64 }{
		"listens":     {listens / float64(DefaultOptions.Plays), 0.65, 0.85},
		"repeats":     {repeats / listens, 0.7, 0.8},
		"album order": {inAlbumOrder / listens, 0.15, 0.4},
		"at night":    {atNight / listens, 0, 0.1},
	} {
		if c.share < c.low || c.share > c.high {
			t.Errorf("share of %s = %.2f, expected %v to %v", name, c.share, c.low, c.high)
		}
	}
}

func TestTestUserAffinitiesDrift(t *testing.T) {
	history := newDataset(t, DefaultOptions).SimulateTestUser(8000)
	findTopGenre := func(plays []track.Play) string {
		counts := make([]int, len(genres))
		for _, play := range plays {
			counts[slices.Index(genres, play.Tags[0])]++
		}
		return genres[slices.Index(counts, slices.Max(counts))]
	}
	if first, last := findTopGenre(history[:1500]), findTopGenre(history[6500:]); first == last {
		t.Errorf("the top genre is %s at both the start and the end", first)
	}
	if days := (history[7999].At - history[0].At) / dayMs; days < 800 || days > 920 {
		t.Errorf("the history spans %d days, expected 800 to 920", days)
	}
}

func TestNewRejectsZeroTracks(t *testing.T) {
	if _, err := New(Options{Listeners: 1, Plays: 1, Days: 1}); err == nil || !strings.Contains(err.Error(), "tracks") {
		t.Errorf("error = %v, expected one that names tracks", err)
	}
}

func BenchmarkWriteLog(b *testing.B) {
	c := newDataset(b, DefaultOptions)
	for b.Loop() {
		if err := c.WriteLog(b.Context(), io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}
