package container

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// ReadInts returns a column written by [WriteInts]. A value that overflows T is malformed.
func ReadInts[T Integer](r *Reader, name string) []T { return ReadIntsInto([]T(nil), r, name) }

// ReadIntsInto is like [ReadInts], but reuses the capacity of buffer.
func ReadIntsInto[T Integer](buffer []T, r *Reader, name string) []T {
	column := r.columns[name]
	count := countVarints(column)
	values := slices.Grow(buffer[:0], count)[:count]
	for i := 0; i < count; i++ {
		var shortCount int
		if shortCount, column = readShortVarints(values[i:], column); i+shortCount == count {
			break
		}
		i += shortCount
		value, size := binary.Varint(column)
		if !r.Check(name, size > 0 && int64(T(value)) == value) {
			return nil
		}
		values[i], column = T(value), column[size:]
	}
	if !r.Check(name, len(column) == 0) {
		return nil
	}
	return values
}

// continuationBits selects the high bit of each byte, which is clear in the last byte of a varint.
const continuationBits = 0x8080808080808080

func countVarints(column []byte) (count int) {
	for ; len(column) >= 8; column = column[8:] {
		count += bits.OnesCount64(^binary.LittleEndian.Uint64(column) & continuationBits)
	}
	for _, value := range column {
		count += int(^value >> 7)
	}
	return count
}

// readShortVarints decodes into values until a varint is longer than 4 bytes, or fewer than 4 bytes remain.
// It is the inner loop of loading a table, so it does not branch on a varint's length, which is unpredictable.
func readShortVarints[T Integer](values []T, column []byte) (count int, remaining []byte) {
	offset := 0
	for ; count < len(values) && offset+4 <= len(column); count++ {
		word := uint64(binary.LittleEndian.Uint32(column[offset : offset+4]))
		stopBits := ^word & (continuationBits >> 32)
		if stopBits == 0 {
			break
		}
		word &= stopBits ^ (stopBits - 1)
		zigzag := word&0x7f | word>>1&(0x7f<<7) | word>>2&(0x7f<<14) | word>>3&(0x7f<<21)
		values[count] = T(zigzag>>1 ^ -(zigzag & 1))
		offset += bits.TrailingZeros64(stopBits)>>3 + 1
	}
	return count, column[offset:]
}
