package build

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestRelatedRowsAreCosinesOfListenerSets(t *testing.T) {
	built, _ := buildDecoded(t, Options{CountAllListeners: true},
		makeSessionRows("u", 5, "a near | b | b | popular | dissimilar"), makeSessionRows("v", 4, "b | rare"), makeSessionRows("w", 1, "rare"),
		makeSessionRows("x", maxRareListenerCount-4, "popular"), makeSessionRows("y", maxRareListenerCount-5, "dissimilar"))
	// The 9 listeners of b are coarsened to 7.
	assertRow(t, &built.Related, &built.Titles, "a", map[string]float64{"b": 5 / math.Sqrt(5*7)})
	assertRow(t, &built.Related, &built.Titles, "b", map[string]float64{"a": 5 / math.Sqrt(5*7), "near": 5 / math.Sqrt(5*7)})
	assertRow(t, &built.Related, &built.Titles, "rare", map[string]float64{})
}

func TestRelatedRowsHideOneListenersOrder(t *testing.T) {
	others := makeSessionRows("u", 4, "a | b | c")
	buildWith := func(plays string) string {
		data, _ := buildEncoded(t, sortIntoStore(t, collectRows(t, others, makeSessionRows("v", 1, plays))), Options{})
		return string(data)
	}
	if buildWith("a b | c") != buildWith("c a a | b") {
		t.Error("the table depends on the order of one listener's plays")
	}
}

func TestRelatedRowsHideWhichItemOneListenerPlayed(t *testing.T) {
	buildWith := func(title string) string {
		rows := collectRows(t, makeSessionRows("u", 5, "a | b | c"), makeSessionRows("v", 1, title))
		data, _ := buildEncoded(t, sortIntoStore(t, rows), Options{})
		return string(data)
	}
	if buildWith("a") != buildWith("b") {
		t.Error("the table shows which item has a sixth listener")
	}
}

func TestRelatedRowsAreBounded(t *testing.T) {
	var titles []string
	for i := range 200 {
		titles = append(titles, fmt.Sprintf("%03d", i))
	}
	rows := makeSessionRows("u", 5, strings.Join(titles, " | "))
	built, _ := buildDecoded(t, Options{CountAllListeners: true}, rows)
	for item := range built.Len() {
		if targets, _ := built.Related.At(item); len(targets) < maxRelatedLength/2 || len(targets) > maxRelatedLength {
			t.Errorf("item %d has %d entries, expected %d to %d", item, len(targets), maxRelatedLength/2, maxRelatedLength)
		}
	}

	setForTest(t, &maxRelatedSteps, 200*200)
	built, _ = buildDecoded(t, Options{CountAllListeners: true}, rows, makeSessionRows("v", 5, "a | b"))
	if actual := built.Related.Entries(); actual != 2 {
		t.Errorf("%d entries within the step limit, expected only the 2 of the short histories", actual)
	}
}

func TestEveryRelatedPairReachesThreshold(t *testing.T) {
	atThresholdCount := 0
	for seed := range uint64(10) {
		rows := generateRandomLog(rand.New(rand.NewPCG(seed, 7)))
		built, _ := buildDecoded(t, Options{MinListeners: 3}, rows)
		listenersByDisclosure := findListenersByDisclosure(rows)
		getListeners := func(item int) map[string]bool {
			return listenersByDisclosure[listDisclosures(built.Name(item))[0]]
		}
		for item := range built.Len() {
			targets, _ := built.Related.At(item)
			for _, target := range targets {
				sharedCount := 0
				for listener := range getListeners(item) {
					sharedCount += int(boolToUint(getListeners(int(target))[listener]))
				}
				if sharedCount < 3 {
					t.Errorf("seed %d: items %d and %d are related with %d listeners, expected at least 3", seed, item, target, sharedCount)
				}
				atThresholdCount += int(boolToUint(sharedCount == 3))
			}
		}
	}
	if atThresholdCount == 0 {
		t.Error("no pair is exactly at the threshold")
	}
}
