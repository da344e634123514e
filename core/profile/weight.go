package profile

import (
	"cmp"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/fastmath"
)

const (
	// candidateDiscount scales the affinity for a concept that is in the stack but not
	// yet in the profile. Such a concept is still more relevant than an unplayed one.
	candidateDiscount = 0.5
	// minRawWeight distinguishes a preference on its last day from a concept that is not in the profile.
	minRawWeight = 0.005
)

// Persistence returns the occurrences per day of concept (Eq. 1), or 0 if it is not in the stack.
func (p *Profile) Persistence(concept Concept) float32 {
	return p.computePersistence(p.getEntry(concept))
}

// Weight returns the user's interest in concept, from 0 to 1. It is 0 if concept is not in the profile.
func (p *Profile) Weight(concept Concept) float32 { return p.computeWeight(p.getEntry(concept), 0) }

// ComputeAffinity returns the weight of the artist of item, and the TF-IDF-weighted mean
// of the weights of its tags. Each is from 0 to 1. It does not allocate.
func (p *Profile) ComputeAffinity(item catalog.Item) (artist, tags float32) {
	var totalWeight float32
	for _, tag := range p.computeTagVector(item) {
		totalWeight += tag.weight
		tags += tag.weight * p.computeWeight(p.getEntry(Concept{Tag, tag.id}), candidateDiscount)
	}
	return p.computeWeight(p.getEntry(Concept{Artist, p.catalog.Artist(item)}), candidateDiscount), tags / fastmath.Max(totalWeight, 1)
}

// computeWeight returns the weight that the rule of entry sets, or else its learned weight.
func (p *Profile) computeWeight(entry *stackEntry, candidateScale float32) float32 {
	switch entry.rule {
	case Pinned:
		return 1
	case Muted:
		return 0
	}
	return p.computeLearnedWeight(entry, candidateScale)
}

// computeLearnedWeight returns the weight that results from plays alone.
// candidateScale multiplies the weight of a concept that is not yet a preference.
func (p *Profile) computeLearnedWeight(entry *stackEntry, candidateScale float32) float32 {
	persistence := p.computePersistence(entry)
	switch {
	case persistence == 0:
		return 0
	case !entry.isPreference:
		return candidateScale * EntryWeight * persistence / p.params.InsertionThreshold
	case entry.insertionTick == p.clock.tick:
		return EntryWeight
	}
	// Eq. 3 is unbounded, and clamping it to 1 would give all favorites the same weight.
	rawWeight := fastmath.Max(p.computeRawWeight(entry, persistence), minRawWeight)
	return rawWeight / (rawWeight + 1 - EntryWeight)
}

// computeRawWeight returns w of Eq. 3. The increments λ ΔP since insertion sum to
// λ (P − InsertionThreshold). λ is proportional to Eq. 2's weight, so that w reaches 0 at RemovalThreshold.
func (p *Profile) computeRawWeight(entry *stackEntry, persistence float32) float32 {
	weight := EntryWeight + entry.feedback
	lambda := p.params.Lambda * weight / (p.params.InsertionThreshold - p.params.RemovalThreshold)
	return weight + lambda*(persistence-p.params.InsertionThreshold)
}

// A Preference is a concept in the profile.
type Preference struct {
	Concept
	Weight float32
}

// GetTopPreferences returns the top cap(buffer) preferences of kind, in buffer, by descending
// weight. It does not allocate, and runs in time linear in the size of the profile.
func (p *Profile) GetTopPreferences(kind Kind, buffer []Preference) []Preference {
	// This is an insertion sort because every prediction calls it, and a topk.Collector allocates.
	top := buffer[:0]
	if p.prunedTicks[kind] != p.clock.tick { // a stale ID has no weight, so pruning only saves time
		p.pruneActiveIDs(kind)
		p.prunedTicks[kind] = p.clock.tick
	}
	minWeight := float32(0) // of a full list
	for _, id := range p.activeIDs[kind] {
		next := Preference{Concept{kind, id}, p.computeWeight(&p.stack[kind][id], 0)}
		if next.Weight < minWeight {
			continue
		}
		index := len(top)
		for index > 0 && p.comparePreferences(next, top[index-1]) < 0 {
			index--
		}
		if index < cap(top) && next.Weight > 0 {
			top = slices.Insert(top[:min(len(top), cap(top)-1)], index, next)
			if len(top) == cap(top) {
				minWeight = top[len(top)-1].Weight
			}
		}
	}
	return top
}

// comparePreferences orders by descending weight, and then persistence.
// It breaks ties by name, because IDs differ between catalogs.
func (p *Profile) comparePreferences(a, b Preference) int {
	if a.Weight != b.Weight {
		return cmp.Compare(b.Weight, a.Weight)
	}
	if order := cmp.Compare(p.Persistence(b.Concept), p.Persistence(a.Concept)); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Name(p.catalog), b.Name(p.catalog)), cmp.Compare(a.Kind, b.Kind))
}
