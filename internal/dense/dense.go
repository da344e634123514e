// Package dense provides growth functions for slices indexed by ID, and an index from hashes to IDs.
package dense

// Reserve returns values with capacity for extraCount more elements. When it reallocates,
// it adds 1/16 of spare capacity, so that the next append does not copy the slice again.
func Reserve[T any](values []T, extraCount int) []T {
	length := len(values) + extraCount
	if length <= cap(values) {
		return values
	}
	return append(make([]T, 0, length+length/16), values...)
}

// Grow pads values with zeros to at least length elements.
func Grow[T any](values []T, length int) []T {
	if length <= len(values) {
		return values
	}
	if length > cap(values) {
		// append grows a large slice by 25% at a time, which produces four times its size in garbage.
		return Reserve(values, max(length-len(values), cap(values)/2))[:length]
	}
	return append(values, make([]T, length-len(values))...)
}

// EnsureIndex grows *values to include index, and returns a pointer to that element.
// The pointer is valid until *values next grows.
func EnsureIndex[T any](values *[]T, index int32) *T {
	if int(index) >= len(*values) {
		*values = Grow(*values, int(index)+1)
	}
	return &(*values)[index]
}

// ExtendByOne extends *values by one element and returns a pointer to it. The caller must set every
// field: after a truncation, the element retains its old value. In WebAssembly this avoids the call
// with which append copies a large struct.
func ExtendByOne[T any](values *[]T) *T {
	index := len(*values)
	if index == cap(*values) {
		return EnsureIndex(values, int32(index))
	}
	*values = (*values)[:index+1]
	return &(*values)[index]
}
