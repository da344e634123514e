package dense

import "math/rand/v2"

const minSlotCount = 16

// A HashIndex maps 64-bit hashes to non-negative IDs. In WebAssembly it is several
// times faster than a map, which would hash each key again. The zero value is empty.
type HashIndex struct {
	slots []slot // linear probing; the load factor is at most 3/4
	count int
	// multiplier is random and odd, so that input cannot be chosen to fill consecutive slots.
	multiplier uint64
}

type slot struct {
	hashLow, hashHigh uint32 // two halves, so that alignment does not pad the slot beyond 12 bytes
	idPlusOne         int32  // 0 in an empty slot
}

// Len returns the number of hashes.
func (h *HashIndex) Len() int { return h.count }

// Find returns the ID of hash, and whether it has one.
func (h *HashIndex) Find(hash uint64) (id int32, found bool) {
	if h.count == 0 {
		return 0, false
	}
	idPlusOne := h.findSlot(hash).idPlusOne
	return idPlusOne - 1, idPlusOne != 0
}

// Add maps hash to id, unless hash is already mapped. It returns the resulting ID of hash.
func (h *HashIndex) Add(hash uint64, id int32) int32 { return h.ensureSlot(hash, id).idPlusOne - 1 }

// Set maps hash to id, replacing any previous ID.
func (h *HashIndex) Set(hash uint64, id int32) { h.ensureSlot(hash, id).idPlusOne = id + 1 }

func (h *HashIndex) ensureSlot(hash uint64, id int32) *slot {
	if 4*h.count >= 3*len(h.slots) {
		h.Reserve(1)
	}
	target := h.findSlot(hash)
	if target.idPlusOne == 0 {
		*target = slot{uint32(hash), uint32(hash >> 32), id + 1}
		h.count++
	}
	return target
}

// Reserve ensures capacity for extraCount more hashes.
func (h *HashIndex) Reserve(extraCount int) {
	if oldSlots := h.slots; 4*(h.count+extraCount) > 3*len(oldSlots) {
		slotCount := max(3*(h.count+extraCount)/2, 2*len(oldSlots), minSlotCount)
		h.slots, h.multiplier = make([]slot, slotCount), rand.Uint64()|1
		for _, old := range oldSlots {
			if old.idPlusOne != 0 {
				*h.findSlot(uint64(old.hashHigh)<<32 | uint64(old.hashLow)) = old
			}
		}
	}
}

// findSlot returns the slot that contains hash, or the empty slot in which to insert it.
func (h *HashIndex) findSlot(hash uint64) *slot {
	for i := int((hash * h.multiplier >> 32) * uint64(len(h.slots)) >> 32); ; i++ {
		if i == len(h.slots) {
			i = 0
		}
		probed := &h.slots[i]
		if probed.idPlusOne == 0 || uint64(probed.hashHigh)<<32|uint64(probed.hashLow) == hash {
			return probed
		}
	}
}
