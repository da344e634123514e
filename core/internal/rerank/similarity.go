package rerank

import (
	"cmp"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/internal/dense"
)

const (
	maxSeedCount = 50

	minRadioSimilarity  = 0.08 // a radio excludes items below this
	weakRadioSimilarity = 0.16 // and marks items below this as weak

	notComputed = -1 // in similarity.scores
)

// similarity measures how similar items are to the seeds of a radio, from 0 to 1. Co-occurrence is
// normalized by the neighbor's popularity; otherwise the same favorites would fill every radio.
type similarity struct {
	*scope
	items, artists  dense.Column[seedSimilarity]
	tagFractions    dense.Column[float32] // by tag: the fraction of the seeds that have it
	tagsPerSeed     float32
	artistEstimates dense.Column[float32] // by artist: the cached result of estimateArtist, or 0
	linkedItems     []catalog.Item        // those with a score in items
	taggedCount     int                   // about how many items have the tag of the radio or of a seed
	scores          []float32             // by item: the cached result of getScore, or notComputed
}

// A seedSimilarity is a similarity, and the seed that it is attributed to.
type seedSimilarity struct {
	score float32
	seed  catalog.Item
}

// updateMax replaces s if score is higher.
func (s *seedSimilarity) updateMax(score float32, seed catalog.Item) {
	if score > s.score {
		*s = seedSimilarity{score, seed}
	}
}

// reset computes the neighborhood of request.Radio, and reuses the largest buffers.
func (s *similarity) reset(request *scope) {
	*s = similarity{scope: request, items: s.items[:0], artists: s.artists[:0], scores: s.scores[:0]}
	seeds := s.selectSeeds()
	s.addUserCooccurrences(seeds)
	for _, seed := range seeds {
		s.artists.Ensure(s.catalog.Artist(seed)).updateMax(1, seed)
		for tag := range s.catalog.AllTags(seed) {
			*s.tagFractions.Ensure(tag) += 1 / float32(len(seeds))
			s.tagsPerSeed += 1 / float32(len(seeds))
		}
		s.addTableNeighbors(seed)
	}
	s.markReachableItems()
}

// selectSeeds returns the most played items of the radio's artist, and an evenly spaced subset of its items.
func (s *similarity) selectSeeds() []catalog.Item {
	c := s.catalog
	seeds := slices.SortedStableFunc(slices.Values(c.ItemsByArtist(s.Radio.Artist)), func(a, b catalog.Item) int {
		return cmp.Or(cmp.Compare(s.stats.Item(b).ListenCount(), s.stats.Item(a).ListenCount()), cmp.Compare(c.Popularity(b), c.Popularity(a)))
	})
	seeds = seeds[:min(len(seeds), maxSeedCount)]
	for chunk := range slices.Chunk(s.Radio.Items, len(s.Radio.Items)/maxSeedCount+1) {
		seeds = append(seeds, chunk[0])
	}
	return seeds
}

// addUserCooccurrences adds the items and artists that the user plays next to the seeds
// or, at a lower weight, next to other items by the seeds' artists.
func (s *similarity) addUserCooccurrences(seeds []catalog.Item) {
	const windowRadius, maxOccurrenceCount, sameArtistWeight = 3, 500, 0.25
	c, events := s.catalog, s.Events
	var isSeed dense.Column[bool]
	var seedsByArtist dense.Column[seedSimilarity]
	for _, seed := range seeds {
		*isSeed.Ensure(c.Canonical(seed)) = true
		seedsByArtist.Ensure(c.Artist(seed)).updateMax(sameArtistWeight, seed)
	}
	// Each neighbor counts once, however many seeds surround it.
	end, occurrenceCount := len(events), 0
	for i := len(events) - 1; i >= 0 && occurrenceCount < maxOccurrenceCount && len(seeds) > 0; i-- {
		event := &events[i]
		source := seedsByArtist.Get(c.Artist(event.Item))
		if isSeed.Get(c.Canonical(event.Item)) {
			source = seedSimilarity{1, event.Item}
		}
		if source.score == 0 || !event.IsOrganicListen() {
			continue
		}
		start := max(i-windowRadius, 0)
		for _, neighbor := range events[start:min(i+windowRadius+1, end)] {
			if neighbor.IsOrganicListen() && max(neighbor.At-event.At, event.At-neighbor.At) < decay.HourMs {
				item, artist := s.items.Ensure(c.Canonical(neighbor.Item)), s.artists.Ensure(c.Artist(neighbor.Item))
				*item, *artist = seedSimilarity{item.score + source.score, source.seed}, seedSimilarity{artist.score + source.score, source.seed}
			}
		}
		end = start
		occurrenceCount++
	}
	normalizeByPopularity(s.items, 0.8, 3, func(item catalog.Item) int32 { return s.stats.Item(item).ListenCount() })
	normalizeByPopularity(s.artists, 0.6, 10, s.stats.ArtistListenCount)
}

// normalizeByPopularity converts co-occurrence counts to the share of each neighbor's listens, times maxScore.
// pseudocount keeps one coincidence from looking like a rule.
func normalizeByPopularity(neighbors []seedSimilarity, maxScore, pseudocount float32, countListens func(id int32) int32) {
	for id := range neighbors {
		if neighbor := &neighbors[id]; neighbor.score > 0 {
			neighbor.score = maxScore * fastmath.Sqrt(fastmath.Min(neighbor.score/(float32(countListens(int32(id)))+pseudocount), 1))
		}
	}
}

