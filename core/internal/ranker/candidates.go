package ranker

import (
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/internal/dense"
	"github.com/ebb/ebb/internal/topk"
)

// A candidateSet contains the retriever's scores by item, artist and tag. Its memory is reused between predictions.
type candidateSet struct {
	items     []candidate // zero from its length to its capacity
	itemSlots []int32     // by item: 1 + its index in items, or 0

	artists     []artistScores
	artistSlots []int32 // like itemSlots, by 1 + artist, since catalog.None is -1

	artistCaches []artistCache // for the artists of scored candidates

	tagInterests []float32     // by tag
	tags         []catalog.Tag // those with a nonzero interest
}

type candidate struct {
	features    [retrievalFeatureCount]float32
	sourceScore float32 // the sum over the sources that are not transitions
	item        catalog.Item
	isScored    bool
}

type artistScores struct {
	artist                                                   catalog.Artist
	interest, userCooccurrence, userNext, globalCooccurrence float32
	cacheSlot                                                int32 // 1 + the index of its artistCache, or 0
}

// rankByRetrievalScore overwrites keys with one for each candidate. The score is a fixed linear combination of
// features. It needs only high recall among the top candidates, since the network determines their order.
func (s *candidateSet) rankByRetrievalScore(keys []topk.Key) []topk.Key {
	items := s.items
	keys = slices.Grow(keys[:0], len(items))[:len(items)]
	for i := range items {
		f := &items[i].features
		global := f[globalNext] + 0.5*f[globalNextSum] + f[globalCooccurrenceSum] + f[globalTwoHop] + f[globalExpansion]
		user := f[userNext] + 0.5*f[userNextListen] + 0.3*(f[userAligned]+f[userCooccurrenceSum]) + 0.01*f[userContextOverlap] + 0.1*f[userNextAfterArtist]
		global += relatedScale * (f[globalRelatedSum] + f[globalRelatedExpansion])
		keys[i] = topk.NewKey(global+user+items[i].sourceScore, i)
	}
	return keys
}

// reset empties s, and sizes it for c.
func (s *candidateSet) reset(c *catalog.Catalog) {
	for i := range s.items {
		s.itemSlots[s.items[i].item] = 0
	}
	for i := range s.artists {
		s.artistSlots[s.artists[i].artist+1] = 0
	}
	for _, tag := range s.tags {
		s.tagInterests[tag] = 0
	}
	clear(s.items)
	s.items, s.artists, s.tags = s.items[:0], s.artists[:0], s.tags[:0]
	s.artistCaches = s.artistCaches[:0]
	s.growIndexes(c)
}

// growIndexes extends the ID-indexed slices to the current size of c.
func (s *candidateSet) growIndexes(c *catalog.Catalog) {
	s.itemSlots = dense.Grow(s.itemSlots, c.Len())
	s.artistSlots = dense.Grow(s.artistSlots, c.ArtistCount()+1)
	s.tagInterests = dense.Grow(s.tagInterests, c.TagCount())
}

// getOrAdd returns the candidate for item, which is valid until the next call.
func (s *candidateSet) getOrAdd(item catalog.Item) *candidate {
	s.reserve(1)
	return s.getOrAddReserved(item)
}

// reserve allocates capacity for count calls of getOrAddReserved.
func (s *candidateSet) reserve(count int) {
	if len(s.items)+count > cap(s.items) {
		s.items = slices.Grow(s.items, count)
	}
}

// getOrAddReserved is getOrAdd for inner loops. It has no branch, since whether item is new is unpredictable.
func (s *candidateSet) getOrAddReserved(item catalog.Item) *candidate {
	slot, length := int(s.itemSlots[item]), len(s.items)
	if slot == 0 {
		length++
		slot = length
	}
	s.items, s.itemSlots[item] = s.items[:length], int32(slot)
	c := &s.items[slot-1]
	c.item = item
	return c
}

// getIndex returns the index of item in s.items, or -1.
func (s *candidateSet) getIndex(item catalog.Item) int { return int(s.itemSlots[item] - 1) }

func (s *candidateSet) isScored(item catalog.Item) bool {
	index := s.getIndex(item)
	return index >= 0 && s.items[index].isScored
}

// getOrAddArtist returns the scores of artist, which are valid until the next call.
func (s *candidateSet) getOrAddArtist(artist catalog.Artist) *artistScores {
	slot := s.artistSlots[artist+1]
	if slot == 0 {
		s.artists = append(s.artists, artistScores{artist: artist})
		slot = int32(len(s.artists))
		s.artistSlots[artist+1] = slot
	}
	return &s.artists[slot-1]
}

// An artistCache contains the features that the extractor computes once for all of an artist's candidates.
type artistCache struct {
	artistFeatures  featureGroup
	contentFeatures featureGroup // of the artist's items that have itemTags
	itemTags        []catalog.Tag
}

// getArtistCache returns the cache for scores, which is valid until the next call.
func (s *candidateSet) getArtistCache(scores *artistScores) *artistCache {
	if scores.cacheSlot == 0 {
		s.artistCaches = append(s.artistCaches, artistCache{})
		scores.cacheSlot = int32(len(s.artistCaches))
	}
	return &s.artistCaches[scores.cacheSlot-1]
}
