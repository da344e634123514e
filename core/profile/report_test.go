package profile_test

import (
	"maps"
	"reflect"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/core/track"
)

func getWeightsByName(c *catalog.Catalog, p *profile.Profile) map[string]float32 {
	weights := map[string]float32{}
	for _, kind := range []profile.Kind{profile.Artist, profile.Tag} {
		for _, preference := range p.GetTopPreferences(kind, make([]profile.Preference, 1000)) {
			weights[preference.Name(c)] = preference.Weight
		}
	}
	return weights
}

// The incremental profile's catalog grows with each play. The replayed profile's contains all tracks from the start.
func TestIncrementalUpdatesEqualReplay(t *testing.T) {
	fullCatalog, events := simulateDecade(60_000)
	events = events[:20_000]
	growingCatalog := catalog.New(nil)
	incremental := profile.New(growingCatalog)
	for i, event := range events {
		event.Item = growingCatalog.Add(new(fullCatalog.Track(event.Item)))
		incremental.Advance(event.At - dayMs/2)
		incremental.Observe(event)
		if i%16 == 0 {
			incremental.GetTopPreferences(profile.Tag, nil)
		}
	}
	expected := getWeightsByName(fullCatalog, replayEvents(fullCatalog, events))
	if len(expected) < 20 {
		t.Fatalf("the replayed profile has %d concepts, expected at least 20", len(expected))
	}
	if actual := getWeightsByName(growingCatalog, incremental); !maps.Equal(actual, expected) {
		t.Errorf("incremental weights = %v, expected %v", actual, expected)
	}
	reported, actual := profile.New(fullCatalog), map[string]float32{}
	for _, interest := range reported.BuildReport(events, events[len(events)-1].At) {
		if weight := reported.Weight(interest.Concept); weight > 0 {
			actual[interest.Name(fullCatalog)] = weight
		}
	}
	if !maps.Equal(actual, expected) {
		t.Errorf("preferences in the report = %v, expected %v", actual, expected)
	}
}

func TestTimelineContainsDailyWeights(t *testing.T) {
	s := newScenario(30, phase{days: 20, listens: 3}, phase{days: 20})
	timeline := s.reportTarget().Timeline
	for day := range s.dayCount {
		s.dayCount = day + 1
		if expected := (profile.Point{At: s.getEndTime(), Weight: s.reportTarget().Weight}); timeline[day] != expected {
			t.Fatalf("timeline[%d] = %v, expected %v", day, timeline[day], expected)
		}
	}
	if actual := len(newScenario(5, phase{days: 3650, listens: 1}).reportTarget().Timeline); actual < 100 || actual > 120 {
		t.Errorf("a 10-year timeline has %d points, expected 100 to 120", actual)
	}
}

func TestReportIgnoresLaterPlays(t *testing.T) {
	s := newScenario(30, phase{days: 20, listens: 3})
	expected, dayCount := s.reportTarget(), s.dayCount
	s.addPhases(phase{days: 20, listens: 9})
	s.dayCount = dayCount
	if actual := s.reportTarget(); !reflect.DeepEqual(actual, expected) {
		t.Errorf("interest = %v, expected %v", actual, expected)
	}
}

func TestRareTagsHaveHigherWeight(t *testing.T) {
	c := catalog.New(nil)
	p := profile.New(c)
	for i := range 200 {
		p.Observe(c.AddPlay(&track.Play{Track: track.Track{Title: string(rune('一' + i)), Tags: []string{[]string{"rock", "pop"}[i%2]}}}))
	}
	for at := int64(400 * dayMs); at < 420*dayMs; at += dayMs {
		p.Observe(c.AddPlay(&track.Play{Track: track.Track{Title: "Both", Tags: []string{"rock", "krautrock"}}, At: at}))
	}
	if weights := getWeightsByName(c, p); weights["krautrock"] <= weights["rock"] || weights["rock"] == 0 {
		t.Errorf("weights = %v, expected krautrock > rock > 0", weights)
	}
	if _, actual := p.ComputeAffinity(c.Add(&track.Track{Title: "Unplayed", Tags: []string{"Krautrock"}})); actual < 0.5 {
		t.Errorf("tag affinity of an unplayed track = %v, expected at least 0.5", actual)
	}
}

func TestRulesOverrideWeight(t *testing.T) {
	reportWithRule := func(s *scenario, rule profile.Rule) profile.Interest {
		p := profile.New(s.catalog)
		p.SetRule(s.target, profile.Muted)
		p.SetRule(s.target, rule)
		return s.reportTargetWith(p)
	}
	if actual := reportWithRule(newScenario(30), profile.Pinned).Weight; actual != 1 {
		t.Errorf("pinned and unplayed: weight = %v, expected 1", actual)
	}
	played := newScenario(30, phase{days: 30, listens: 5})
	if actual := reportWithRule(played, profile.Muted); actual.Weight != 0 || actual.Rule != profile.Muted {
		t.Errorf("muted: weight %v and rule %v, expected 0 and %v", actual.Weight, actual.Rule, profile.Muted)
	}
	if actual, expected := reportWithRule(played, profile.Unruled), played.reportTarget(); !reflect.DeepEqual(actual, expected) {
		t.Errorf("rule removed: interest = %v, expected %v", actual, expected)
	}
}

func TestForgetAppliesOnlyToEarlierPlays(t *testing.T) {
	s := newScenario(30, phase{days: 30, listens: 5})
	until := s.getEndTime()
	reportWithForget := func() profile.Interest {
		p := profile.New(s.catalog)
		p.Forget(s.target, until)
		return s.reportTargetWith(p)
	}
	if actual := reportWithForget().Weight; actual != 0 {
		t.Errorf("weight = %v, expected 0", actual)
	}
	s.addPhases(phase{days: 1, listens: 5})
	// The forgotten listens still count toward the totals, as another artist's would.
	control := newScenario(30, phase{days: 30, listens: 5})
	for i := range control.events {
		if event := &control.events[i]; event.Item == control.addItem("Target") {
			event.Item = control.addItem("Substitute")
		}
	}
	expected := control.addPhases(phase{days: 1, listens: 5}).reportTarget()
	if actual := reportWithForget(); !reflect.DeepEqual(actual, expected) || actual.Trend != profile.Emerging || actual.Timeline[50].Weight != 0 {
		t.Errorf("after new plays: %+v, expected %+v: emerging, with no earlier weight", actual, expected)
	}
}
