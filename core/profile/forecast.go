package profile

import (
	"math"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/internal/dense"
)

// The forecast is a weighted mean of a concept's shares of these decayed counts of organic listens.
// A damped count treats n listens of an artist on one day as √n.
const (
	sequenceCounter = iota // decays with each listen
	dayCounter             // damped; decays with active days, so that it carries over a period of inactivity
	monthCounter
	seasonCounter // damped
	counterCount
)

type counters [counterCount]float64

var (
	counterWeights = counters{sequenceCounter: 0.35, dayCounter: 0.15, monthCounter: 0.15, seasonCounter: 0.35}
	// halfLives are in listens, active days, calendar days and calendar days.
	halfLives = counters{sequenceCounter: 300, dayCounter: 1, monthCounter: 32, seasonCounter: 128}

	growthPerListen = math.Exp2(1 / halfLives[sequenceCounter])
)

const (
	// preferenceGain is the increase in the forecast share per unit of Eq. 3's weight above EntryWeight.
	preferenceGain = 0.25
	// midpointShare is the forecast share that has weight 0.5.
	midpointShare = 0.02
	// A concept that is not a preference has a forecast only from this share and this number of listens.
	minShare, minListenCount = 0.01, 2
)

// A Forecaster estimates each concept's share of the next week's listens. Eq. 3 alone is a poorer
// forecast, because it has one time scale and omits concepts below InsertionThreshold.
type Forecaster struct {
	profile   *Profile
	day, tick int32 // of the last organic listen
	// increments grow over time, which is equivalent to decaying every count and takes constant time.
	increments counters
	totals     counters
	entries    [2][]forecastEntry // by Kind, then by ID
	candidates []Concept          // a superset of the concepts that reach minShare
}

type forecastEntry struct {
	counts                               counters
	listenCount, lastDay, lastDayListens int32
	isCandidate                          bool
}

// NewForecaster returns a Forecaster that updates p, which may have rules but must have observed no events.
func NewForecaster(p *Profile) *Forecaster {
	return &Forecaster{profile: p, increments: counters{1, 1, 1, 1}}
}

// Observe updates f and its profile with the next play.
func (f *Forecaster) Observe(event catalog.Event) {
	tags := f.profile.observeEvent(&event)
	if !event.IsOrganicListen() {
		return
	}
	now := &f.profile.clock
	f.advanceIncrements()
	artist := Concept{Artist, f.profile.catalog.Artist(event.Item)}
	increments := f.increments
	if artist.ID != catalog.None {
		entry := f.ensureEntry(artist)
		if entry.lastDay != now.day {
			entry.lastDayListens = 0
		}
		gain := float64(now.repeatGains.get(entry.lastDayListens))
		entry.lastDayListens++
		increments[dayCounter] *= gain
		increments[seasonCounter] *= gain
	}
	f.totals.add(&increments)
	if artist.ID != catalog.None {
		f.countListen(artist, event.At, &increments)
	}
	for _, tag := range tags {
		f.countListen(Concept{Tag, tag.id}, event.At, &increments)
	}
}

// add is unrolled, because loops are slow in WebAssembly.
func (c *counters) add(increments *counters) {
	c[sequenceCounter] += increments[sequenceCounter]
	c[dayCounter] += increments[dayCounter]
	c[monthCounter] += increments[monthCounter]
	c[seasonCounter] += increments[seasonCounter]
}

func (f *Forecaster) ensureEntry(concept Concept) *forecastEntry {
	return dense.EnsureIndex(&f.entries[concept.Kind], concept.ID)
}

// advanceIncrements accounts for one more listen, and for the days since the previous one.
func (f *Forecaster) advanceIncrements() {
	f.scaleIncrement(sequenceCounter, growthPerListen)
	if now := &f.profile.clock; now.day != f.day {
		activeDays, calendarDays := float64(now.tick-f.tick)/ticksPerDay, float64(now.day-f.day)
		f.scaleIncrement(dayCounter, math.Exp2(activeDays/halfLives[dayCounter]))
		f.scaleIncrement(monthCounter, math.Exp2(calendarDays/halfLives[monthCounter]))
		f.scaleIncrement(seasonCounter, math.Exp2(calendarDays/halfLives[seasonCounter]))
		f.day, f.tick = now.day, now.tick
	}
}

// scaleIncrement multiplies the increment of counter by growth, which may be infinite.
// It renormalizes the counts before they can overflow.
func (f *Forecaster) scaleIncrement(counter int, growth float64) {
	const maxIncrement = 1e100
	increment := f.increments[counter] * growth
	if increment > maxIncrement {
		f.totals[counter] /= increment
		for _, entries := range f.entries {
			for id := range entries {
				entries[id].counts[counter] /= increment
			}
		}
		increment = 1
	}
	f.increments[counter] = increment
}

func (f *Forecaster) countListen(concept Concept, at int64, increments *counters) {
	entry := f.ensureEntry(concept)
	entry.lastDay = f.profile.clock.day
	if f.profile.getEntry(concept).isIgnoredAt(at) {
		return
	}
	entry.counts.add(increments)
	entry.listenCount++
	if !entry.isCandidate {
		entry.isCandidate, f.candidates = true, append(f.candidates, concept)
	}
}

// computeShare returns the weighted mean of the shares of entry. It increases only with a listen of that concept.
func (f *Forecaster) computeShare(entry *forecastEntry) (share float64) {
	for i, total := range &f.totals {
		if total > 0 {
			share += counterWeights[i] * entry.counts[i] / total
		}
	}
	return share
}

// isFrequent reports whether entry has a forecast even if it is not a preference.
func (f *Forecaster) isFrequent(entry *forecastEntry) bool {
	return entry.listenCount >= minListenCount && f.profile.clock.day-entry.lastDay <= maxIdleDays && f.computeShare(entry) >= minShare
}

// computeLearnedWeight maps the forecast share of concept to [0, 1), ignoring any pin or mute.
func (f *Forecaster) computeLearnedWeight(concept Concept) float32 {
	entry, preferenceWeight := f.ensureEntry(concept), f.profile.computeLearnedWeight(f.profile.getEntry(concept), 0)
	if preferenceWeight == 0 && !f.isFrequent(entry) {
		return 0
	}
	share := f.computeShare(entry) * (1 + preferenceGain*float64(preferenceWeight-EntryWeight))
	return float32(share / (share + midpointShare))
}

// listConcepts returns the concepts that have a forecast or a rule.
func (f *Forecaster) listConcepts() []Concept {
	var concepts []Concept
	for _, kind := range []Kind{Artist, Tag} {
		for _, id := range f.profile.pruneActiveIDs(kind) {
			concepts = append(concepts, Concept{kind, id})
		}
	}
	f.candidates = slices.DeleteFunc(f.candidates, func(concept Concept) bool {
		entry := f.ensureEntry(concept)
		entry.isCandidate = f.isFrequent(entry)
		return !entry.isCandidate
	})
	for _, concept := range f.candidates {
		if !f.profile.getEntry(concept).isActive {
			concepts = append(concepts, concept)
		}
	}
	return concepts
}

// RankConcepts returns the concepts that have a forecast or a rule, by descending weight. A pin's weight is 1 and a mute's is 0.
func (f *Forecaster) RankConcepts() []Preference {
	var ranking []Preference
	for _, concept := range f.listConcepts() {
		weight := f.profile.Weight(concept)
		if f.profile.getEntry(concept).rule == Unruled {
			weight = f.computeLearnedWeight(concept)
		}
		ranking = append(ranking, Preference{concept, weight})
	}
	slices.SortFunc(ranking, f.profile.comparePreferences)
	return ranking
}
