package main

import (
	"math"
	"reflect"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/core/track"
)

// One artist is played daily for 140 days, and then another for 140.
func TestMetricsForAbruptShift(t *testing.T) {
	const weekCount = 36 // after the warm-up
	c := catalog.New(nil)
	var events []catalog.Event
	for day := range int64(280) {
		events = append(events, c.AddPlay(&track.Play{Track: track.Track{Title: "Song", Artist: []string{"Old", "New"}[day/140]}, At: day * decay.DayMs}))
	}
	user := newUserHistory(c, events)
	for _, test := range []struct{ halfLifeDays, missedWeeks, lagDays float64 }{
		{10.5, 2, 10},
		{math.Inf(1), 20, math.Inf(1)},
	} {
		var actual metrics
		rankings := computeDailyRankings(user, newDecayMethod(test.halfLifeDays).newModel(c), profile.Artist, 1)
		actual.addForecasts(user, rankings, profile.Artist, 1)
		actual.addShifts(user, rankings, profile.Artist)
		hitRate := []float64{(weekCount - test.missedWeeks) / weekCount}
		expected := metrics{precisions: hitRate, coverages: hitRate, adoptionLags: []float64{test.lagDays}, removalLags: []float64{test.lagDays + 1}}
		if !reflect.DeepEqual(actual, expected) {
			t.Errorf("halfLifeDays %v: metrics = %+v, expected %+v", test.halfLifeDays, actual, expected)
		}
	}
}
