package playlog

import "slices"

const (
	// maxUnindexedEntries is the number of entries that a duplicateSet searches linearly.
	maxUnindexedEntries = 4
	// maxComparisons limits the comparisons per play, far above what real histories need.
	maxComparisons = 256
)

// A duplicateSet detects exact duplicates among plays with the same start time.
type duplicateSet struct {
	acceptsProgress bool // a later state of a play in progress is not a duplicate of it

	timestamp int64
	unindexed []Entry           // most start times are unique, so titles are indexed lazily
	byTitleID map[int32][]Entry // for sources with dates only, where a day's plays share a start time
}

// reset replaces the contents with the stored entries that start at timestamp.
func (s *duplicateSet) reset(timestamp int64, stored []Entry) {
	s.timestamp, s.unindexed, s.byTitleID = timestamp, append(s.unindexed[:0], stored...), nil
}

// addEntry adds entry unless it is a duplicate. For a duplicate it returns the
// original's sequence number, which is noSequence if the original is not stored yet.
func (s *duplicateSet) addEntry(variants *variantPool, entry Entry) (originalSequence int32, isNew bool) {
	isDuplicate := func(other Entry) bool {
		isEquivalent := entry.playedMs == other.playedMs && (entry.flags^other.flags)&(timedFlag|totalFlag) == 0
		if entry.IsPlaying() || other.IsPlaying() {
			isEquivalent = !s.acceptsProgress || compareProgress(&entry, &other) <= 0
		}
		return entry.sourceID == other.sourceID && isEquivalent && other.status&copyBit == 0 &&
			variants.isSameTrack(entry.Variant, other.Variant)
	}
	if len(s.unindexed) > maxUnindexedEntries {
		s.indexEntries(variants)
	}
	var sameTitle []Entry
	if s.byTitleID != nil {
		sameTitle = limitComparisons(s.byTitleID[variants.getTitleID(entry.Variant)])
	}
	for _, candidates := range [...][]Entry{sameTitle, s.unindexed} {
		if i := slices.IndexFunc(candidates, isDuplicate); i >= 0 {
			return candidates[i].sequence, false
		}
	}
	entry.sequence = noSequence
	s.unindexed = append(s.unindexed, entry)
	return noSequence, true
}

func (s *duplicateSet) indexEntries(variants *variantPool) {
	if s.byTitleID == nil {
		s.byTitleID = map[int32][]Entry{}
	}
	for _, entry := range s.unindexed {
		titleID := variants.getTitleID(entry.Variant)
		s.byTitleID[titleID] = append(s.byTitleID[titleID], entry)
	}
	s.unindexed = s.unindexed[:0]
}

// limitComparisons returns the last maxComparisons candidates.
func limitComparisons[T any](candidates []T) []T {
	return candidates[max(0, len(candidates)-maxComparisons):]
}