func (s *similarity) addTableNeighbors(seed catalog.Item) {
	const maxItemScore, maxRelatedScore, maxArtistScore = 1, 0.5, 0.6
	c := s.catalog
	// A neighbor that is more popular than the seed is in many rows, so it says less about this one.
	getItemDiscount := func(item catalog.Item) float32 {
		return fastmath.Min(fastmath.Sqrt(float32(c.Popularity(seed)+1)/float32(c.Popularity(item)+1)), 1)
	}
	addTableRow(&s.items, &c.Table.Next, seed, seed, maxItemScore, getItemDiscount)
	addTableRow(&s.items, &c.Table.Near, seed, seed, maxItemScore, getItemDiscount)
	addTableRow(&s.items, &c.Table.Related, seed, seed, maxRelatedScore, getItemDiscount)
	addTableRow(&s.artists, &c.Table.ArtistNear, c.Artist(seed), seed, maxArtistScore, func(catalog.Artist) float32 { return 1 })
}

// addTableRow adds one row to similarities, scaled so that its largest weight has maxScore before the discount.
func addTableRow(similarities *dense.Column[seedSimilarity], rows *table.Rows, rowID int32, seed catalog.Item, maxScore float32, getDiscount func(int32) float32) {
	neighborIDs, weights := rows.At(int(rowID))
	if len(neighborIDs) == 0 {
		return
	}
	maxWeight := slices.Min(weights).Value() // the smallest code has the largest value
	for i, id := range neighborIDs {
		similarities.Ensure(id).updateMax(maxScore*fastmath.Sqrt(getDiscount(id)*weights[i].Value()/maxWeight), seed)
	}
}

// markReachableItems sets notComputed for every item that may be similar to the radio, and 0 for all others.
func (s *similarity) markReachableItems() {
	c := s.catalog
	s.scores = dense.Grow(s.scores, c.Len())
	markItems := func(items []catalog.Item) {
		for _, item := range items {
			s.scores[item] = notComputed
		}
	}
	seedTags := []catalog.Tag{s.Radio.Tag}
	for tag, fraction := range s.tagFractions {
		if fraction > 0 {
			seedTags = append(seedTags, catalog.Tag(tag))
		}
	}
	visitTaggedItems(c, seedTags, func(items []catalog.Item) {
		markItems(items)
		s.taggedCount += len(items)
	})
	for artist, neighbor := range s.artists {
		if neighbor.score > 0 {
			markItems(c.ItemsByArtist(catalog.Artist(artist)))
		}
	}
	for item, neighbor := range s.items {
		if neighbor.score > 0 {
			s.scores[item], s.linkedItems = notComputed, append(s.linkedItems, catalog.Item(item))
		}
	}
}

// isReachable is false if getScore is known to be 0.
func (s *similarity) isReachable(item catalog.Item) bool { return s.scores[item] != 0 }

func (s *similarity) isSeedArtistOrTag(item catalog.Item) bool {
	return s.Radio.Tag != catalog.None || s.artists.Get(s.catalog.Artist(item)).score == 1
}

// computeComponents returns the similarity of item to the seeds by co-occurrence, by artist and by tags.
func (s *similarity) computeComponents(item catalog.Item) (byItem, byArtist seedSimilarity, byTags float32) {
	if s.tagsPerSeed > 0 {
		var tagCount float32
		for tag := range s.catalog.AllTags(item) {
			byTags, tagCount = byTags+s.tagFractions.Get(tag), tagCount+1
		}
		byTags = 2 * byTags / (tagCount + s.tagsPerSeed) // the Dice coefficient
	}
	return s.items.Get(s.catalog.Canonical(item)), s.artists.Get(s.catalog.Artist(item)), byTags
}

// getScore returns the similarity of item to the radio: 0 if the radio excludes it, and at most 1.
func (s *similarity) getScore(item catalog.Item) float32 {
	if s.scores[item] == notComputed {
		s.scores[item] = s.computeScore(item)
	}
	return s.scores[item]
}

// estimateArtist returns the score of the first similar item of artist that has no link of its own, or 0.
// Reading every item's tags is slow, so that item's stand for its artist's.
func (s *similarity) estimateArtist(artist catalog.Artist) float32 {
	estimate, items := s.artistEstimates.Ensure(artist), s.catalog.ItemsByArtist(artist)
	for i := 0; i < len(items) && *estimate == 0; i++ {
		if s.items.Get(items[i]).score == 0 {
			*estimate = s.getScore(items[i])
		}
	}
	return *estimate
}

func (s *similarity) computeScore(item catalog.Item) float32 {
	if s.Radio.Tag != catalog.None {
		return fastmath.Indicator(s.catalog.HasTag(item, s.Radio.Tag))
	}
	byItem, byArtist, byTags := s.computeComponents(item)
	score := fastmath.Min((byItem.score+byArtist.score+byTags)/2, 1)
	if itemTags, artistTags := s.catalog.Tags(item); score >= minRadioSimilarity && byTags == 0 && s.tagsPerSeed > 0 && len(itemTags)+len(artistTags) > 0 {
		// Shuffled playback makes unrelated items co-occur, so disjoint tags lower the score.
		return score / 3
	}
	return score * fastmath.Indicator(score >= minRadioSimilarity)
}
