package topk

import (
	"math"
	"slices"
)

// A Key packs a score and an index so that ascending integer order is
// descending score, and then ascending index.
type Key uint64

// NewKey packs score, which must not be negative, and index, which must fit in 32 bits.
func NewKey(score float32, index int) Key {
	return Key(^math.Float32bits(score))<<32 | Key(index)
}

// Index returns the index that was passed to [NewKey].
func (k Key) Index() int { return int(uint32(k)) }

// Score returns the score that was passed to [NewKey].
func (k Key) Score() float32 { return math.Float32frombits(^uint32(k >> 32)) }

// SelectSorted is [Select], with the result in order, best first.
func SelectSorted(keys []Key, k int) []Key {
	keys = Select(keys, k)
	slices.Sort(keys)
	return keys
}

// Select moves the k best keys to the front of keys, unordered, and returns that prefix.
// It is quickselect: a full sort would double the cost of a prediction.
func Select(keys []Key, k int) []Key {
	if k >= len(keys) {
		return keys
	}
	const maxSortedLength = 12
	remaining, remainingK := keys, k
	for len(remaining) > maxSortedLength {
		last, pivotIndex := len(remaining)-1, choosePivot(remaining, remainingK)
		pivot := remaining[pivotIndex]
		remaining[pivotIndex], remaining[last] = remaining[last], pivot
		split := 0
		for i, key := range remaining {
			// The unconditional swap avoids an unpredictable branch.
			remaining[i], remaining[split] = remaining[split], key
			if key <= pivot {
				split++
			}
		}
		if split > remainingK {
			remaining = remaining[:split-1]
		} else {
			remaining, remainingK = remaining[split:], remainingK-split
		}
	}
	slices.Sort(remaining)
	return keys[:k]
}

// choosePivot returns the index of a key that probably ranks just after the
// k best, so that a long slice is partitioned once. It reorders keys.
func choosePivot(keys []Key, k int) int {
	const sampleSize = 16
	if len(keys) < 10*sampleSize {
		return len(keys) / 2
	}
	for i := range sampleSize {
		sampleIndex := i * len(keys) / sampleSize
		keys[i], keys[sampleIndex] = keys[sampleIndex], keys[i]
	}
	slices.Sort(keys[:sampleSize])
	return min(k*sampleSize/len(keys)+1, sampleSize-1)
}
