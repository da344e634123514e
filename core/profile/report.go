package profile

import (
	"slices"
	"sort"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/internal/memdump"
)

const maxTimelineLength = 120

// An Interest is a concept with the details that a report shows. Its weight is a [Forecaster]'s.
type Interest struct {
	Preference
	Persistence float32
	Trend       Trend
	Rule        Rule
	Timeline    []Point // the learned weight, which ignores Rule
}

// A Point is a weight at a time. All timelines of one report have the same times.
type Point struct {
	At     int64
	Weight float32
}

// BuildReport replays the events at or before at into p, which may have rules but must have observed
// no events. It returns the concepts that have a forecast or a rule, by descending weight.
func (p *Profile) BuildReport(events []catalog.Event, at int64) []Interest {
	return NewReporter(p).finishReport(events, at)
}

// A Reporter retains the timelines of a prefix of the events, so that a report replays only the rest. It samples
// the end of each day that is a multiple of a stride. The stride doubles, so earlier samples remain valid.
type Reporter struct {
	forecaster *Forecaster
	eventCount int

	firstDay, nextDay int32 // nextDay is the first that has not been sampled or skipped
	strideDays        int32
	samples           []sample
}

type sample struct {
	at      int64
	weights []Preference // the learned weights
}

// NewReporter returns a Reporter that updates p, which may have rules but must have observed no events.
func NewReporter(p *Profile) *Reporter { return &Reporter{forecaster: NewForecaster(p), strideDays: 1} }

// Profile returns the profile that was passed to [NewReporter].
func (r *Reporter) Profile() *Profile { return r.forecaster.profile }

// EventCount returns the number of observed events.
func (r *Reporter) EventCount() int { return r.eventCount }

// ObserveEvents observes the events that follow the observed ones, which must be a prefix of events.
func (r *Reporter) ObserveEvents(events []catalog.Event) {
	if len(events) == r.eventCount {
		return
	}
	if r.eventCount == 0 {
		r.firstDay = computeDay(events[0].At)
		r.nextDay = r.firstDay
	}
	r.widenStride(computeDay(events[len(events)-1].At))
	for _, event := range events[r.eventCount:] {
		r.sampleDaysBefore(computeDay(event.At))
		r.forecaster.Observe(event)
	}
	r.eventCount = len(events)
}

// widenStride doubles the stride until the timelines up to lastDay are short enough.
func (r *Reporter) widenStride(lastDay int32) {
	for lastDay-r.firstDay > (maxTimelineLength-1)*r.strideDays {
		r.strideDays *= 2
	}
	r.samples = slices.DeleteFunc(r.samples, func(s sample) bool { return computeDay(s.at)%r.strideDays != 0 })
}

func (r *Reporter) sampleDaysBefore(endDay int32) {
	if endDay <= r.nextDay {
		return
	}
	for day := (r.nextDay + r.strideDays - 1) / r.strideDays * r.strideDays; day < endDay; day += r.strideDays {
		r.addSample(computeDayEnd(day))
	}
	r.nextDay = endDay
}

func (r *Reporter) addSample(at int64) {
	r.Profile().Advance(at)
	concepts := r.forecaster.listConcepts()
	weights := make([]Preference, len(concepts))
	for i, concept := range concepts {
		weights[i] = Preference{concept, r.forecaster.computeLearnedWeight(concept)}
	}
	r.samples = append(r.samples, sample{at, weights})
}

// BuildReport is [Profile.BuildReport], and leaves r unchanged. The observed events must be a prefix of events, and not after at.
func (r *Reporter) BuildReport(events []catalog.Event, at int64) []Interest {
	return memdump.Clone(r, r.Profile().catalog).finishReport(events, at)
}

func (r *Reporter) finishReport(events []catalog.Event, at int64) []Interest {
	r.ObserveEvents(events[:sort.Search(len(events), func(i int) bool { return events[i].At > at })])
	if r.eventCount > 0 {
		r.widenStride(computeDay(at))
		r.sampleDaysBefore(computeDay(at))
	}
	r.addSample(at)

	ranking := r.forecaster.RankConcepts()
	weightsByConcept := make(map[Concept][]float32, len(ranking))
	for _, preference := range ranking {
		weightsByConcept[preference.Concept] = make([]float32, len(r.samples))
	}
	for i, s := range r.samples {
		for _, sampled := range s.weights {
			if weights := weightsByConcept[sampled.Concept]; weights != nil {
				weights[i] = sampled.Weight
			}
		}
	}
	var interests []Interest
	for _, preference := range ranking {
		interests = append(interests, r.buildInterest(preference, weightsByConcept[preference.Concept]))
	}
	return interests
}

func (r *Reporter) buildInterest(preference Preference, weights []float32) Interest {
	timeline, entry := make([]Point, len(weights)), r.Profile().getEntry(preference.Concept)
	for i, weight := range weights {
		timeline[i] = Point{r.samples[i].at, weight}
	}
	lastGapDays := computeDay(timeline[len(timeline)-1].At) - computeDay(timeline[max(len(timeline)-2, 0)].At)
	return Interest{
		Preference: preference, Persistence: r.Profile().computePersistence(entry),
		Trend: classifyTrend(weights, int(r.strideDays), max(int(lastGapDays), 1)), Rule: entry.rule, Timeline: timeline,
	}
}
