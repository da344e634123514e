package listmodel

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/dense"
)

const (
	trainingEventCount = 12_000 // the latest events, in which the anchors lie
	maxAnchorCount     = 32
	candidateCount     = 64 // for each anchor and target

	openingListenCount = 3 // a session's first listens are its context, and the others its labels
	minSessionListens  = 8
)

// An anchor is a past session, at whose start the lists could have been requested.
type anchor struct{ start, openingEnd, end int }

// A trainer replays a history, and at each anchor labels candidates by what the user played next.
type trainer struct {
	extractor
	events   []catalog.Event
	rng      *rand.Rand
	examples [fittedTargetCount]exampleSet

	candidates []catalog.Item
	stamps     dense.Column[int32] // by canonical item: stamp if it is marked
	stamp      int32
}

// fit sets the model's weights from events[:trainingCount], and returns the statistics of those events.
func (m *Model) fit(events []catalog.Event, trainingCount int) *Stats {
	stats := newStats(m.catalog)
	stats.reserve(events)
	t := trainer{events: events[:trainingCount], rng: rand.New(rand.NewPCG(0, 0)), extractor: extractor{
		catalog: m.catalog, stats: stats, context: &m.context, profile: profile.New(m.catalog),
		isSuppressed: func(profile.Concept) bool { return false }, listedCounts: m.listedCounts,
	}}
	for i, base := range baseWeights {
		isDisabled := func(t term) bool { return featureInfo[t.feature].group&m.Disabled != 0 }
		m.weights[i] = weights{base.bias, slices.DeleteFunc(slices.Clone(base.terms), isDisabled)}
	}
	for i := range t.examples {
		t.examples[i].base = m.weights[i]
	}
	if m.Disabled&PersonalFit == 0 {
		t.collectExamples()
	}
	for i := range t.examples {
		m.weights[i] = t.examples[i].fit(regularization[i])
	}
	stats.update(t.events)
	m.retentionHours = computeRetentionHours(stats)
	// The library's counts include the plays after each anchor, so they join only now.
	stats.addLibrary(m.library)
	return stats
}

func computeRetentionHours(stats *Stats) float32 {
	return 24 * float32(stats.intervals.fitRetention().scale)
}

func (t *trainer) collectExamples() {
	start := max(len(t.events)-trainingEventCount, 0)
	profileCount := max(start-trainingEventCount/4, 0)
	for i, a := range findAnchors(t.events, start) {
		t.stats.update(t.events[:a.start])
		for _, event := range t.events[profileCount:a.start] {
			t.profile.Observe(event)
		}
		if profileCount = a.start; i%8 == 0 {
			t.retentionHours = computeRetentionHours(t.stats)
		}
		at := t.events[a.start].At
		t.setTime(at)
		t.context.build(t.stats, nil, at)
		t.addWindowExamples(seenInWeek, a.start, 7*decay.DayMs)
		t.addWindowExamples(idleInMonth, a.start, 30*decay.DayMs)

		t.context.build(t.stats, t.events[a.start:a.openingEnd], at)
		t.addExamples(seenInSession, t.events[a.start:a.openingEnd], t.events[a.openingEnd:a.end])
	}
}

// findAnchors returns up to maxAnchorCount evenly spaced sessions that begin after index start.
func findAnchors(events []catalog.Event, start int) []anchor {
	var sessions []anchor
	current, listenCount := anchor{}, 0
	for i := start + 1; i < len(events); i++ {
		if events[i].At-events[i-1].At > track.SessionGapMs {
			if current.end = i; current.start > 0 && listenCount >= minSessionListens {
				sessions = append(sessions, current)
			}
			current, listenCount = anchor{start: i}, 0
		}
		if events[i].IsOrganicListen() {
			if listenCount++; listenCount == openingListenCount {
				current.openingEnd = i + 1
			}
		}
	}
	anchors := make([]anchor, min(len(sessions), maxAnchorCount))
	for i := range anchors {
		anchors[i] = sessions[(i+1)*len(sessions)/len(anchors)-1]
	}
	return anchors
}

