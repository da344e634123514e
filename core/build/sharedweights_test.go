package build

import (
	"bytes"
	"testing"
)

func TestSharedWeightIsReachedByEveryListenerOfTheThreshold(t *testing.T) {
	setFixedConfigs(t)
	built, _ := buildDecoded(t, Options{},
		makeSessionRows("u", 5, "a b | a b | a b | a c | a d"), makeSessionRows("fan", 4, "a c | a c | a c | a c | a rare"))
	// The 5th highest counts are 3 for b, 1 for c and d, and 5 for the total.
	assertRow(t, &built.Next, &built.Titles, "a", map[string]float64{"b": 2.0 / 4, "c": 1.0 / 4, "d": 1.0 / 4})

	built, _ = buildDecoded(t, Options{}, makeSessionRows("u", 5, "a b | a x | a y"), makeSessionRows("v", 1, "a b"))
	assertRow(t, &built.Next, &built.Titles, "a", map[string]float64{"b": 1.0 / 3, "x": 1.0 / 3, "y": 1.0 / 3})
}

func TestSmallLogHidesOneListenersNewPlays(t *testing.T) {
	const history = "A/a A/b B/c | B/c A/a C/d"
	buildTables := func(options Options) (before, after []byte) {
		others := makeSessionRows("u", 4, history)
		before, _ = buildEncoded(t, sortIntoStore(t, collectRows(t, others, makeSessionRows("v", 1, history))), options)
		after, _ = buildEncoded(t, sortIntoStore(t, collectRows(t, others, makeSessionRows("v", 1, history+" | A/a A/b | A/a A/b | B/c D/private"))), options)
		return before, after
	}
	if !bytes.Equal(buildTables(Options{})) {
		t.Error("the table depends on one listener's new plays")
	}
	if bytes.Equal(buildTables(Options{CountAllListeners: true})) {
		t.Error("the control with no protection does not depend on those plays")
	}
}
