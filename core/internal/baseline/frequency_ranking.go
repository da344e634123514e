package baseline

import (
	"iter"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/internal/dense"
)

// A frequencyRanking orders items by descending count, and then by most recent
// increment. The caller stores the counts.
//
// An increment appends the item to the bucket of its new count, and leaves a
// stale entry in the bucket below. An increment and its undo are therefore O(1).
type frequencyRanking struct {
	buckets [][]catalog.Item // by count - 1: the items that reached the count, oldest first
}

// addIncrement records that the count of item has risen by 1, to count.
func (r *frequencyRanking) addIncrement(item catalog.Item, count int32) {
	bucket := dense.EnsureIndex(&r.buckets, count-1)
	*bucket = append(*bucket, item)
}

// removeIncrement reverts the latest addIncrement, which had this count.
func (r *frequencyRanking) removeIncrement(count int32) {
	bucket := &r.buckets[count-1]
	*bucket = (*bucket)[:len(*bucket)-1]
}

// rankItems yields the items in order. getCount returns an item's current count.
func (r *frequencyRanking) rankItems(getCount func(catalog.Item) int32) iter.Seq[catalog.Item] {
	return func(yield func(catalog.Item) bool) {
		for i, bucket := range slices.Backward(r.buckets) {
			for _, item := range slices.Backward(bucket) {
				if int(getCount(item)) == i+1 && !yield(item) {
					return
				}
			}
		}
	}
}
