package siteindex

import (
	"cmp"
	"math"
	"slices"

	"github.com/ebb/ebb/internal/topk"
)

// The limits on candidate generation, which make the cost linear in the number of pages.
const (
	maxQueryFeatures = 48 // per field
	maxPostings      = 64 // per feature
	maxCandidates    = 96 // per page
)

// A comparison is one term of the similarity: the cosine of a field of the source and a field of the target.
type comparison struct {
	source, target field
	weight         float32
}

var comparisons = []comparison{
	{bodyField, bodyField, 1},
	{keywordField, keywordField, 0.1},
	{titleField, titleField, 0.6},
	{headingField, headingField, 0.2},
	{tagField, tagField, 0.5},
	{outLinkField, outLinkField, 0.1}, // both link to the same pages
	{inLinkField, inLinkField, 0.05},  // the same pages link to both
	{keywordField, titleField, 0.2},   // one mentions the other's subject
	{titleField, keywordField, 0.2},
}

const (
	linkWeight      = 0.3  // of a link in either direction
	hubnessExponent = 0.75 // a similarity is divided by this power of the target's hubness
	minHubness      = 0.02 // keeps an isolated page from outranking similar ones
)

// rankRelated returns, for each document, the indexes of up to MaxRelated others, most similar first.
func rankRelated(documents []document) [][]int {
	index := newInvertedIndex(documents)
	neighbors, hubness := make([][]feature, len(documents)), make([]float32, len(documents))
	runInParallel(len(documents), func() func(int) {
		s := newSearcher(index)
		return func(source int) {
			neighbors[source] = s.findNeighbors(int32(source))
			hubness[source] = computeHubness(neighbors[source])
		}
	})

	// Pages with too few neighbors take their successors in hash order, so each page fills equally many lists.
	ring := make([]int, len(documents))
	for i := range ring {
		ring[i] = i
	}
	slices.SortStableFunc(ring, func(a, b int) int { return cmp.Compare(documents[a].hash, documents[b].hash) })
	related := make([][]int, len(documents))
	for position, source := range ring {
		for i, neighbor := range neighbors[source] {
			neighbors[source][i].weight /= float32(math.Pow(float64(max(hubness[neighbor.id], minHubness)), hubnessExponent))
		}
		for _, neighbor := range index.selectTop(int32(source), neighbors[source], MaxRelated) {
			related[source] = append(related[source], int(neighbor.id))
		}
		for offset := 1; offset < len(ring) && len(related[source]) < MaxRelated; offset++ {
			if target := ring[(position+offset)%len(ring)]; !slices.Contains(related[source], target) {
				related[source] = append(related[source], target)
			}
		}
	}
	return related
}

// computeHubness returns the mean similarity of a page's nearest neighbors. It is high for
// a long or generic page, which would otherwise be suggested everywhere.
func computeHubness(neighbors []feature) (mean float32) {
	const neighborCount = 10
	for _, neighbor := range neighbors[:min(neighborCount, len(neighbors))] {
		mean += neighbor.weight / neighborCount
	}
	return mean
}

// An invertedIndex lists, by field and feature ID, the documents that have it among their query features.
type invertedIndex struct {
	documents []document
	postings  [fieldCount][][]feature
}

func newInvertedIndex(documents []document) *invertedIndex {
	index := &invertedIndex{documents: documents}
	for f := range fieldCount {
		postings := make([][]feature, countFeatureIDs(documents, f))
		for i := range documents {
			for _, term := range getQueryFeatures(&documents[i], f) {
				postings[term.id] = append(postings[term.id], feature{int32(i), term.weight})
			}
		}
		index.postings[f] = postings
	}
	return index
}

func getQueryFeatures(d *document, f field) []feature {
	return d.vectors[f][:min(maxQueryFeatures, len(d.vectors[f]))]
}