// addWindowExamples labels by the durationMs after the event at start, if the history covers all of that.
func (t *trainer) addWindowExamples(goal target, start int, durationMs int64) {
	if end := catalog.CountEventsBefore(t.events, t.events[start].At+durationMs); end < len(t.events) {
		t.addExamples(goal, nil, t.events[start:end])
	}
}

func (t *trainer) addExamples(goal target, context, future []catalog.Event) {
	t.sampleCandidates(goal, context)
	t.stamp++
	for i := range future {
		if future[i].IsOrganicListen() {
			t.mark(future[i].Item)
		}
	}
	var x featureVector
	for _, item := range t.candidates {
		t.extract(item, &x)
		t.examples[goal].add(&x, t.stamps.Get(t.catalog.Canonical(item)) == t.stamp)
	}
	t.examples[goal].endQuery()
}

// mark stamps item, and reports whether it was unmarked.
func (t *trainer) mark(item catalog.Item) bool {
	stamp := t.stamps.Ensure(t.catalog.Canonical(item))
	wasUnmarked := *stamp != t.stamp
	*stamp = t.stamp
	return wasUnmarked
}

// sampleCandidates draws items that could lead a list, without a scan of the catalog:
// from the context's links, and from past events at log-uniform lags.
func (t *trainer) sampleCandidates(goal target, context []catalog.Event) {
	t.stamp++
	t.candidates = t.candidates[:0]
	for _, event := range context {
		t.mark(event.Item)
	}
	past := t.stats.events
	if goal == idleInMonth {
		past = past[:catalog.CountEventsBefore(past, past[len(past)-1].At-30*decay.DayMs)]
	}
	const minLag, attemptsPerCandidate = 50, 4
	maxExponent := math.Log2(1 + float64(len(past))/minLag)
	for i := 0; i < attemptsPerCandidate*candidateCount && len(t.candidates) < candidateCount && len(past) > 0; i++ {
		lag := int(minLag * (math.Exp2(t.rng.Float64()*maxExponent) - 1))
		item := past[max(len(past)-1-lag, 0)].Item
		if linked := t.context.items.ids; i%2 == 0 && len(linked) > 0 && goal == seenInSession {
			item = t.drawLinkedItem(linked)
		}
		if t.isEligible(goal, item) && !t.isArtistFull(item) && t.mark(item) {
			t.candidates = append(t.candidates, item)
		}
	}
}

// isArtistFull mirrors the lists' cap on an artist, so that the fit does not learn to rank one album.
func (t *trainer) isArtistFull(item catalog.Item) bool {
	const maxPerArtist = 3
	artist, count := t.catalog.Artist(item), 0
	for _, other := range t.candidates {
		count += int(fastmath.IntIndicator(t.catalog.Artist(other) == artist))
	}
	return artist != catalog.None && count >= maxPerArtist
}

// drawLinkedItem returns the most strongly linked of a few random items.
func (t *trainer) drawLinkedItem(linked []catalog.Item) (best catalog.Item) {
	const tournamentSize = 6
	bestStrength := float32(-1)
	for range tournamentSize {
		i := t.rng.IntN(len(linked))
		if links := &t.context.items.links[i]; links.follow+links.near+links.Table > bestStrength {
			best, bestStrength = linked[i], links.follow+links.near+links.Table
		}
	}
	return best
}

func (t *trainer) isEligible(goal target, item catalog.Item) bool {
	const minIdleHours, minRestHours decay.Hour = 30 * 24, 6
	stats := t.stats.Item(item)
	if goal == idleInMonth {
		return stats.listenCount >= MinForgottenListens && t.now-stats.lastHour >= minIdleHours
	}
	return stats.listenCount > 0 && t.now-stats.lastHour >= minRestHours
}

// MinForgottenListens is the number of listens from which an idle item counts as a former favorite.
const MinForgottenListens = 4
