package rerank

import (
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/internal/dense"
)

// itemHashes caches a hash of each item's names. Item IDs depend on the order
// in which plays arrived, so nothing random may depend on them.
type itemHashes struct {
	catalog        *catalog.Catalog
	values         []uint32       // by item; 0 until it is needed
	copies         []catalog.Item // the items that are not canonical
	committedCount int            // later values are of tentative items, whose IDs are reused
}

func (h *itemHashes) update(c *catalog.Catalog) {
	h.catalog, h.values = c, dense.Grow(h.values[:h.committedCount], c.Len())
	for ; h.committedCount < c.CommittedLen(); h.committedCount++ {
		if item := catalog.Item(h.committedCount); c.Canonical(item) != item {
			h.copies = append(h.copies, item)
		}
	}
}

func (h *itemHashes) get(item catalog.Item) uint32 {
	if h.values[item] == 0 {
		h.compute(item)
	}
	return h.values[item]
}

func (h *itemHashes) compute(item catalog.Item) {
	canonical := h.catalog.Canonical(item)
	hash := uint32(canonical) // a table's IDs are stable
	if !h.catalog.InTable(canonical) {
		names := h.catalog.TrackNames(canonical)
		hash = hashString(hashString(hashString(0, names.Title), names.Artist), names.Album)
	}
	h.values[item] = mixBits(hash)
}

// hashString updates hash with the FNV-1a step for each byte of value.
func hashString(hash uint32, value string) uint32 {
	const fnvPrime = 16777619
	for i := range len(value) {
		hash = (hash ^ uint32(value[i])) * fnvPrime
	}
	return hash
}

// mixBits is MurmurHash3's finalizer: each bit of the result depends on every bit of hash.
func mixBits(hash uint32) uint32 {
	hash = (hash ^ hash>>16) * 0x85ebca6b
	hash = (hash ^ hash>>13) * 0xc2b2ae35
	return hash ^ hash>>16
}

// A rotation varies a list by day and by seed. Each item has a phase on a circle, which each day
// advances by the golden ratio, and is in rotation on one arc. Unlike random sampling, that bounds the
// overlap of consecutive days while it still serves the best items every second day or so.
type rotation struct {
	hashes    *itemHashes
	offset    uint32
	salt      uint32
	isEnabled bool
}

const (
	fullCircle  = 1 << 32
	dayStep     = 0x9e3779b9 // 1/φ of the circle
	seedStep    = 0x6a09e667 // √2 − 1 of the circle
	rotationArc = fullCircle / 2
)

func newRotation(s *scope, hashes *itemHashes) rotation {
	day := uint32((s.now + s.UTCOffsetMs) / decay.DayMs)
	seed := uint32(s.Seed) ^ uint32(s.Seed>>32)*dayStep
	if s.Radio != nil {
		seed += hashRadio(s, hashes) // otherwise, the radios of one genre would all serve the same half of it
	}
	return rotation{
		hashes: hashes, offset: day*dayStep + seed*seedStep, salt: mixBits(mixBits(day+uint32(len(s.session))<<16) + seed),
		// A list that continues a session varies with that session.
		isEnabled: s.Kind != mix.Next || s.Radio != nil || s.Seed != 0 || len(s.session) == 0,
	}
}

func hashRadio(s *scope, hashes *itemHashes) (hash uint32) {
	if s.Radio.Artist != catalog.None {
		hash = hashString(hash, s.catalog.ArtistName(s.Radio.Artist))
	}
	for _, item := range s.Radio.Items {
		hash += hashes.get(item)
	}
	return hash
}

func (r *rotation) isResting(item catalog.Item) bool {
	return r.isEnabled && r.hashes.get(item)+r.offset >= rotationArc
}

// getJitter returns a number in [0, 1) that breaks ties between items differently for each day, seed and position in a session.
func (r *rotation) getJitter(item catalog.Item) float32 {
	return float32(mixBits(r.hashes.get(item)^r.salt)>>8) * (1.0 / (1 << 24))
}
