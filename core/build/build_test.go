package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
)

func TestCountTableIsDeterministic(t *testing.T) {
	rows := simulateRows(t)
	for _, options := range []Options{{}, {Kind: table.Paper}, {MaxBytes: 9000}} {
		expected, _ := buildEncoded(t, sortIntoStore(t, collectRows(t, rows)), options)
		assertSameTable := func(t *testing.T, c *Collector) {
			if actual, _ := buildEncoded(t, sortIntoStore(t, c), options); !bytes.Equal(actual, expected) {
				t.Errorf("the table differs, with %+v", options)
			}
		}
		t.Run("in any order", func(t *testing.T) { assertSameTable(t, collectRows(t, shuffleRows(rows, 2))) })
		t.Run("on many cores, in many passes", func(t *testing.T) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
			setForTest(t, &maxPositionsPerPass, 500)
			assertSameTable(t, collectRows(t, rows))
		})
		t.Run("from a store and a batch that overlaps it", func(t *testing.T) {
			setForTest(t, &targetPartBytes, 10_000)
			c := collectRows(t, rows[len(rows)/2:])
			requireNoError(t, c.Load(t.Context(), bytes.NewReader(saveRows(t, rows[:len(rows)*3/4]))))
			assertSameTable(t, c)
		})
	}
}

func TestPriorIsIndependentOfRowOrder(t *testing.T) {
	rows := simulateRows(t)[:4000]
	var priors [2][]float32
	for i := range priors {
		var err error
		priors[i], err = TrainPrior(t.Context(), sortIntoStore(t, collectRows(t, shuffleRows(rows, uint64(i)))), Options{})
		requireNoError(t, err)
	}
	if len(priors[0]) == 0 || !slices.Equal(priors[0], priors[1]) {
		t.Errorf("priors of %d and %d weights differ", len(priors[0]), len(priors[1]))
	}
}

func TestFilterHistoryEqualsFilteredLog(t *testing.T) {
	rows := simulateRows(t)
	cutoffAt := rows[len(rows)*4/5].At
	s := sortIntoStore(t, collectRows(t, rows))
	actual, _ := buildEncoded(t, s, Options{FilterHistory: func(listener int, history []Play) []Play {
		if s.ListenerName(listener) < "u2" {
			return nil
		}
		return slices.DeleteFunc(history, func(play Play) bool { return play.At >= cutoffAt })
	}})
	remainingRows := slices.DeleteFunc(rows, func(r logRow) bool { return r.user < "u2" || r.At >= cutoffAt })
	if expected, _ := buildEncoded(t, sortIntoStore(t, collectRows(t, remainingRows)), Options{}); !bytes.Equal(actual, expected) {
		t.Error("the table differs from that of the filtered log")
	}
}

func TestPruningFillsLimitAndKeepsTopItem(t *testing.T) {
	s := sortIntoStore(t, collectRows(t, simulateRows(t)))
	full, previous := buildEncoded(t, s, Options{})
	maxPopularity := int(coarsenListenerCount(int32(previous.MaxItemListeners), DefaultMinListeners))
	for _, limit := range []int{len(full) - 1, len(full) / 2, len(full) / 5, len(full) / 20} {
		data, report := buildEncoded(t, s, Options{MaxBytes: limit})
		pruned, err := table.Decode(data)
		requireNoError(t, err)
		if len(data) > limit || len(data) < limit*9/10 {
			t.Errorf("%d bytes for a limit of %d", len(data), limit)
		}
		if !report.PrunedToSize || report.CoveredListens > previous.CoveredListens || report.CoveredListens == 0 {
			t.Errorf("limit %d: %+v, after %+v", limit, report, previous)
		}
		if maxListeners := int(slices.Max(pruned.Popularity)); maxListeners != maxPopularity {
			t.Errorf("limit %d: the top item has %d listeners, expected %d", limit, maxListeners, maxPopularity)
		}
		previous = report
	}
	if _, _, err := CountTable(t.Context(), s, Options{MaxBytes: 50}); !errors.Is(err, ErrSizeLimitTooSmall) {
		t.Errorf("a limit of 50 bytes: %v", err)
	}
}

func TestCatalogOnlyTableIsPruned(t *testing.T) {
	var catalog []track.Track
	for i := range 5000 {
		catalog = append(catalog, track.Track{Title: fmt.Sprint(i * i)})
	}
	if pruned, _ := buildDecoded(t, Options{Catalog: catalog, MaxBytes: 5000}); pruned.Len() < 500 || pruned.Len() == len(catalog) {
		t.Errorf("kept %d items of %d", pruned.Len(), len(catalog))
	}
}

func TestCountTableStopsWhenCanceled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := CountTable(ctx, sortIntoStore(t, collectRows(t, allFieldRows)), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v, expected context.Canceled", err)
	}
}
