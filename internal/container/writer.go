package container

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"

	"github.com/vmihailenco/msgpack/v5"
)

// lengthsSuffix forms the name of the column that contains another column's segment lengths.
const lengthsSuffix = ".lengths"

// A Writer collects a document's columns, in order. The zero value is empty.
type Writer struct{ columns []namedColumn }

type namedColumn struct {
	name string
	data []byte
}

// WriteBytes adds a column without copying data. An empty column is omitted from the document.
func (w *Writer) WriteBytes(name string, data []byte) {
	if len(data) > 0 {
		w.columns = append(w.columns, namedColumn{name, data})
	}
}

// WriteInt adds a column with a single integer.
func (w *Writer) WriteInt(name string, value int64) { WriteInts(w, name, []int64{value}) }

// WriteFloats adds a column of little-endian IEEE 754 values.
func (w *Writer) WriteFloats(name string, values []float32) {
	data := make([]byte, 0, 4*len(values))
	for _, value := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
	}
	w.WriteBytes(name, data)
}

// WriteStrings adds two columns: the concatenated strings, and their lengths.
func (w *Writer) WriteStrings(name string, column *StringColumn) {
	w.WriteBytes(name, column.data)
	WriteEndOffsets(w, name, column.endOffsets)
}

// Integer is the element type of an integer column.
type Integer interface{ ~int32 | ~int64 }

// WriteInts adds a column of zigzag varints.
func WriteInts[T Integer](w *Writer, name string, values []T) {
	data := make([]byte, 0, len(values))
	for _, value := range values {
		data = binary.AppendVarint(data, int64(value))
	}
	w.WriteBytes(name, data)
}

// WriteEndOffsets adds the segment boundaries of the column name. It stores
// segment lengths, which compress better than offsets.
func WriteEndOffsets(w *Writer, name string, endOffsets []int32) {
	lengths := make([]int32, len(endOffsets))
	start := int32(0)
	for i, end := range endOffsets {
		lengths[i], start = end-start, end
	}
	WriteInts(w, name+lengthsSuffix, lengths)
}

// Size returns the document's decompressed size, which [Format.MaxBytes] limits.
func (w *Writer) Size() int {
	var counter byteCounter
	w.writeColumnMap(&counter)
	return int(counter)
}

func (w *Writer) encodeColumnMap() []byte {
	var buffer bytes.Buffer
	w.writeColumnMap(&buffer)
	return buffer.Bytes()
}

func (w *Writer) writeColumnMap(output io.Writer) {
	encoder := msgpack.NewEncoder(output)
	mustSucceed(encoder.EncodeMapLen(len(w.columns)))
	for _, column := range w.columns {
		mustSucceed(encoder.EncodeString(column.name), encoder.EncodeBytes(column.data))
	}
}

// A byteCounter is an io.Writer that counts and discards its input.
type byteCounter int

func (c *byteCounter) Write(data []byte) (int, error) {
	*c += byteCounter(len(data))
	return len(data), nil
}
