// Package topk selects the k best of many values. Use [Collector] for a stream
// of values of any type, and [Select] for a slice of scores on a hot path.
package topk

import "slices"

// A Collector retains the k best values of a stream in O(k) memory.
type Collector[T any] struct {
	k        int
	compare  func(a, b T) int
	values   []T
	cutoff   T
	isPruned bool
}

// NewCollector returns an empty Collector. compare is negative if a is better than b.
// It must be a total order, or the result depends on the order of the input.
func NewCollector[T any](k int, compare func(a, b T) int) *Collector[T] {
	return &Collector[T]{k: max(k, 0), compare: compare}
}

// Add inserts value in amortized O(log k) time.
func (c *Collector[T]) Add(value T) {
	if c.isPruned && c.compare(value, c.cutoff) >= 0 {
		return
	}
	if c.values = append(c.values, value); len(c.values)/2 >= c.k {
		c.Sort()
	}
}

// Sort returns the k best values so far, best first. The slice is valid until the next Add.
func (c *Collector[T]) Sort() []T {
	slices.SortFunc(c.values, c.compare)
	if len(c.values) > c.k {
		c.values, c.cutoff, c.isPruned = c.values[:c.k], c.values[c.k], true
	}
	return c.values
}

// Cutoff returns the best value that has been discarded, and false if none has.
// A caller can skip computing a value that it knows to be no better.
func (c *Collector[T]) Cutoff() (T, bool) { return c.cutoff, c.isPruned }
