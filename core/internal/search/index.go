// Package search finds tracks by the words of their names, ignoring case and accents.
package search

import (
	"bytes"
	"cmp"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/internal/dense"
	"github.com/ebb/ebb/internal/topk"
)

// An Index caches the normalized names of a catalog's items. It indexes them on the first search.
type Index struct {
	catalog   *catalog.Catalog
	documents []byte
	spans     []span // by item
}

// A span locates an item's document. A document is never empty, so an end of 0 means not indexed.
type span struct{ start, end uint32 }

// NewIndex returns an index of c.
func NewIndex(c *catalog.Catalog) *Index { return &Index{catalog: c} }

// Invalidate makes the next search read the item's metadata again.
func (x *Index) Invalidate(item catalog.Item) {
	if int(item) < len(x.spans) {
		x.spans[item] = span{}
	}
}

type hit struct {
	item     catalog.Item
	priority uint64
}

func compareHits(a, b hit) int {
	return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(a.item, b.item))
}

// Search returns up to count items that match all terms: exact title matches first, and then by
// descending priority. getPriority returns a value below 2^63, or false to exclude an item.
func (x *Index) Search(terms Terms, count int, getPriority func(catalog.Item) (uint64, bool)) []catalog.Item {
	x.spans = dense.Grow(x.spans, x.catalog.Len())
	if len(terms) > 0 {
		x.indexMissingItems()
	}
	exactTitle := append(bytes.Join(terms, []byte(" ")), '\n')
	collector := topk.NewCollector(count, compareHits)
	for i, s := range x.spans {
		item, document := catalog.Item(i), x.documents[s.start:s.end]
		if !terms.matchDocument(document) {
			continue
		}
		if priority, ok := getPriority(item); ok {
			if len(terms) > 0 && bytes.HasPrefix(document, exactTitle) {
				priority |= 1 << 63
			}
			collector.Add(hit{item, priority})
		}
	}
	var items []catalog.Item
	for _, h := range collector.Sort() {
		items = append(items, h.item)
	}
	return items
}

func (x *Index) indexMissingItems() {
	// Sizing the buffer first avoids regrowth, whose garbage WebAssembly never returns.
	byteCount := 0
	for i, s := range x.spans {
		if s.end == 0 {
			t := x.catalog.TrackNames(catalog.Item(i))
			byteCount += len(t.Title) + len(t.Artist) + len(t.Album) + len("\n\n\n")
		}
	}
	if byteCount == 0 {
		return
	}
	x.documents = dense.Reserve(x.documents, byteCount)
	for i, s := range x.spans {
		if s.end == 0 {
			t, start := x.catalog.TrackNames(catalog.Item(i)), len(x.documents)
			x.documents = appendDocument(x.documents, &t)
			x.spans[i] = span{uint32(start), uint32(len(x.documents))}
		}
	}
}
