// Package intern maps distinct strings to dense IDs.
package intern

import "hash/maphash"

// BatchSize is the maximum number of strings in one call to [Pool.InternBatch].
const BatchSize = 256

const minSlotCount = 64

var hashSeed = maphash.MakeSeed()

// A Pool assigns IDs to distinct strings in insertion order, starting at 0. It uses about half the memory of a map.
//
// The zero value is an empty Pool. Only [Pool.Len] and [Pool.At] are safe for concurrent use.
type Pool struct {
	strings Arena
	// slots use linear probing; the length is a power of two, and the load factor at most 3/4.
	// Their hashes differ between processes, so they are rebuilt after a restore.
	slots []slot `memdump:"-"`

	prefetchSink byte // prevents the compiler from eliminating the loads in prefetch
}

type slot struct {
	hash      uint32
	idPlusOne int32 // 0 in an empty slot
}

// Len returns the number of distinct strings, which is also the next ID.
func (p *Pool) Len() int { return p.strings.Len() }

// At is [Arena.At].
func (p *Pool) At(id int32) string { return p.strings.At(id) }

// Intern returns the ID of value. It copies a new value, and never retains the argument.
func (p *Pool) Intern(value string) int32 { return p.internHashed(value, hashString(value)) }

// InternBytes is [Pool.Intern] for a byte slice, which the caller may then reuse.
func (p *Pool) InternBytes(value []byte) int32 { return p.Intern(aliasString(value)) }

// Reserve ensures capacity for extraCount more strings.
func (p *Pool) Reserve(extraCount int) {
	p.strings.Reserve(extraCount)
	p.growSlots(p.Len() + extraCount)
}

// DropIndex frees the hash table, which the next call to intern a string rebuilds.
func (p *Pool) DropIndex() { p.slots = nil }

// InternBatch sets ids[i] to the ID of values[i], for up to [BatchSize] values.
// On a Pool larger than the CPU cache it is faster than repeated calls to [Pool.Intern].
func (p *Pool) InternBatch(values []string, ids *[BatchSize]int32) {
	var buffer [BatchSize]uint32
	hashes := buffer[:len(values)]
	for i, value := range values {
		hashes[i] = hashString(value)
	}
	if p.slots != nil {
		p.prefetch(values, hashes)
	}
	for i, hash := range hashes {
		ids[i] = p.internHashed(values[i], hash)
	}
}

// prefetch loads the memory that looking up values will read. A lookup has three
// dependent cache misses: slot, location and block. Loading each level for the
// whole batch lets the CPU overlap the misses.
func (p *Pool) prefetch(values []string, hashes []uint32) {
	var slots [BatchSize]slot
	var locations [BatchSize]location
	mask := uint32(len(p.slots) - 1)
	for i, hash := range hashes {
		slots[i] = p.slots[hash&mask]
	}
	for i, hash := range hashes {
		for j := hash + 1; slots[i].idPlusOne != 0 && slots[i].hash != hash; j++ {
			slots[i] = p.slots[j&mask]
		}
	}
	for i, slot := range slots[:len(hashes)] {
		locations[i] = p.strings.locations[max(slot.idPlusOne-1, 0)]
	}
	for i, location := range locations[:len(hashes)] {
		block := p.strings.blocks[location.block]
		p.prefetchSink += block[location.offset] + block[min(int(location.offset)+len(values[i]), len(block)-1)]
	}
}

func (p *Pool) internHashed(value string, hash uint32) int32 {
	if 4*p.Len() >= 3*len(p.slots) {
		p.growSlots(p.Len())
	}
	mask := uint32(len(p.slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		probed := &p.slots[i]
		if probed.idPlusOne == 0 {
			p.strings.Append(value)
			*probed = slot{hash, int32(p.Len())}
			return probed.idPlusOne - 1
		}
		if probed.hash == hash && p.At(probed.idPlusOne-1) == value {
			return probed.idPlusOne - 1
		}
	}
}

func (p *Pool) growSlots(stringCount int) {
	oldSlots, slotCount := p.slots, minSlotCount
	for 4*stringCount >= 3*slotCount {
		slotCount *= 2
	}
	if slotCount <= len(oldSlots) {
		return
	}
	p.slots = make([]slot, slotCount)
	for _, old := range oldSlots {
		if old.idPlusOne != 0 {
			p.insertSlot(old)
		}
	}
	for id := int32(0); oldSlots == nil && int(id) < p.Len(); id++ {
		p.insertSlot(slot{hashString(p.At(id)), id + 1})
	}
}

func (p *Pool) insertSlot(added slot) {
	mask := uint32(len(p.slots) - 1)
	i := added.hash & mask
	for p.slots[i].idPlusOne != 0 {
		i = (i + 1) & mask
	}
	p.slots[i] = added
}

func hashString(value string) uint32 { return uint32(maphash.String(hashSeed, value)) }
