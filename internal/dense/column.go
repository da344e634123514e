package dense

// A Column maps IDs to values. An ID that was never set, or is negative, maps to the zero value.
type Column[T any] []T

// Get returns the value of id.
func (c Column[T]) Get(id int32) (value T) {
	if uint(id) < uint(len(c)) {
		return c[id]
	}
	return value
}

// Ensure grows c to contain id, and returns a pointer to its value that is
// valid until the next Ensure. A write for a negative id is discarded.
func (c *Column[T]) Ensure(id int32) *T {
	if id < 0 {
		return new(T)
	}
	return EnsureIndex((*[]T)(c), id)
}
