package container

import (
	"unsafe"

	"github.com/ebb/ebb/internal/dense"
)

// A StringColumn is an append-only list of strings in one byte slice, which the
// garbage collector does not scan. The zero value is empty.
type StringColumn struct {
	data       []byte
	endOffsets []int32
}

// Append adds value to the end of the column.
func (c *StringColumn) Append(value string) {
	c.data = append(c.data, value...)
	c.endOffsets = append(c.endOffsets, int32(len(c.data)))
}

// Reserve ensures capacity for stringCount more strings with a total length of byteCount.
func (c *StringColumn) Reserve(stringCount, byteCount int) {
	c.data, c.endOffsets = dense.Reserve(c.data, byteCount), dense.Reserve(c.endOffsets, stringCount)
}

// Len returns the number of strings.
func (c *StringColumn) Len() int { return len(c.endOffsets) }

// At returns the string at index, or "" if index is out of range, so that an optional column can be omitted.
func (c *StringColumn) At(index int) string {
	value := SliceSegment(c.data, c.endOffsets, index)
	// Appended bytes are never modified, so the string can alias them.
	return unsafe.String(unsafe.SliceData(value), len(value))
}

// SliceSegment returns the segment of values that ends at endOffsets[index], or nil if index is out of range.
func SliceSegment[T any](values []T, endOffsets []int32, index int) []T {
	switch {
	case index < 0 || index >= len(endOffsets):
		return nil
	case index == 0:
		return values[:endOffsets[0]:endOffsets[0]]
	}
	return values[endOffsets[index-1]:endOffsets[index]:endOffsets[index]]
}
