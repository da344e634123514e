package build

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"
)

// This file protects against differencing. If two tables counted the same listeners but one,
// every difference between them would be that listener's. So each build omits two pseudorandom
// samples of listeners, and a listener who joins is indistinguishable, in every column, from
// the listeners who were omitted from the previous table and are counted in this one.
//
//   - The roster sample is redrawn only when a listener joins or leaves. Averaging
//     many tables from before and after that change therefore does not cancel it.
//   - The content sample is redrawn when any listen changes.
//
// Both seeds are hashes of private input, so equal input produces an equal table.

const (
	// At most one in listenersPerOmission listeners is omitted. In a small log that masks too little,
	// so up to one in smallLogListenersPerOmission is, until each sample has MinListeners listeners.
	listenersPerOmission         = 5
	smallLogListenersPerOmission = 3

	// A log with fewer than 2*MinListeners listeners and fewer than this many pairs of a listener
	// and a track is counted whole, because omitting one listener would usually empty its table.
	minSparePairCount = 500
)

type digest = [sha256.Size]byte

// A listenerSummary describes a listener who has at least one listen.
type listenerSummary struct {
	index        int    // in the Store
	identity     digest // of the name and the first listen, so that it is stable and cannot be guessed
	variantCount int    // distinct variants listened to
	sortKey      uint64 // set by shuffleListeners
}

// OmitListeners returns options that have both samples drawn. [TrainPrior] and [CountTable] draw them
// otherwise, so it only saves a pass over store for a caller of both. Do not change FilterHistory afterwards.
func OmitListeners(ctx context.Context, store *Store, options Options) (Options, error) {
	b := newBuilder(ctx, store, options)
	err := b.omitListeners()
	return b.Options, err
}

// omitListeners extends b.FilterHistory to exclude both samples, unless it does already.
func (b *builder) omitListeners() error {
	if b.CountAllListeners || b.MinListeners == 1 || b.hasOmitted {
		return nil
	}
	listeners, rosterSeed, contentSeed, err := b.summarizeListeners()
	if err != nil {
		return err
	}
	omittedCount := computeOmittedCount(listeners, b.MinListeners)
	b.hasOmitted, b.omittedCount, b.usesSharedWeights = true, omittedCount, omittedCount < b.MinListeners
	shuffleListeners(listeners, rosterSeed)
	shuffleListeners(listeners[omittedCount/2:], contentSeed)
	isOmitted := make([]bool, b.ListenerCount())
	for _, listener := range listeners[:omittedCount] {
		isOmitted[listener.index] = true
	}
	b.excludeListeners(func(listener int) bool { return isOmitted[listener] })
	return nil
}

func (b *builder) summarizeListeners() (listeners []listenerSummary, rosterSeed, contentSeed digest, err error) {
	// Variant IDs depend on the input order, so the seeds use titles instead.
	variants := make([]struct {
		titleChecksum uint32
		lastListener  int32
	}, b.TrackCount())
	var buffer []byte
	for variant := range variants {
		buffer = append(buffer[:0], b.Track(int32(variant)).Title...)
		variants[variant].titleChecksum = crc32.ChecksumIEEE(buffer)
	}
	rosterHash, contentHash := sha256.New(), sha256.New()
	err = b.forEachHistory(func(listener int32, history []Play) {
		summary := listenerSummary{index: int(listener) - 1}
		buffer = appendString(buffer[:0], b.ListenerName(summary.index))
		firstListenEnd := len(buffer) + 8
		for _, play := range history {
			if !play.Skip {
				variant := &variants[play.Item]
				buffer = binary.LittleEndian.AppendUint64(buffer, uint64(play.At)^uint64(variant.titleChecksum)<<32)
				summary.variantCount += int(boolToUint(variant.lastListener != listener))
				variant.lastListener = listener
			}
		}
		if summary.variantCount > 0 {
			summary.identity = sha256.Sum256(buffer[:firstListenEnd])
			listeners = append(listeners, summary)
			rosterHash.Write(summary.identity[:])
			contentHash.Write(buffer)
		}
	})
	return listeners, digest(rosterHash.Sum(nil)), digest(contentHash.Sum(nil)), err
}

// computeOmittedCount returns the size of both samples together.
func computeOmittedCount(listeners []listenerSummary, minListeners int) int {
	var sum, sumOfSquares float64
	for _, listener := range listeners {
		variantCount := float64(listener.variantCount)
		sum, sumOfSquares = sum+variantCount, sumOfSquares+variantCount*variantCount
	}
	if len(listeners) <= minListeners || len(listeners) < 2*minListeners && sum < minSparePairCount {
		return 0
	}
	// Short histories do not mask a long one, so each sample needs 2*(minListeners-1) listeners
	// by Kish's effective sample size. The square root adds a margin where that is cheap.
	listenerCount, effectiveCount := float64(len(listeners)), sum*sum/sumOfSquares
	sampleSize := max(float64(2*(minListeners-1))*listenerCount/effectiveCount, math.Sqrt(listenerCount)/2)
	maxCount := max(len(listeners)/listenersPerOmission, min(len(listeners)/smallLogListenersPerOmission, 2*minListeners))
	return min(2*int(math.Round(sampleSize)), maxCount, len(listeners)-minListeners)
}

// coarsenListenerCount rounds count down to minListeners times a power of √2, so that most
// changes of a count are not published. A threshold of 1 protects nothing, so its counts are exact.
func coarsenListenerCount(count int32, minListeners int) int32 {
	if minListeners == 1 || count == 0 {
		return count
	}
	coarseCount := float64(minListeners)
	for math.Round(coarseCount*math.Sqrt2) <= float64(count) {
		coarseCount *= math.Sqrt2
	}
	return int32(math.Round(coarseCount))
}

// shuffleListeners sorts listeners by a hash of seed and their identity.
func shuffleListeners(listeners []listenerSummary, seed digest) {
	for i := range listeners {
		hash := sha256.Sum256(slices.Concat(seed[:], listeners[i].identity[:]))
		listeners[i].sortKey = binary.LittleEndian.Uint64(hash[:])
	}
	slices.SortFunc(listeners, func(a, b listenerSummary) int { return cmp.Compare(a.sortKey, b.sortKey) })
}
