package intern

import (
	"encoding/binary"
	"unsafe"

	"github.com/ebb/ebb/internal/dense"
)

// Blocks double in size between these bounds, so that a small Arena stays small.
const minBlockBytes, maxBlockBytes = 1 << 10, 1 << 18

// An Arena is an append-only list of strings. It stores no pointer per string, so the garbage
// collector does not scan it, and it never copies a string as it grows. The zero value is empty.
type Arena struct {
	locations []location // indexed by ID
	blocks    [][]byte   // each string is prefixed by its length as a uvarint
}

type location struct{ block, offset uint32 }

// Len returns the number of strings, which is also the next ID.
func (a *Arena) Len() int { return len(a.locations) }

// At returns the string with the given id, without allocating. The result remains valid as the Arena grows.
func (a *Arena) At(id int32) string {
	location := a.locations[id]
	record := a.blocks[location.block][location.offset:]
	length, prefixLength := binary.Uvarint(record)
	return aliasString(record[prefixLength:][:length])
}

// Append adds a copy of value, and returns its ID.
func (a *Arena) Append(value string) int32 {
	var block []byte
	if len(a.blocks) > 0 {
		block = a.blocks[len(a.blocks)-1]
	}
	if required := binary.MaxVarintLen32 + len(value); len(block)+required > cap(block) {
		block = make([]byte, 0, max(min(2*cap(block), maxBlockBytes), minBlockBytes, required))
		a.blocks = append(a.blocks, nil)
	}
	id, last := int32(a.Len()), len(a.blocks)-1
	a.locations = append(a.locations, location{uint32(last), uint32(len(block))})
	a.blocks[last] = append(binary.AppendUvarint(block, uint64(len(value))), value...)
	return id
}

// AppendBytes is [Arena.Append] for a byte slice, which the caller may then reuse.
func (a *Arena) AppendBytes(value []byte) int32 { return a.Append(aliasString(value)) }

// Reserve ensures capacity for the locations of extraCount more strings.
func (a *Arena) Reserve(extraCount int) { a.locations = dense.Reserve(a.locations, extraCount) }

// aliasString returns a string that shares memory with data, and is valid until data is modified.
func aliasString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
