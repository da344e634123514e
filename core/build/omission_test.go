package build

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/simulate"
)

// An observation contains, for each item, what an attacker reads from one or more tables.
type observation map[track.Key]itemObservation

type itemObservation struct{ popularity, rowLength float64 }

// observeTables returns the mean over nightCount tables. On each night, listener 0 has one more play,
// which redraws the content sample. filter receives every other listener.
func observeTables(t *testing.T, store *Store, options Options, nightCount int, filter func(int, []Play) []Play) observation {
	mean := observation{}
	for night := range nightCount {
		options.FilterHistory = func(listener int, history []Play) []Play {
			if listener == 0 {
				return append(history, Play{At: history[len(history)-1].At + int64(night+1), Item: history[0].Item})
			}
			return filter(listener, history)
		}
		built, _, err := CountTable(t.Context(), store, options)
		requireNoError(t, err)
		for item := range built.Len() {
			key := new(built.Name(item)).Key()
			next, _ := built.Next.At(item)
			near, _ := built.Near.At(item)
			related, _ := built.Related.At(item)
			mean[key] = itemObservation{
				mean[key].popularity + float64(built.Popularity[item])/float64(nightCount),
				mean[key].rowLength + float64(len(next)+len(near)+len(related))/float64(nightCount),
			}
		}
	}
	return mean
}

const guessCount = 100

// countCorrectGuesses returns how many of the guessCount items with the highest score are in isPlayed.
func countCorrectGuesses(items observation, isPlayed map[track.Key]bool, computeScore func(track.Key) float64) (correctCount int) {
	keys := make([]track.Key, 0, len(items))
	for key := range items {
		keys = append(keys, key)
	}
	slices.SortFunc(keys, func(a, b track.Key) int {
		return cmp.Or(cmp.Compare(computeScore(b), computeScore(a)), cmp.Compare(a.Title, b.Title), cmp.Compare(a.Artist, b.Artist))
	})
	for _, key := range keys[:guessCount] {
		correctCount += int(boolToUint(isPlayed[key]))
	}
	return correctCount
}

// An attackScenario compares the tables from before and after a change to one victim's history.
type attackScenario struct {
	store      *Store
	nightCount int
	getEarlier func(history []Play) []Play // the victim's history before the change
	maxRatio   float64                     // of an attack's correct guesses to the baseline's
}

// runAttacks returns, for each attack, the mean number of correct guesses of a victim's tracks.
func runAttacks(t *testing.T, options Options, scenario attackScenario, victimCount int) (baseline float64, byAttack map[string]float64) {
	store, byAttack := scenario.store, map[string]float64{}
	after := observeTables(t, store, options, scenario.nightCount, func(_ int, history []Play) []Play { return history })
	for victim := 1; victim <= victimCount; victim++ {
		before := observeTables(t, store, options, scenario.nightCount, func(listener int, history []Play) []Play {
			if listener == victim {
				return scenario.getEarlier(history)
			}
			return history
		})
		history, err := store.ReadHistory(victim)
		requireNoError(t, err)
		isPlayed := map[track.Key]bool{}
		for _, play := range history {
			key := new(store.Track(play.Item)).Key()
			isPlayed[key] = isPlayed[key] || !play.Skip
		}
		getMeanShare := func(computeScore func(track.Key) float64) float64 {
			return float64(countCorrectGuesses(after, isPlayed, computeScore)) / float64(victimCount)
		}
		getPopularityDelta := func(key track.Key) float64 { return after[key].popularity - before[key].popularity }
		getRowLengthDelta := func(key track.Key) float64 { return after[key].rowLength - before[key].rowLength }
		baseline += getMeanShare(func(key track.Key) float64 { return after[key].popularity })
		byAttack["popularity"] += getMeanShare(getPopularityDelta)
		byAttack["row length"] += getMeanShare(getRowLengthDelta)
		byAttack["both"] += getMeanShare(func(key track.Key) float64 { return getPopularityDelta(key) + getRowLengthDelta(key) })
		byAttack["new items"] += getMeanShare(func(key track.Key) float64 { return after[key].popularity / (1 + before[key].popularity) })
	}
	return baseline, byAttack
}

func simulateAttackStore(t *testing.T, listenerCount, trackCount int) *Store {
	dataset, err := simulate.New(simulate.Options{Seed: 1, Listeners: listenerCount, Tracks: trackCount, Plays: 50_000, Days: 300})
	requireNoError(t, err)
	collector := collectRows(t)
	for listener, play := range dataset.Plays() {
		requireNoError(t, collector.Add(fmt.Sprint("u", listener), play))
	}
	return sortIntoStore(t, collector)
}

