// Package memdump saves a graph of Go values and restores it at nearly the speed of a memory copy.
// Call [Encode], and later [Decode].
//
// A dump has the in-memory layout of its types, so only the build that wrote it can read it. It is
// for caches, and the caller must discard one from another build.
//
// The graph can contain anything but functions, channels, interfaces and interior pointers that are written
// through. A field with the tag `memdump:"-"` is omitted. Pointers to one value, and large slices
// that start at one element, share memory again when they are restored.
package memdump

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"reflect"

	"github.com/cespare/xxhash/v2"
)

// A dump is a header, an index, and then the contents of each large slice. The index has all other data
// and the checksum of each large slice, so no length or reference is used before it has been verified.
const headerBytes = 16 // the length and the checksum of the index

// ErrCorrupt means that a dump was damaged, or was written for other types.
var ErrCorrupt = errors.New("the memory dump is corrupt")

// Encode returns the dump of the value that root points to, as parts to concatenate. The parts alias the value's
// memory, so copy them before it changes. The targets of the pointers in shared are not included.
func Encode(root any, shared ...any) (parts [][]byte) {
	w := newWalker(shared)
	w.index, w.parts = make([]byte, headerBytes), make([][]byte, 1)
	w.transferValue(reflect.TypeOf(root).Elem(), reflect.ValueOf(root).UnsafePointer())
	binary.LittleEndian.PutUint64(w.index, uint64(len(w.index)-headerBytes))
	binary.LittleEndian.PutUint64(w.index[8:], xxhash.Sum64(w.index[headerBytes:]))
	w.parts[0] = w.index
	return w.parts
}

// Clone returns a deep copy of the value that original points to, which shares only the targets of shared with it.
func Clone[T any](original *T, shared ...any) *T {
	var parts []io.Reader
	for _, part := range Encode(original, shared...) {
		parts = append(parts, bytes.NewReader(part))
	}
	clone := new(T)
	if err := Decode(io.MultiReader(parts...), math.MaxInt, clone, shared...); err != nil {
		panic(err) // the dump has not left memory
	}
	return clone
}

// Decode reads a dump of size bytes into the zero value that root points to. shared corresponds
// to that of [Encode], by position. After an error, the value must not be used.
func Decode(input io.Reader, size int, root any, shared ...any) (err error) {
	var header [headerBytes]byte
	if _, err := io.ReadFull(input, header[:]); err != nil {
		return ErrCorrupt
	}
	indexBytes := binary.LittleEndian.Uint64(header[:])
	if indexBytes > uint64(size) {
		return ErrCorrupt
	}
	w := newWalker(shared)
	w.input, w.index, w.indexBytes = input, make([]byte, indexBytes, max(indexBytes, 16)), int(indexBytes) // a smaller allocation may be unaligned
	w.readVerified(w.index, binary.LittleEndian.Uint64(header[8:]))
	w.transferValue(reflect.TypeOf(root).Elem(), reflect.ValueOf(root).UnsafePointer())
	if w.isCorrupt || len(w.index) > 0 {
		return ErrCorrupt
	}
	return nil
}
