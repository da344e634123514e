package profile

import (
	"math"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/internal/dense"
)

// maxTagCount is the number of tags used per item. The item's tags precede its artist's.
const maxTagCount = 16

// An idfTable contains the document frequencies of tags. The documents are the table's
// items and the other items observed so far: using the whole catalog would leak future plays.
type idfTable struct {
	documentCount  logCount
	tagFrequencies []logCount
}

// A logCount is a count with its cached logarithm.
type logCount struct {
	count int32
	log1p float32
}

func (c *logCount) add(delta int32) {
	c.count += delta
	c.log1p = float32(math.Log(float64(1 + c.count)))
}

func newIDFTable(published *table.Table) idfTable {
	t := idfTable{tagFrequencies: make([]logCount, published.TagNames.Len())}
	t.documentCount.add(int32(published.Len()))
	for tag, count := range published.TagCounts() {
		t.tagFrequencies[tag].add(count)
	}
	return t
}

// addDocument counts item, unless it is a table item and therefore already counted.
func (t *idfTable) addDocument(c *catalog.Catalog, item catalog.Item) {
	if c.InTable(item) {
		return
	}
	t.documentCount.add(1)
	itemTags, artistTags := c.Tags(item)
	for _, tags := range [...][]catalog.Tag{itemTags, artistTags} {
		for _, tag := range tags {
			dense.EnsureIndex(&t.tagFrequencies, tag).add(1)
		}
	}
}

// get returns the smoothed IDF of tag, which is at least 1.
func (t *idfTable) get(tag catalog.Tag) float32 {
	idf := 1 + t.documentCount.log1p
	if int(tag) < len(t.tagFrequencies) {
		idf -= t.tagFrequencies[tag].log1p
	}
	return fastmath.Max(idf, 1)
}

type weightedTag struct {
	id     catalog.Tag
	weight float32
}

// computeTagVector returns the TF-IDF vector of item, which is valid until the next call.
// It is normalized so that the rarest tag has weight 1, as the artist does.
func (p *Profile) computeTagVector(item catalog.Item) []weightedTag {
	if p.catalog.TagCount() == 0 {
		return nil
	}
	itemTags, artistTags := p.catalog.Tags(item)
	vector := p.tagBuffer[:0]
	var maxIDF float32
	for i := 0; i < len(itemTags)+len(artistTags) && len(vector) < maxTagCount; i++ {
		var tag catalog.Tag
		if i < len(itemTags) {
			tag = itemTags[i]
		} else if tag = artistTags[i-len(itemTags)]; slices.Contains(itemTags, tag) {
			continue
		}
		idf := p.idf.get(tag)
		vector = append(vector, weightedTag{tag, idf})
		maxIDF = fastmath.Max(maxIDF, idf)
	}
	for i := range vector {
		vector[i].weight /= maxIDF
	}
	return vector
}