func TestDifferencingIsNoBetterThanGuessingPopularTracks(t *testing.T) {
	store := simulateAttackStore(t, 100, 3000)
	removeAll := func([]Play) []Play { return nil }
	for name, scenario := range map[string]attackScenario{
		"a listener joins":             {store, 1, removeAll, 1},
		"a listener joins a small log": {simulateAttackStore(t, 20, 1000), 1, removeAll, 1},
		"a listener adds plays":        {store, 1, func(history []Play) []Play { return history[:len(history)/2] }, 1},
		// The worst case: nobody else joins or listens. Only the roster sample remains, and the attack ties with the baseline.
		"mean of 8 tables on either side": {store, 8, removeAll, 1.15},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			baseline, byAttack := runAttacks(t, Options{}, scenario, 6)
			t.Logf("most popular: %.1f, attacks: %v", baseline, byAttack)
			for attack, correctCount := range byAttack {
				if correctCount > scenario.maxRatio*baseline {
					t.Errorf("attack %q guesses %.1f tracks, expected at most %v times the baseline of %.1f", attack, correctCount, scenario.maxRatio, baseline)
				}
			}
		})
	}
	t.Run("control without omission", func(t *testing.T) {
		baseline, byAttack := runAttacks(t, Options{CountAllListeners: true}, attackScenario{store: store, nightCount: 1, getEarlier: removeAll}, 6)
		t.Logf("most popular: %.1f, attacks: %v", baseline, byAttack)
		if byAttack["both"] < 1.5*baseline {
			t.Errorf("the attack guesses %.1f tracks, expected far more than the baseline of %.1f", byAttack["both"], baseline)
		}
	})
}

// listOmittedListeners returns the indexes of the listeners that a build of store omits.
func listOmittedListeners(t *testing.T, store *Store) (omitted []int) {
	b := newBuilder(t.Context(), store, Options{})
	requireNoError(t, b.omitListeners())
	requireNoError(t, b.forEachHistory(func(listener int32, history []Play) {
		if history == nil {
			omitted = append(omitted, int(listener)-1)
		}
	}))
	return omitted
}

func TestRosterSampleOutlastsNewPlays(t *testing.T) {
	const nightCount = 10
	rows := makeSessionRows("u", 100, "a b")
	omissionCounts := map[int]int{}
	for night := range nightCount {
		rows = append(rows, logRow{"u0", track.Play{At: int64(night+10) * minuteMs, Track: track.Track{Title: "a"}}})
		for _, listener := range listOmittedListeners(t, sortIntoStore(t, collectRows(t, rows))) {
			omissionCounts[listener]++
		}
	}
	alwaysOmittedCount := 0
	for _, count := range omissionCounts {
		alwaysOmittedCount += int(boolToUint(count == nightCount))
	}
	if alwaysOmittedCount != 8 || len(omissionCounts) < 30 {
		t.Errorf("%d listeners are always omitted and %d at least once, expected 8 and at least 30", alwaysOmittedCount, len(omissionCounts))
	}
}

func TestPriorExcludesOmittedListeners(t *testing.T) {
	store := sortIntoStore(t, collectRows(t, simulateRows(t)[:4000]))
	omitted := listOmittedListeners(t, store)
	exampleSets, err := SampleExamples(t.Context(), store, Options{}, 1000)
	requireNoError(t, err)
	expectedSets, err := SampleExamples(t.Context(), store, Options{CountAllListeners: true, usesSharedWeights: true, FilterHistory: func(listener int, history []Play) []Play {
		if slices.Contains(omitted, listener) {
			return nil
		}
		return history
	}}, 1000)
	requireNoError(t, err)
	if len(omitted) == 0 || !reflect.DeepEqual(exampleSets, expectedSets) {
		t.Errorf("the %d example sets differ from the %d of the log without listeners %v", len(exampleSets), len(expectedSets), omitted)
	}
}

func TestOmittedCount(t *testing.T) {
	makeListeners := func(listenerCount, variantCount int) []listenerSummary {
		return slices.Repeat([]listenerSummary{{variantCount: variantCount}}, listenerCount)
	}
	for name, testCase := range map[string]struct {
		listeners []listenerSummary
		expected  int
	}{
		"at the threshold":                {makeListeners(5, 1000), 0},
		"few listeners and tracks":        {makeListeners(9, 10), 0},
		"few listeners":                   {makeListeners(6, 1000), 1},
		"limited to a third":              {makeListeners(20, 10), 6},
		"5 in each sample":                {makeListeners(40, 10), 10},
		"limited to a fifth":              {makeListeners(60, 10), 12},
		"8 in each sample":                {makeListeners(100, 10), 16},
		"the square root":                 {makeListeners(10_000, 10), 100},
		"long histories among many short": {append(makeListeners(100, 1000), makeListeners(900, 1)...), 158},
	} {
		if actual := computeOmittedCount(testCase.listeners, DefaultMinListeners); actual != testCase.expected {
			t.Errorf("%s: %d listeners are omitted, expected %d", name, actual, testCase.expected)
		}
	}
}

func TestPopularityIsCoarsened(t *testing.T) {
	for listenerCount, expected := range map[int]int32{5: 5, 6: 5, 7: 7, 9: 7, 10: 10, 27: 20, 28: 28, 100: 80} {
		built, _ := buildDecoded(t, Options{CountAllListeners: true}, makeSessionRows("u", listenerCount, "a"))
		if built.Popularity[0] != expected {
			t.Errorf("popularity of %d listeners = %d, expected %d", listenerCount, built.Popularity[0], expected)
		}
	}
}
