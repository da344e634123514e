package siteindex

import (
	"cmp"
	"hash/crc32"
	"math"
	"slices"

	"github.com/ebb/ebb/core/track"
)

const (
	keywordsPerPage = 20
	termsPerPage    = 8 // the keywords that are published as tags
	titleTermCount  = 3 // a word in the title counts as this many occurrences in the body
)

// A feature is one element of a sparse vector.
type feature struct {
	id     int32
	weight float32
}

// A field is one of the vectors that describe a page.
type field int

const (
	bodyField field = iota
	keywordField
	titleField
	headingField
	tagField
	outLinkField // IDs are document indexes
	inLinkField
	fieldCount
)

// A document contains a page's TF-IDF vectors. Each has a length of at most 1.
type document struct {
	vectors  [fieldCount][]feature
	keywords []feature // the highest-weighted body terms that another page shares, in descending order
	hash     uint32    // of the page's path; breaks ties
}

// buildDocuments returns the documents of pages, and takes ownership of their term vectors.
func (s *site) buildDocuments(pages []*page) []document {
	documents, indexByPage := make([]document, len(pages)), make(map[*page]int32, len(pages))
	for i, p := range pages {
		indexByPage[p] = int32(i)
	}
	for i, p := range pages {
		var titleWords, tags wordCounts
		titleWords.addText(p.title)
		for _, tag := range p.tags {
			tags.addWord("#" + track.NameKey(tag))
		}
		d := &documents[i]
		d.hash = crc32.ChecksumIEEE([]byte(p.path))
		d.vectors[titleField], d.vectors[tagField] = titleWords.intern(&s.words), tags.intern(&s.words)
		d.vectors[bodyField], d.vectors[headingField] = addTitleTerms(p.bodyTerms, d.vectors[titleField]), p.headingTerms
		for _, target := range s.listLinkTargets(p, indexByPage) {
			d.vectors[outLinkField] = append(d.vectors[outLinkField], feature{target, 1})
			documents[target].vectors[inLinkField] = append(documents[target].vectors[inLinkField], feature{int32(i), 1})
		}
	}
	for f := range fieldCount {
		applyTFIDF(documents, f)
	}
	runInParallel(len(documents), func() func(int) { return func(i int) { documents[i].selectKeywords() } })
	return documents
}

func addTitleTerms(body, title []feature) []feature {
	for _, term := range title {
		if i := slices.IndexFunc(body, func(f feature) bool { return f.id == term.id }); i >= 0 {
			body[i].weight += titleTermCount
		} else {
			body = append(body, feature{term.id, titleTermCount})
		}
	}
	return body
}

// listLinkTargets returns the distinct values of indexByPage for the other pages to which the content of p links.
func (s *site) listLinkTargets(p *page, indexByPage map[*page]int32) (targets []int32) {
	for _, id := range p.contentLinkIDs {
		if target := s.links.links[id]; s.isInternal(target) {
			if index, isArticle := indexByPage[s.findPage(target)]; isArticle && index != indexByPage[p] {
				targets = append(targets, index)
			}
		}
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

// applyTFIDF replaces the counts in field f with normalized TF-IDF weights. What
// the template repeats on every page gets a weight near 0, even if it is not marked as navigation.
func applyTFIDF(documents []document, f field) {
	frequencies := make([]int32, countFeatureIDs(documents, f))
	for i := range documents {
		for _, term := range documents[i].vectors[f] {
			frequencies[term.id]++
		}
	}
	idf := make([]float32, len(frequencies))
	for id, frequency := range frequencies {
		idf[id] = float32(math.Log(float64(len(documents)+1) / float64(max(frequency, 1))))
	}
	for i := range documents {
		vector := documents[i].vectors[f]
		if f == bodyField { // a word of one page relates it to no other
			vector = slices.DeleteFunc(vector, func(term feature) bool { return frequencies[term.id] == 1 })
		}
		for k, term := range vector {
			vector[k].weight = float32(1+math.Log(float64(term.weight))) * idf[term.id]
		}
		documents[i].vectors[f] = normalizeVector(vector)
	}
}

// countFeatureIDs returns 1 + the highest ID in field f.
func countFeatureIDs(documents []document, f field) (count int32) {
	for i := range documents {
		for _, term := range documents[i].vectors[f] {
			count = max(count, term.id+1)
		}
	}
	return count
}

func normalizeVector(vector []feature) []feature {
	var squaredLength float32
	for _, term := range vector {
		squaredLength += float32(term.weight * term.weight) // the conversion prevents FMA, whose result differs by CPU
	}
	length := float32(math.Sqrt(float64(squaredLength)))
	for i := range vector {
		vector[i].weight /= length
	}
	return vector
}

func (d *document) selectKeywords() {
	body := d.vectors[bodyField]
	slices.SortFunc(body, compareFeatures)
	d.keywords = body[:min(keywordsPerPage, len(body))]
	d.vectors[keywordField] = normalizeVector(slices.Clone(d.keywords))
}

// compareFeatures orders by descending weight.
func compareFeatures(a, b feature) int {
	if a.weight != b.weight {
		return cmp.Compare(b.weight, a.weight)
	}
	return cmp.Compare(a.id, b.id)
}
