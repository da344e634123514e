package profile_test

import (
	"fmt"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/core/track"
)

const (
	dayMs      = 24 * 60 * 60 * 1000
	warmUpDays = 30
)

// A scenario is a synthetic history: scripted daily plays of one target artist,
// padded with listens of 10 other artists to a constant daily volume.
type scenario struct {
	catalog       *catalog.Catalog
	events        []catalog.Event
	target        profile.Concept
	listensPerDay int
	dayCount      int
}

// A phase is a number of days, and the target's organic listens, skips and recommended listens on each.
type phase struct{ days, listens, skips, recommended int }

// newScenario returns warmUpDays without the target, followed by phases.
func newScenario(listensPerDay int, phases ...phase) *scenario {
	s := &scenario{catalog: catalog.New(nil), listensPerDay: listensPerDay}
	s.target = profile.Concept{Kind: profile.Artist, ID: s.catalog.Artist(s.addItem("Target"))}
	return s.addPhases(phase{days: warmUpDays}).addPhases(phases...)
}

func (s *scenario) addItem(artist string) catalog.Item {
	return s.catalog.Add(&track.Track{Title: "Song", Artist: artist})
}

func (s *scenario) addPhases(phases ...phase) *scenario {
	for _, next := range phases {
		for range next.days {
			s.addDay(next)
		}
	}
	return s
}

func (s *scenario) addDay(counts phase) {
	at, targetItem := int64(s.dayCount)*dayMs, s.addItem("Target")
	addPlays := func(count int, event catalog.Event) {
		for range count {
			at += 60_000
			event.At, event.PlayedMs = at, catalog.Unknown
			s.events = append(s.events, event)
		}
	}
	addPlays(counts.listens, catalog.Event{Item: targetItem})
	addPlays(counts.skips, catalog.Event{Item: targetItem, Skip: true})
	addPlays(counts.recommended, catalog.Event{Item: targetItem, Chosen: true})
	for i := range s.listensPerDay - counts.listens {
		addPlays(1, catalog.Event{Item: s.addItem(fmt.Sprint("Other ", i%10))})
	}
	s.dayCount++
}

func (s *scenario) addInactiveDays(count int) *scenario {
	s.dayCount += count
	return s
}

// computeTimeSeries returns the target's weight and persistence at the end of each day after the warm-up.
func (s *scenario) computeTimeSeries(params profile.Params) (weights, persistences []float32) {
	p, events := params.New(s.catalog), s.events
	for endAt := int64(warmUpDays+1) * dayMs; endAt <= int64(s.dayCount)*dayMs; endAt += dayMs {
		for ; len(events) > 0 && events[0].At < endAt; events = events[1:] {
			p.Observe(events[0])
		}
		p.Advance(endAt - 1)
		weights, persistences = append(weights, p.Weight(s.target)), append(persistences, p.Persistence(s.target))
	}
	return weights, persistences
}

// computeWeights returns the daily weights under Eq. 3.
func (s *scenario) computeWeights() []float32 {
	weights, _ := s.computeTimeSeries(profile.Defaults)
	return weights
}

// computeUndecayedWeights returns the daily weights under Eq. 2.
func (s *scenario) computeUndecayedWeights() []float32 {
	params := profile.Defaults
	params.Lambda = 0
	weights, _ := s.computeTimeSeries(params)
	return weights
}

func (s *scenario) getEndTime() int64 { return int64(s.dayCount)*dayMs - 1 }

// reportTargetWith returns the target's entry in the report of p, or the zero Interest.
func (s *scenario) reportTargetWith(p *profile.Profile) profile.Interest {
	for _, interest := range p.BuildReport(s.events, s.getEndTime()) {
		if interest.Concept == s.target {
			return interest
		}
	}
	return profile.Interest{}
}

func (s *scenario) reportTarget() profile.Interest { return s.reportTargetWith(profile.New(s.catalog)) }
