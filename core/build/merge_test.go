package build

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/track"
)

// makeHistoryRows returns the plays numbered from start to end-1 of one history, whose track IDs start with idPrefix.
func makeHistoryRows(user, idPrefix string, start, end int) (rows []logRow) {
	for i := start; i < end; i++ {
		played := track.Track{Title: fmt.Sprint(i % 7), ID: track.ID{Text: fmt.Sprint(idPrefix, i%7)}, DurationMs: 3 * minuteMs}
		rows = append(rows, logRow{user, track.Play{Track: played, At: int64(i) * 3 * minuteMs}})
	}
	return rows
}

func TestOnePersonIsOneListener(t *testing.T) {
	for name, testCase := range map[string]struct {
		saved, added []logRow
		expected     string
	}{
		"letter case": {
			saved:    makeHistoryRows("ΝΙΚΟΣ", "", 0, 1),
			added:    slices.Concat(makeHistoryRows("Νικος", "", 1, 2), makeHistoryRows("Ann", "", 0, 1), makeHistoryRows("ANN", "", 1, 2)),
			expected: "ann:2 νικοσ:2",
		},
		"rewritten user and track IDs": {
			saved: makeHistoryRows("a-old", "old", 0, 20), added: makeHistoryRows("b-new", "new", 0, 25), expected: "b-new:25",
		},
		"exports of a rolling window": {
			added:    slices.Concat(makeHistoryRows("export:a", "", 0, 120), makeHistoryRows("export:b", "", 30, 150), makeHistoryRows("export:c", "", 60, 180)),
			expected: "export:a:180",
		},
		"users of one log are distinct": {
			added: slices.Concat(makeHistoryRows("a", "", 0, 120), makeHistoryRows("b", "", 0, 120)), expected: "a:120 b:120",
		},
		"a short sequence that several listeners share": {
			saved: slices.Concat(makeHistoryRows("a", "", 0, 9), makeHistoryRows("b", "", 0, 9)), added: makeHistoryRows("c", "", 0, 9), expected: "a:9 b:9 c:9",
		},
		"a few plays in common": {
			saved: makeHistoryRows("a", "", 0, 16), added: makeHistoryRows("b", "", 12, 28), expected: "a:16 b:16",
		},
	} {
		t.Run(name, func(t *testing.T) {
			collector := collectRows(t)
			requireNoError(t, collector.Load(t.Context(), bytes.NewReader(saveRows(t, testCase.saved))))
			for _, row := range testCase.added {
				requireNoError(t, collector.Add(row.user, &row.Play))
			}
			store := sortIntoStore(t, collector)
			_, err := store.MergeRenamedListeners(func(name string) bool { return strings.HasPrefix(name, "export:") })
			requireNoError(t, err)
			var listeners []string
			for listener := range store.ListenerCount() {
				listeners = append(listeners, fmt.Sprint(store.ListenerName(listener), ":", store.PlayCount(listener)))
			}
			if actual := strings.Join(listeners, " "); actual != testCase.expected {
				t.Errorf("listeners and play counts = %q, expected %q", actual, testCase.expected)
			}
			rows := readAllRows(t, store)
			if int64(len(rows)) != store.TotalPlayCount || slices.ContainsFunc(rows, func(row logRow) bool { return strings.HasPrefix(row.ID.Text, "old") }) {
				t.Errorf("rows = %v, expected %d with the latest IDs", rows, store.TotalPlayCount)
			}
		})
	}
}
