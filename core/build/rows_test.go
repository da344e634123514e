package build

import (
	"maps"
	"math"
	"testing"

	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/internal/container"
)

func assertRow(t *testing.T, rows *table.Rows, names *container.StringColumn, source string, expected map[string]float64) {
	t.Helper()
	actual := map[string]float64{}
	for sourceIndex := range names.Len() {
		if names.At(sourceIndex) == source {
			targets, weights := rows.At(sourceIndex)
			for i := range targets {
				actual[names.At(int(targets[i]))] = float64(weights[i].Value())
			}
		}
	}
	equalsQuantized := func(a, b float64) bool { return table.Quantize(float32(a)) == table.Quantize(float32(b)) }
	if !maps.EqualFunc(actual, expected, equalsQuantized) {
		t.Errorf("row of %s = %v, expected %v", source, actual, expected)
	}
}

// setFixedConfigs makes the expected weights independent of tuning of the production configs.
func setFixedConfigs(t *testing.T) {
	setForTest(t, &nextConfig, cooccurrenceConfig{window: 3, decay: 3, damping: 0.3, maxLength: 16})
	setForTest(t, &nearConfig, cooccurrenceConfig{window: 4, isBidirectional: true, decay: 1, damping: 0.3, maxLength: 4})
	setForTest(t, &artistNearConfig, cooccurrenceConfig{window: 4, isBidirectional: true, decay: 1, damping: 0.3, excludesSelf: true, maxLength: 4})
}

func TestRowsAreWeightedByDistanceWithinSession(t *testing.T) {
	setFixedConfigs(t)
	built, report := buildDecoded(t, Options{CountAllListeners: true}, makeSessionRows("u", 5, "z a -skipped b c d e | f"))
	nextTotal := 1 + 1.0/8 + 1.0/27
	assertRow(t, &built.Next, &built.Titles, "a", map[string]float64{"b": 1 / nextTotal, "c": 1 / nextTotal / 8, "d": 1 / nextTotal / 27})
	assertRow(t, &built.Next, &built.Titles, "e", map[string]float64{})
	nearTotal := 1 + 1 + 1.0/2 + 1.0/3 + 1.0/4 // e counts towards the total, but exceeds maxLength
	assertRow(t, &built.Near, &built.Titles, "a", map[string]float64{"z": 1 / nearTotal, "b": 1 / nearTotal, "c": 1 / nearTotal / 2, "d": 1 / nearTotal / 3})
	if expected := (Report{Listeners: 5, Sessions: 10, Listens: 35, Skips: 5, DistinctItems: 7, MaxItemListeners: 5, SharedItems: 7, CoveredListens: 35}); report != expected {
		t.Errorf("report = %+v, expected %+v", report, expected)
	}
}

func TestSessionGapOption(t *testing.T) {
	built, _ := buildDecoded(t, Options{SessionGapMs: 48 * 60 * minuteMs}, makeSessionRows("u", 5, "a | b"))
	assertRow(t, &built.Next, &built.Titles, "a", map[string]float64{"b": 1})
}

func TestRepeatsAreDampedAndTotalIncludesDroppedPairs(t *testing.T) {
	setFixedConfigs(t)
	built, _ := buildDecoded(t, Options{CountAllListeners: true},
		makeSessionRows("fan", 5, "a b | a b | a b | a b | a b | a b | a b | a b"), makeSessionRows("u", 5, "a c"), makeSessionRows("few", 4, "a rare"))
	repeatWeight := 5 * math.Pow(8, 0.3)
	assertRow(t, &built.Next, &built.Titles, "a", map[string]float64{"b": repeatWeight / (repeatWeight + 9), "c": 5 / (repeatWeight + 9)})
}

func TestArtistRowsCoverItemsBelowThreshold(t *testing.T) {
	setFixedConfigs(t)
	built, report := buildDecoded(t, Options{}, makeSessionRows("u", 3, "A/1 A/2 B/1"), makeSessionRows("v", 3, "A/3 A/4 B/2"))
	assertRow(t, &built.ArtistNear, &built.ArtistNames, "A", map[string]float64{"B": 1})
	if built.Len() != 0 || report.ArtistOnlyListens != 18 {
		t.Errorf("%d items and %d listens covered by artist, expected 0 and 18", built.Len(), report.ArtistOnlyListens)
	}
}

func TestPaperRowsAreSessionFractions(t *testing.T) {
	setFixedConfigs(t)
	rows := makeSessionRows("u", 5, "a b a b c | c a | a c | b")
	built, _ := buildDecoded(t, Options{Kind: table.Paper}, rows)
	assertRow(t, &built.Next, &built.Titles, "a", map[string]float64{"a": 1.0 / 3, "b": 1.0 / 3, "c": 2.0 / 3})
	assertRow(t, &built.Next, &built.Titles, "c", map[string]float64{"a": 1.0 / 3})

	setForTest(t, &paperConfig.window, 1)
	built, _ = buildDecoded(t, Options{Kind: table.Paper}, makeSessionRows("u", 5, "a b c d a b | a d"))
	assertRow(t, &built.Next, &built.Titles, "a", map[string]float64{"b": 0.5, "d": 0.5})
}
