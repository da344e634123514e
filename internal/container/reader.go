package container

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
)

const maxColumnCount = 256

// A Reader decodes a document's columns. A missing column reads as empty. A malformed
// column also reads as empty and sets [Reader.Err]: check that once, after the last read.
type Reader struct {
	format   Format
	version  int
	columns  map[string][]byte
	checksum uint32
	err      error
}

// decodeColumnMap returns the columns as subslices of data, and reports whether data is valid.
func decodeColumnMap(data []byte) (columns map[string][]byte, ok bool) {
	decoder := newBoundedDecoder(data)
	columnCount := decoder.decodeMapLength()
	if columnCount > maxColumnCount {
		return nil, false
	}
	columns = make(map[string][]byte, columnCount)
	for range columnCount {
		name := decoder.decodeString()
		columns[name] = decoder.decodeBinary()
	}
	return columns, decoder.finish() == nil
}

// Version returns the version of the document, which is at most that of its [Format].
func (r *Reader) Version() int { return r.version }

// Checksum returns the CRC-32 that [Format.Decode] verified.
func (r *Reader) Checksum() uint32 { return r.checksum }

// Err returns the error for the first malformed column, or nil.
func (r *Reader) Err() error { return r.err }

// Check returns isValid. If it is false, Check marks the column name as malformed.
func (r *Reader) Check(name string, isValid bool) bool {
	if !isValid && r.err == nil {
		r.err = r.format.newError(ErrCorrupt, "its column %q is not valid", name)
	}
	return isValid
}

// ReadBytes returns a copy of a column, so that the result does not retain the document.
func (r *Reader) ReadBytes(name string) []byte { return bytes.Clone(r.columns[name]) }

// ReadInt returns a value written by [Writer.WriteInt].
func (r *Reader) ReadInt(name string) int64 {
	if values := ReadInts[int64](r, name); r.Check(name, len(values) == 1) {
		return values[0]
	}
	return 0
}

// ReadFloats returns a column written by [Writer.WriteFloats]. NaN and infinite values are malformed.
func (r *Reader) ReadFloats(name string) []float32 {
	column := r.columns[name]
	r.Check(name, len(column)%4 == 0)
	values := slices.Grow([]float32(nil), len(column)/4)
	for ; len(column) >= 4; column = column[4:] {
		value := math.Float32frombits(binary.LittleEndian.Uint32(column))
		if !r.Check(name, math.Abs(float64(value)) <= math.MaxFloat32) {
			return nil
		}
		values = append(values, value)
	}
	return values
}

// ReadStrings returns a copy of a column written by [Writer.WriteStrings].
func (r *Reader) ReadStrings(name string) StringColumn {
	column := r.PeekStrings(name)
	column.data = bytes.Clone(column.data)
	return column
}

// PeekStrings is [Reader.ReadStrings] without the copy, so each string retains the whole document.
func (r *Reader) PeekStrings(name string) StringColumn {
	data := slices.Clip(r.columns[name])
	return StringColumn{data: data, endOffsets: ReadEndOffsets(r, name, len(data))}
}

// ReadEndOffsets returns the offsets written by [WriteEndOffsets] for a column of valueCount values.
func ReadEndOffsets(r *Reader, name string, valueCount int) []int32 {
	endOffsets := ReadInts[int32](r, name+lengthsSuffix)
	end := 0
	for i, length := range endOffsets {
		end += int(uint32(length)) // a negative length converts to more than any valueCount
		endOffsets[i] = int32(end)
	}
	if !r.Check(name, end == valueCount) {
		return nil
	}
	return endOffsets
}
