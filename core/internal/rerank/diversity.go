package rerank

import (
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/internal/dense"
)

// diversityState spaces out each artist's items, and steers away from the artists and tags of recent skips.
type diversityState struct {
	catalog    *catalog.Catalog
	eventCount int32
	lastEvents dense.Column[int32] // by artist: eventCount after its latest recommendation or play

	skippedArtists, skippedTags dense.Column[decayedPenalty]
}

// A decayedPenalty decays with each event after the one that last updated it.
type decayedPenalty struct {
	eventCount int32 // at the last update
	value      float32
}

const (
	adjacentArtistPenalty = 3 // falls to a quarter with each item in between
	skippedArtistPenalty  = 6
	skippedTagPenalty     = 2 // an organic listen subtracts as much, and a recommended one a quarter
	// A skip within the user's own selection is weak evidence: the rest of that session is much like the skipped item.
	organicSkipWeight = 0.1

	skipTimeConstant    = 8 // in events
	diversityEventCount = 40
)

// newDiversityState returns the state after the open session and the queue of s.
func newDiversityState(s *scope) *diversityState {
	d := &diversityState{catalog: s.catalog}
	for _, event := range takeLast(s.session, diversityEventCount) {
		d.observe(event)
	}
	return d
}

func (d *diversityState) observe(event catalog.Event) {
	d.eventCount++
	artist, tagDelta := d.catalog.Artist(event.Item), float32(-skippedTagPenalty)
	*d.lastEvents.Ensure(artist) = d.eventCount
	switch {
	case event.Skip:
		weight := float32(organicSkipWeight)
		if event.Chosen {
			weight = 1
		}
		d.addPenalty(d.skippedArtists.Ensure(artist), weight*skippedArtistPenalty)
		tagDelta = weight * skippedTagPenalty
	case event.Chosen:
		tagDelta /= 4
	case d.skippedArtists.Get(artist).value > 0:
		d.skippedArtists[artist].value = 0 // the user skipped the track, and not the artist
	}
	if event.Skip || len(d.skippedTags) > 0 {
		for tag := range d.catalog.AllTags(event.Item) {
			d.addPenalty(d.skippedTags.Ensure(tag), tagDelta)
		}
	}
}

func (d *diversityState) computePenalty(item catalog.Item) float32 {
	artist := d.catalog.Artist(item)
	penalty := d.getCurrentValue(d.skippedArtists.Get(artist))
	if lastEvent := d.lastEvents.Get(artist); lastEvent > 0 {
		penalty += adjacentArtistPenalty * fastmath.NegExp2(float32(2*(d.eventCount-lastEvent)))
	}
	if len(d.skippedTags) == 0 {
		return penalty
	}
	tagSum, tagCount := float32(0), 0
	for tag := range d.catalog.AllTags(item) {
		tagSum, tagCount = tagSum+d.getCurrentValue(d.skippedTags.Get(tag)), tagCount+1
	}
	return penalty + tagSum/float32(max(tagCount, 1))
}

func (d *diversityState) getCurrentValue(penalty decayedPenalty) float32 {
	if penalty.value == 0 {
		return 0
	}
	return penalty.value * fastmath.Exp(float32(penalty.eventCount-d.eventCount)/skipTimeConstant)
}

func (d *diversityState) addPenalty(penalty *decayedPenalty, delta float32) {
	*penalty = decayedPenalty{d.eventCount, max(d.getCurrentValue(*penalty)+delta, 0)}
}
