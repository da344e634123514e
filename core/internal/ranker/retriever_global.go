package ranker

import (
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/internal/topk"
)

const (
	maxArtistLag       = 3    // the greatest lag at which artist co-occurrence counts
	minFirstHopWeight  = 0.01 // weaker transitions get no second hop
	expansionSeedCount = 16   // candidates whose Near and Related rows are added
	relatedScale       = 0.1  // converts a Related similarity to the scale of a Near weight
)

// accumulateGlobalTransitions adds the table's rows for the play at lag.
func (r *retriever) accumulateGlobalTransitions(lag int, interest float32) {
	candidates, t, play := &r.candidates, r.catalog.Table, r.state.GetRecentPlay(lag)
	isLast, isSecondLast := fastmath.Indicator(lag == 1), fastmath.Indicator(lag == 2)
	isLastSession := fastmath.Indicator(play.SessionStart == r.state.GetRecentPlay(1).SessionStart)
	targets, weights := t.Next.At(int(play.Item))
	candidates.reserve(len(targets))
	for i, item := range targets {
		features, weight := &candidates.getOrAddReserved(item).features, weights[i].Value()
		features[globalNext] += isLast * weight
		features[globalNextAtLag2] += isSecondLast * weight
		features[globalNextSum] += interest * weight
	}
	targets, weights = t.Near.At(int(play.Item))
	candidates.reserve(len(targets))
	for i, item := range targets {
		features, weight := &candidates.getOrAddReserved(item).features, weights[i].Value()
		features[globalCooccurrence] += isLast * weight
		features[globalCooccurrenceSum] += interest * weight
		features[globalCooccurrenceCount] += isLastSession
	}
	targets, weights = t.Related.At(int(play.Item))
	candidates.reserve(len(targets))
	for i, item := range targets {
		features, weight := &candidates.getOrAddReserved(item).features, weights[i].Value()
		features[globalRelated] += isLast * weight
		features[globalRelatedSum] += interest * weight
		features[globalRelatedCount] += isLastSession
	}
	if play.Artist != catalog.None && lag <= maxArtistLag {
		targets, weights = t.ArtistNear.At(int(play.Artist))
		for i, artist := range targets {
			candidates.getOrAddArtist(artist).globalCooccurrence += interest * weights[i].Value()
		}
	}
}

// accumulateTwoHop adds the Next rows of the items in the last play's Near row.
// A second hop recovers some pairs that were too rare to be in the table.
func (r *retriever) accumulateTwoHop() {
	t := r.catalog.Table
	neighbors, firstWeights := t.Near.At(int(r.state.GetRecentPlay(1).Item))
	for k, neighbor := range neighbors {
		if firstWeight := firstWeights[k].Value(); firstWeight >= minFirstHopWeight {
			r.accumulateRow(globalTwoHop, firstWeight, &t.Next, neighbor)
		}
	}
}

// accumulateExpansion adds the Near and Related rows of the candidates with the highest co-occurrence sums.
func (r *retriever) accumulateExpansion() {
	t, items := r.catalog.Table, r.candidates.items
	keys, keyCount, tableLength := slices.Grow(r.keys[:0], len(items))[:len(items)], int32(0), catalog.Item(t.Len())
	for i := range items {
		c := &items[i]
		score := c.features[globalCooccurrenceSum] + relatedScale*c.features[globalRelatedSum] + 0.3*c.features[userCooccurrenceSum]
		keys[keyCount] = topk.NewKey(score, i)
		keyCount += fastmath.IntIndicator(score > 0) & fastmath.IntIndicator(c.item < tableLength)
	}
	r.keys = keys
	for _, seed := range topk.Select(keys[:keyCount], expansionSeedCount) {
		source := items[seed.Index()].item
		r.accumulateRow(globalExpansion, seed.Score(), &t.Near, source)
		r.accumulateRow(globalRelatedExpansion, seed.Score(), &t.Related, source)
	}
}

// accumulateRow adds scale times the row of source in rows to the feature f.
func (r *retriever) accumulateRow(f feature, scale float32, rows *table.Rows, source catalog.Item) {
	targets, weights := rows.At(int(source))
	r.candidates.reserve(len(targets))
	for i, item := range targets {
		r.candidates.getOrAddReserved(item).features[f] += scale * weights[i].Value()
	}
}
