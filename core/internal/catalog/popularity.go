package catalog

import (
	"cmp"
	"slices"
)

// Popularity returns the number of the table's listeners who played the item.
func (c *Catalog) Popularity(item Item) int32 {
	if c.InTable(item) {
		return c.Table.Popularity[item]
	}
	return 0
}

// ItemsByPopularity returns the table's items, the most popular first. The slice is read-only.
func (c *Catalog) ItemsByPopularity() []Item {
	if c.itemsByPopularity == nil {
		c.itemsByPopularity = sortIndexesDescending(c.Table.Popularity)
	}
	return c.itemsByPopularity
}

// sortIndexesDescending returns the indexes of counts, highest count first. It is a
// counting sort, because the first prediction waits for it.
func sortIndexesDescending(counts []int32) []Item {
	const bucketCount = 1 << 12
	getBucket := func(count int32) int32 { return bucketCount - 1 - min(count, bucketCount-1) }
	var offsets [bucketCount + 1]int32
	for _, count := range counts {
		offsets[getBucket(count)+1]++
	}
	for i := range bucketCount {
		offsets[i+1] += offsets[i]
	}
	order := make([]Item, len(counts))
	for item, count := range counts {
		order[offsets[getBucket(count)]] = Item(item)
		offsets[getBucket(count)]++
	}
	slices.SortStableFunc(order[:offsets[0]], func(a, b Item) int { return cmp.Compare(counts[b], counts[a]) })
	return order
}
