package profile_test

import (
	"math"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/core/track"
)

// Every decayed count of a periodic history gives the same share. 10 years renormalize the counts many times.
func TestWeightEncodesShareOfListens(t *testing.T) {
	c := catalog.New(nil)
	var events []catalog.Event
	for day := range int64(3650) {
		for i, artist := range []string{"Alder", "Birch", "Cedar", "Elm"} {
			play := track.Play{Track: track.Track{Title: "Song", Artist: artist, Tags: []string{[]string{"folk", "jazz"}[i%2]}}, At: day * dayMs}
			events = append(events, c.AddPlay(&play))
		}
	}
	p := profile.New(c)
	report := p.BuildReport(events, events[len(events)-1].At)
	if len(report) != 6 {
		t.Fatalf("the report has %d concepts, expected 4 artists and 2 tags", len(report))
	}
	for _, interest := range report {
		share := map[profile.Kind]float64{profile.Artist: 0.25, profile.Tag: 0.5}[interest.Kind]
		share *= 1 + 0.25*float64(p.Weight(interest.Concept)-profile.EntryWeight)
		if expected := share / (share + 0.02); !(math.Abs(float64(interest.Weight)-expected) < 0.001) {
			t.Errorf("weight of %s = %v, expected %v", interest.Name(c), interest.Weight, expected)
		}
	}
}

func TestForecastSurvivesCenturyOfInactivity(t *testing.T) {
	active := phase{days: 20, listens: 30}
	actual := newScenario(30, active).addInactiveDays(36_500).addPhases(active).reportTarget().Weight
	if !(actual > 0.95 && actual < 1) {
		t.Errorf("weight = %v, expected from 0.95 to 1", actual)
	}
}

func TestSkipsLowerForecast(t *testing.T) {
	skipped := newScenario(30, phase{days: 40, listens: 1, skips: 6}).reportTarget().Weight
	if unskipped := newScenario(30, phase{days: 40, listens: 1}).reportTarget().Weight; skipped >= unskipped {
		t.Errorf("weight with skips = %v, expected below %v", skipped, unskipped)
	}
}

func TestSingleListenHasNoForecast(t *testing.T) {
	if actual := newScenario(2, phase{days: 1, listens: 1}).reportTarget().Weight; actual != 0 {
		t.Errorf("weight = %v, expected 0", actual)
	}
}