// selectTop sorts candidates by descending weight, and returns the first count. The order of ties differs by source.
func (x *invertedIndex) selectTop(source int32, candidates []feature, count int) []feature {
	hashPair := func(target int32) uint32 {
		const multiplier = 0x9e3779b97f4a7c15
		hash := (uint64(x.documents[source].hash)<<32 | uint64(x.documents[target].hash)) * multiplier
		return uint32((hash ^ hash>>32) * multiplier >> 32)
	}
	slices.SortFunc(candidates, func(a, b feature) int {
		if a.weight != b.weight {
			return cmp.Compare(b.weight, a.weight)
		}
		return cmp.Or(cmp.Compare(hashPair(a.id), hashPair(b.id)), cmp.Compare(a.id, b.id))
	})
	return candidates[:min(count, len(candidates))]
}

// A searcher contains one goroutine's dense buffers, which are all zero between calls.
type searcher struct {
	*invertedIndex
	sourceVectors [fieldCount][]float32 // by feature ID
	estimates     []float32             // by document
	linkScores    []float32             // by document
	candidates    []feature
	keys          []topk.Key
}

func newSearcher(index *invertedIndex) *searcher {
	s := &searcher{invertedIndex: index, estimates: make([]float32, len(index.documents)), linkScores: make([]float32, len(index.documents))}
	idCount := 0
	for _, postings := range index.postings {
		idCount = max(idCount, len(postings))
	}
	for f := range fieldCount {
		s.sourceVectors[f] = make([]float32, idCount)
	}
	return s
}

// findNeighbors returns the documents that are most similar to source, with their similarities, in descending order.
func (s *searcher) findNeighbors(source int32) []feature {
	d := &s.documents[source]
	s.scatterSource(d, 1)
	defer s.scatterSource(d, 0)
	candidates := s.generateCandidates(source)
	for i, candidate := range candidates {
		similarity := s.linkScores[candidate.id]
		for _, c := range comparisons {
			similarity += float32(c.weight * computeDotProduct(s.sourceVectors[c.source], s.documents[candidate.id].vectors[c.target]))
		}
		candidates[i].weight = similarity
	}
	return slices.Clone(s.selectTop(source, candidates, 2*MaxRelated))
}

// scatterSource writes the vectors and link scores of d, multiplied by scale, into the dense buffers.
func (s *searcher) scatterSource(d *document, scale float32) {
	for f, vector := range d.vectors {
		for _, term := range vector {
			s.sourceVectors[f][term.id] = scale * term.weight
		}
	}
	// Normalization has damped each link by the page's link count, and IDF by the other page's.
	for _, f := range []field{outLinkField, inLinkField} {
		for _, target := range d.vectors[f] {
			s.linkScores[target.id] = scale * (s.linkScores[target.id] + float32(linkWeight*target.weight))
		}
	}
}

// generateCandidates estimates similarities from the inverted index, and returns the best maxCandidates documents.
func (s *searcher) generateCandidates(source int32) []feature {
	d := &s.documents[source]
	s.candidates, s.keys = s.candidates[:0], s.keys[:0]
	addEstimate := func(target int32, estimate float32) {
		if target != source && estimate > 0 {
			if s.estimates[target] == 0 {
				s.candidates = append(s.candidates, feature{id: target})
			}
			s.estimates[target] += estimate
		}
	}
	for _, target := range slices.Concat(d.vectors[outLinkField], d.vectors[inLinkField]) {
		addEstimate(target.id, linkWeight*target.weight)
	}
	for _, c := range comparisons {
		if c.source != c.target {
			continue
		}
		for _, term := range getQueryFeatures(d, c.source) {
			// Each source reads a different window of a long list, so no document is always cut off.
			postings := s.postings[c.target][term.id]
			offset := int(d.hash % uint32(len(postings)))
			for range min(maxPostings, len(postings)) {
				addEstimate(postings[offset].id, float32(c.weight*term.weight*postings[offset].weight))
				if offset++; offset == len(postings) {
					offset = 0
				}
			}
		}
	}
	for _, candidate := range s.candidates {
		s.keys = append(s.keys, topk.NewKey(s.estimates[candidate.id], len(s.keys)))
		s.estimates[candidate.id] = 0
	}
	best := make([]feature, 0, maxCandidates)
	for _, key := range topk.Select(s.keys, maxCandidates) {
		best = append(best, s.candidates[key.Index()])
	}
	return best
}

func computeDotProduct(dense []float32, sparse []feature) (sum float32) {
	for _, term := range sparse {
		sum += float32(dense[term.id] * term.weight)
	}
	return sum
}
