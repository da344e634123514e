package build

import (
	"math"

	"github.com/ebb/ebb/core/table"
)

// A cooccurrenceConfig specifies how one kind of row is counted.
type cooccurrenceConfig struct {
	window          int     // maximum distance from source to target, in listens
	isBidirectional bool    // also count targets before the source
	decay           float64 // a target at distance d has the weight 1/d^decay
	damping         float64 // a listener with n plays of the source has the total weight n^damping
	excludesSelf    bool
	maxLength       int // maximum number of entries in a row
}

var (
	nextConfig       = cooccurrenceConfig{window: 3, decay: 3, damping: 0.3, maxLength: 16}
	nearConfig       = cooccurrenceConfig{window: 20, isBidirectional: true, decay: 1, damping: 0.3, maxLength: 32}
	artistNearConfig = cooccurrenceConfig{window: 10, isBidirectional: true, decay: 1, damping: 0.3, excludesSelf: true, maxLength: 48}

	// Eq. 8 extends to the end of the session. The window only limits sessions
	// that last for days, where the cost would be quadratic.
	paperConfig = cooccurrenceConfig{window: 1000, maxLength: 100}
)

func (b *builder) countRows(unpruned *unprunedTable) error {
	var seq sequence
	if err := seq.fill(b, unpruned, unpruned.itemByVariant, len(unpruned.items)); err != nil {
		return err
	}
	unpruned.next, unpruned.near = make([][]table.Entry, len(unpruned.items)), make([][]table.Entry, len(unpruned.items))
	unpruned.related = make([][]table.Entry, len(unpruned.items))
	unpruned.artistNear = make([][]table.Entry, len(unpruned.artists))
	if b.Kind == table.Paper {
		return b.countPaperRows(unpruned, &seq)
	}

	next, near, artistNear := newKernel(nextConfig), newKernel(nearConfig), newKernel(artistNearConfig)
	countRow := (*rowCounter).countCooccurrences
	if b.usesSharedWeights {
		countRow = (*rowCounter).countSharedWeights
	}
	rare := seq.listRareItems(unpruned.items)
	err := seq.forEachSource(b, func(r *rowCounter, item int32, positions []uint32) {
		unpruned.next[item], unpruned.near[item] = countRow(r, next, item, positions), countRow(r, near, item, positions)
		unpruned.related[item] = r.countRelated(unpruned, rare, item, positions)
	})
	unpruned.related = selectMutualEntries(unpruned.related)
	if err != nil || len(unpruned.artists) == 0 {
		return err
	}
	if err := seq.fill(b, unpruned, unpruned.artistByVariant, len(unpruned.artists)); err != nil {
		return err
	}
	return seq.forEachSource(b, func(r *rowCounter, artist int32, positions []uint32) {
		unpruned.artistNear[artist] = countRow(r, artistNear, artist, positions)
	})
}

// Weights are summed in fixed point, so that the result is independent of summation order.
const fixedPointOne = 1 << 16

// A kernel is a cooccurrenceConfig with precomputed weights.
type kernel struct {
	cooccurrenceConfig
	weightByDistance  []uint64
	weightByPlayCount [256]uint64
}

func newKernel(config cooccurrenceConfig) *kernel {
	k := &kernel{cooccurrenceConfig: config}
	for i := range config.window {
		k.weightByDistance = append(k.weightByDistance, computeFixedPointPower(i+1, -config.decay))
	}
	for i := range k.weightByPlayCount {
		k.weightByPlayCount[i] = computeFixedPointPower(i+1, config.damping-1)
	}
	return k
}

// getPlayWeight returns the weight of each play of a listener who has playCount plays of the source.
func (k *kernel) getPlayWeight(playCount int) uint64 {
	if playCount <= len(k.weightByPlayCount) {
		return k.weightByPlayCount[playCount-1]
	}
	return computeFixedPointPower(playCount, k.damping-1)
}

func computeFixedPointPower(base int, exponent float64) uint64 {
	return max(1, uint64(math.Round(fixedPointOne*math.Pow(float64(base), exponent))))
}
