package memdump

import (
	"io"
	"reflect"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// minLargeBytes is the size from which a slice is a part of its own, which is not copied into the index.
const minLargeBytes = 16 << 10

// A walker visits a graph in one order, whether it encodes or decodes. A transfer
// method writes its argument to the dump, or else overwrites it from the dump.
type walker struct {
	input      io.Reader // nil when encoding
	index      []byte    // written so far, or not yet read
	indexBytes int       // in all, when decoding
	parts      [][]byte
	isCorrupt  bool // after this is set, every read gives zeros, which ends the walk

	layouts     layoutCache
	objects     []object // the targets of pointers and the arrays of large slices, in the order of their first visit
	idsByObject map[objectKey]int
}

type objectKey struct {
	address unsafe.Pointer
	owner   reflect.Type // the pointer or slice type
}

type object struct {
	objectKey
	length int
}

// A reference is nilReference, newReference, or firstObjectReference plus an index into walker.objects.
const (
	nilReference = iota
	newReference
	firstObjectReference
)

// sliceHeader is the layout of every slice.
type sliceHeader struct {
	data             unsafe.Pointer
	length, capacity int
}

func newWalker(shared []any) *walker {
	w := &walker{layouts: layoutCache{}, idsByObject: map[objectKey]int{}}
	for _, pointer := range shared {
		w.addObject(object{objectKey: objectKey{reflect.ValueOf(pointer).UnsafePointer(), reflect.TypeOf(pointer)}})
	}
	return w
}

func (w *walker) isDecoding() bool { return w.input != nil }

func (w *walker) addObject(added object) {
	w.idsByObject[added.objectKey], w.objects = len(w.objects), append(w.objects, added)
}

func (w *walker) readVerified(data []byte, checksum uint64) {
	if _, err := io.ReadFull(w.input, data); err != nil || xxhash.Sum64(data) != checksum {
		w.isCorrupt = true
	}
}

func (w *walker) transferBytes(address unsafe.Pointer, size int) {
	switch data := unsafe.Slice((*byte)(address), size); {
	case !w.isDecoding():
		w.index = append(w.index, data...)
	case w.isCorrupt || size > len(w.index):
		w.isCorrupt = true
		clear(data)
	default:
		w.index = w.index[copy(data, w.index):]
	}
}

func (w *walker) transferCount(count int) int {
	narrow := uint32(count)
	w.transferBytes(unsafe.Pointer(&narrow), 4)
	return int(narrow)
}

func (w *walker) transferValue(valueType reflect.Type, address unsafe.Pointer) {
	w.transferElements(w.layouts.getLayout(valueType), address, 1)
}

// transferElements transfers count consecutive values.
func (w *walker) transferElements(l *layout, address unsafe.Pointer, count int) {
	if l.isPlain {
		w.transferBytes(address, count*l.size)
		return
	}
	for i := range count {
		switch element := unsafe.Add(address, i*l.size); l.kind {
		case reflect.String:
			w.transferString((*string)(element))
		case reflect.Pointer:
			w.transferPointer(l, (*unsafe.Pointer)(element))
		case reflect.Slice:
			w.transferSlice(l, (*sliceHeader)(element))
		case reflect.Map:
			w.transferMap(l, reflect.NewAt(l.valueType, element).Elem())
		case reflect.Array:
			w.transferElements(l.element, element, l.valueType.Len())
		default:
			for _, f := range l.fields {
				w.transferElements(f.layout, unsafe.Add(element, f.offset), 1)
			}
		}
	}
}

// transferSmallArray returns the address of the size bytes at address. When decoding, that
// is within the index, so that the many short strings and slices need no allocation.
func (w *walker) transferSmallArray(address unsafe.Pointer, size, alignment int) unsafe.Pointer {
	offset := len(w.index)
	if w.isDecoding() {
		offset = w.indexBytes - offset
	}
	if paddingBytes := -offset & (alignment - 1); paddingBytes > 0 {
		w.transferBytes(unsafe.Pointer(new(uint64)), paddingBytes)
	}
	switch {
	case !w.isDecoding():
		w.transferBytes(address, size)
	case size > len(w.index):
		w.isCorrupt = true
	case size > 0:
		address, w.index = unsafe.Pointer(&w.index[0]), w.index[size:]
	}
	return address
}

func (w *walker) transferString(text *string) {
	length := w.transferCount(len(*text))
	if address := w.transferSmallArray(unsafe.Pointer(unsafe.StringData(*text)), length, 1); w.isDecoding() && address != nil {
		*text = unsafe.String((*byte)(address), length)
	}
}

// transferReference returns the object that current is a part of, if it has been visited, and whether current is new.
func (w *walker) transferReference(current object) (visited *object, isNew bool) {
	reference := nilReference
	if id, found := w.idsByObject[current.objectKey]; found && current.length <= w.objects[id].length {
		reference = firstObjectReference + id
	} else if current.address != nil {
		reference = newReference
	}
	id := w.transferCount(reference) - firstObjectReference
	if id < 0 {
		return nil, id+firstObjectReference == newReference
	}
	if id >= len(w.objects) || w.objects[id].owner != current.owner {
		w.isCorrupt = true
		return nil, false
	}
	return &w.objects[id], false
}

func (w *walker) transferPointer(l *layout, pointer *unsafe.Pointer) {
	switch visited, isNew := w.transferReference(object{objectKey: objectKey{*pointer, l.valueType}}); {
	case visited != nil:
		*pointer = visited.address
	case isNew:
		if w.isDecoding() {
			*pointer = reflect.New(l.element.valueType).UnsafePointer()
		}
		w.addObject(object{objectKey: objectKey{*pointer, l.valueType}})
		w.transferElements(l.element, *pointer, 1)
	}
}

func (w *walker) transferSlice(l *layout, slice *sliceHeader) {
	// A count of 0 is a nil slice.
	length := w.transferCount(slice.length+min(int(uintptr(slice.data)), 1)) - 1
	if length < 0 {
		return
	}
	size := length * l.element.size
	switch {
	case !l.element.isPlain || size == 0:
		w.allocateSlice(l, slice, length, length)
		w.transferElements(l.element, slice.data, length)
	case size < minLargeBytes:
		if address := w.transferSmallArray(slice.data, size, l.element.valueType.Align()); w.isDecoding() {
			*slice = sliceHeader{address, length, length}
		}
	default:
		w.transferLargeSlice(l, slice, length)
	}
}

func (w *walker) transferLargeSlice(l *layout, slice *sliceHeader, length int) {
	visited, isNew := w.transferReference(object{objectKey{slice.data, l.valueType}, length})
	if !isNew {
		if visited != nil && w.isDecoding() {
			*slice = sliceHeader{visited.address, length, length}
		}
		return
	}
	// Spare capacity keeps the next append from copying a large slice.
	w.allocateSlice(l, slice, length, w.transferCount(min(slice.capacity, length+length/16)))
	w.addObject(object{objectKey{slice.data, l.valueType}, length})
	w.transferLargeArray(unsafe.Slice((*byte)(slice.data), length*l.element.size))
}

func (w *walker) allocateSlice(l *layout, slice *sliceHeader, length, capacity int) {
	if w.isDecoding() {
		reflect.NewAt(l.valueType, unsafe.Pointer(slice)).Elem().Grow(max(length, capacity, 1))
		slice.length = length
	}
}

func (w *walker) transferLargeArray(data []byte) {
	var checksum uint64
	if !w.isDecoding() {
		checksum, w.parts = xxhash.Sum64(data), append(w.parts, data)
	}
	if w.transferBytes(unsafe.Pointer(&checksum), 8); w.isDecoding() {
		w.readVerified(data, checksum)
	}
}

func (w *walker) transferMap(l *layout, entries reflect.Value) {
	// A count of 0 is a nil map.
	length := w.transferCount(entries.Len()+min(int(entries.Pointer()), 1)) - 1
	if length < 0 {
		return
	}
	if w.isDecoding() {
		entries.Set(reflect.MakeMapWithSize(l.valueType, length))
	}
	key, value, iterator := reflect.New(l.key.valueType), reflect.New(l.element.valueType), entries.MapRange()
	for range length {
		if w.isDecoding() {
			key.Elem().SetZero()
			value.Elem().SetZero()
		} else if iterator.Next() {
			key.Elem().SetIterKey(iterator)
			value.Elem().SetIterValue(iterator)
		}
		w.transferElements(l.key, key.UnsafePointer(), 1)
		w.transferElements(l.element, value.UnsafePointer(), 1)
		if w.isDecoding() {
			entries.SetMapIndex(key.Elem(), value.Elem())
		}
	}
}
