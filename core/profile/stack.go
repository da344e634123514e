package profile

import (
	"slices"

	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/internal/dense"
)

// A stackEntry is a concept's record in the history stack (section 2.1). It is evaluated
// lazily: persistence decreases monotonically between plays, so the result equals
// that of a daily pass over every concept.
type stackEntry struct {
	conceptStats
	forgottenUntil int64 // if isForgotten, plays at or before this time are ignored
	isForgotten    bool
	rule           Rule
	isActive       bool // is in Profile.activeIDs
}

// isIgnoredAt reports whether [Profile.Forget] applies to a play at the given time.
func (entry *stackEntry) isIgnoredAt(at int64) bool {
	return entry.isForgotten && at <= entry.forgottenUntil
}

// conceptStats is the part of a stackEntry that removal resets (section 4.5).
type conceptStats struct {
	occurrences    float32 // the windowed N as of lastTick; 0 if not in the stack
	firstTick      int32   // d
	lastTick       int32
	lastDay        int32
	lastDayListens int32

	isPreference  bool
	insertionTick int32
	feedback      float32 // the sum of Eq. 2's increments
}

// emptyEntry is shared by all concepts that have no entry. It is never written.
var emptyEntry stackEntry

// getEntry returns the entry of concept for reading.
func (p *Profile) getEntry(concept Concept) *stackEntry {
	if entries := p.stack[concept.Kind]; uint(concept.ID) < uint(len(entries)) {
		return &entries[concept.ID]
	}
	return &emptyEntry
}

// ensureEntry returns the entry of concept for writing.
func (p *Profile) ensureEntry(concept Concept) *stackEntry {
	return dense.EnsureIndex(&p.stack[concept.Kind], concept.ID)
}

// computePersistence evaluates Eq. 1, P = N / (D − d), over an exponential window.
// It returns 0 for a concept that has been removed from the stack.
func (p *Profile) computePersistence(entry *stackEntry) float32 {
	now := &p.clock
	if entry.occurrences == 0 || now.day-entry.lastDay > maxIdleDays {
		return 0
	}
	persistence := entry.occurrences * now.decayFactors.get(now.tick-entry.lastTick) / now.spanDays.get(now.tick-entry.firstTick)
	threshold := p.params.CandidateThreshold
	if entry.isPreference {
		threshold = p.params.RemovalThreshold
	}
	if persistence < threshold && entry.lastDay != now.day {
		return 0
	}
	return persistence
}

// The bounds keep years of feedback of one sign from outweighing a month of the other.
const minFeedback, maxFeedback = -0.3, 0.1

// updateConcept applies input to a concept that has weight in the played item.
func (p *Profile) updateConcept(concept Concept, weight float32, input *observation) {
	entry, now := p.ensureEntry(concept), &p.clock
	if entry.isIgnoredAt(input.at) {
		return
	}
	if p.computePersistence(entry) == 0 {
		entry.conceptStats = conceptStats{firstTick: now.tick}
	}
	scaledWeight := weight * now.occurrenceScale
	if entry.isPreference {
		// Eq. 2, with the windowed N as y.
		delta := input.feedback * scaledWeight * approximateDecay(input.beta*now.volume*entry.occurrences)
		entry.feedback = fastmath.Min(fastmath.Max(entry.feedback+delta, minFeedback), maxFeedback)
	}
	if !input.isOccurrence {
		return
	}
	if entry.lastDay != now.day {
		entry.occurrences *= now.decayFactors.get(now.tick - entry.lastTick)
		entry.lastTick, entry.lastDay, entry.lastDayListens = now.tick, now.day, 0
	}
	entry.occurrences += scaledWeight * now.repeatGains.get(entry.lastDayListens)
	entry.lastDayListens++
	if !entry.isPreference && p.computePersistence(entry) >= p.params.InsertionThreshold {
		entry.isPreference, entry.insertionTick = true, now.tick
		p.markActive(concept)
	}
}

// markActive adds concept to p.activeIDs if it is absent.
func (p *Profile) markActive(concept Concept) {
	if entry := p.ensureEntry(concept); !entry.isActive {
		entry.isActive = true
		p.activeIDs[concept.Kind] = append(p.activeIDs[concept.Kind], concept.ID)
	}
}

// pruneActiveIDs reduces p.activeIDs[kind] to the current preferences and the concepts with a rule, and returns it.
func (p *Profile) pruneActiveIDs(kind Kind) []int32 {
	p.activeIDs[kind] = slices.DeleteFunc(p.activeIDs[kind], func(id int32) bool {
		entry := &p.stack[kind][id]
		entry.isActive = entry.rule != Unruled || entry.isPreference && p.computePersistence(entry) > 0
		return !entry.isActive
	})
	return p.activeIDs[kind]
}
