package playlog

import (
	"encoding/binary"
	"hash/fnv"
)

// hashText returns a hash of text that depends on salt. Its values are stored, so it must not change.
func hashText(salt int64, text string) uint64 {
	hasher := fnv.New64a()
	hasher.Write(binary.LittleEndian.AppendUint64(make([]byte, 0, 8), uint64(salt)))
	hasher.Write([]byte(text))
	// The low bits of FNV depend only on the low bits of each byte.
	hash := hasher.Sum64()
	return hash ^ hash>>32
}
