package playlog

import (
	"slices"
	"sort"
)

// A removalIndex finds the removals that cover a play.
type removalIndex struct {
	all        []removal // sorted by compareRemovals, as the other slices are
	spans      []removal
	maxSpanEnd []int64 // for each i, the maximum of to in spans[:i+1]
	tracks     map[uint32][]removal
	plays      []removal
	exceptions []removal
	receipts   []removal
	latestTime editTime
}

// newRemovalIndex takes ownership of removals.
func newRemovalIndex(removals []removal) *removalIndex {
	index := &removalIndex{all: sortRemovals(removals), tracks: map[uint32][]removal{}}
	isRevoked := map[editTime]bool{}
	for _, r := range index.all {
		if index.latestTime = max(index.latestTime, r.time); r.kind == revocation {
			isRevoked[r.time] = true
		}
	}
	for _, r := range index.all {
		if isRevoked[r.time] {
			continue
		}
		switch r.kind {
		case spanRemoval:
			end := r.to
			if count := len(index.spans); count > 0 {
				end = max(end, index.maxSpanEnd[count-1])
			}
			index.spans, index.maxSpanEnd = append(index.spans, r), append(index.maxSpanEnd, end)
		case trackRemoval:
			index.tracks[r.fingerprint] = append(index.tracks[r.fingerprint], r)
		case playRemoval, resumedPlayRemoval:
			index.plays = append(index.plays, r)
		case receipt:
			index.receipts = append(index.receipts, r)
		case exemption, restoration:
			index.exceptions = append(index.exceptions, r)
		}
	}
	return index
}

// getRemovals returns the index of all stored removals.
func (l *Log) getRemovals() *removalIndex {
	if l.removals == nil {
		var removals []removal
		for chunk := range l.listEditChunks {
			removals = append(removals, chunk.removals...)
		}
		l.removals = newRemovalIndex(removals)
	}
	return l.removals
}

func (index *removalIndex) containsRemoval(r removal) bool {
	_, found := slices.BinarySearchFunc(index.all, r, compareRemovals)
	return found
}

// searchRemovals returns the index of the first of removals whose from is at least timestamp.
func searchRemovals(removals []removal, timestamp int64) int {
	return sort.Search(len(removals), func(i int) bool { return removals[i].from >= timestamp })
}

// isRemoved reports whether a removal in index covers entry, and no exception in index excludes it.
func (l *Log) isRemoved(index *removalIndex, entry *Entry) bool {
	if len(index.all) == 0 {
		return false
	}
	for i := searchRemovals(index.spans, entry.At+1) - 1; i >= 0 && index.maxSpanEnd[i] > entry.At; i-- {
		if span := &index.spans[i]; entry.At < span.to && !l.hasException(index, span, entry) {
			return true
		}
	}
	for i := searchRemovals(index.plays, entry.At-maxMatchDistanceMs); i < len(index.plays); i++ {
		play := &index.plays[i]
		if play.from > entry.At+maxMatchDistanceMs {
			break
		}
		if l.coversPlay(play, entry) && !l.hasException(index, play, entry) {
			return true
		}
	}
	if len(index.tracks) == 0 {
		return false
	}
	return slices.ContainsFunc(index.tracks[l.variants.getNameHash(entry.Variant)], func(r removal) bool {
		return entry.At < r.to && r.coversTrack(l.variants.computeFingerprint(entry.Variant)) && !l.hasException(index, &r, entry)
	})
}

func (l *Log) hasException(index *removalIndex, covering *removal, entry *Entry) bool {
	for i := searchRemovals(index.exceptions, entry.At); i < len(index.exceptions) && index.exceptions[i].from == entry.At; i++ {
		exception := &index.exceptions[i]
		isApplicable := exception.kind == exemption && exception.time == covering.time ||
			exception.kind == restoration && exception.time > covering.time
		if isApplicable && l.matchesException(exception, entry) {
			return true
		}
	}
	return false
}

// coversStoredPlay reports whether the removals in index cover any stored play.
func (l *Log) coversStoredPlay(index *removalIndex) bool {
	for i := 0; i < len(l.entries) && len(index.all) > 0; i++ {
		if l.isRemoved(index, &l.entries[i]) {
			return true
		}
	}
	return false
}
