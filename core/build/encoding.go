package build

import (
	"encoding/binary"
	"unsafe"
)

// This file encodes the records of the temporary files. They never outlive the
// process, so decoding needs no validation.

func appendString(buffer []byte, value string) []byte {
	return append(binary.AppendUvarint(buffer, uint64(len(value))), value...)
}

// appendPlay encodes play.At as a zigzag delta from previousAt.
func appendPlay(buffer []byte, play Play, previousAt int64) []byte {
	delta := play.At - previousAt
	buffer = binary.AppendUvarint(buffer, uint64(delta<<1^delta>>63))
	buffer = binary.AppendUvarint(buffer, uint64(play.Item))
	return binary.AppendUvarint(buffer, uint64(uint32(play.PlayedMs)+1)<<2|boolToUint(play.Skip)<<1|boolToUint(play.Chosen))
}

func boolToUint(condition bool) uint64 {
	if condition {
		return 1
	}
	return 0
}

// aliasString returns a string that shares memory with buffer, and is valid until buffer is modified.
func aliasString(buffer []byte) string { return unsafe.String(unsafe.SliceData(buffer), len(buffer)) }

// A decoder reads what the append functions wrote.
type decoder struct{ remaining string }

func (d *decoder) readUvarint() (value uint64) {
	for i := 0; ; i++ {
		next := d.remaining[i]
		value |= uint64(next&0x7f) << (7 * i & 63)
		if next < 0x80 {
			d.remaining = d.remaining[i+1:]
			return value
		}
	}
}

func (d *decoder) readString() (value string) {
	length := d.readUvarint()
	value, d.remaining = d.remaining[:length], d.remaining[length:]
	return value
}

// readPlay decodes in place, because copying a Play whose fields were just written stalls the CPU.
func (d *decoder) readPlay(play *Play, previousAt int64) {
	delta, item, packed := d.readUvarint(), d.readUvarint(), d.readUvarint()
	play.At, play.Item, play.PlayedMs = previousAt+(int64(delta>>1)^-int64(delta&1)), int32(item), int32(packed>>2)-1
	play.Skip, play.Chosen = packed&2 != 0, packed&1 != 0
}
