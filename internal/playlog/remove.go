package playlog

import (
	"slices"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/track"
)

// RemovePlay removes the play with the same start time and track as play, and returns
// the number removed: 0 or 1. If several match, it prefers one with the same PlayedMs.
func (l *Log) RemovePlay(play track.Play) (int, error) {
	return l.removeEntries(play.At, func() (func(Entry) bool, []removal) {
		sequence := int32(noSequence)
		for _, entry := range l.sliceTimeRange(play.At, play.At) {
			if entry.isVisible() && track.IsSameTrack(new(l.Track(entry.Variant)), &play.Track) &&
				(sequence == noSequence || int64(entry.playedMs) == play.PlayedMs) {
				sequence = entry.sequence
			}
		}
		return func(entry Entry) bool { return entry.sequence == sequence }, nil
	})
}

// SelectTrack returns a predicate for the plays of every variant of target. It is valid until the next write.
func (l *Log) SelectTrack(target track.Track) func(Entry) bool {
	isTarget := make([]bool, l.variants.Len())
	for id := range isTarget {
		variant := l.Track(VariantID(id))
		isTarget[id] = track.IsSameTrack(&variant, &target)
	}
	return func(entry Entry) bool { return isTarget[entry.Variant] }
}

// RemoveTrack removes the plays of every variant of target, and returns the number removed.
// Later imports skip its plays up to the current time.
func (l *Log) RemoveTrack(target track.Track) (int, error) {
	return l.removeEntries(-history.MaxTime, func() (func(Entry) bool, []removal) {
		isSelected := l.SelectTrack(target)
		fingerprints := []trackFingerprint{newTrackFingerprint(&target)}
		isVisited := make([]bool, l.variants.Len())
		var retained []VariantID
		for _, entry := range l.entries {
			if isVisited[entry.Variant] {
				continue
			}
			if isVisited[entry.Variant] = true; isSelected(entry) {
				fingerprints = append(fingerprints, l.variants.computeFingerprint(entry.Variant))
			} else {
				retained = append(retained, entry.Variant)
			}
		}
		var removals []removal
		for _, fingerprint := range fingerprints {
			// If another track has the same fingerprint, only the removed plays can be identified.
			candidate := removal{kind: trackRemoval, to: l.getRemovalCutoff(), fingerprint: fingerprint.name, qualifier: fingerprint.qualifier}
			isCovered := func(id VariantID) bool {
				return l.variants.getNameHash(id) == fingerprint.name && candidate.coversTrack(l.variants.computeFingerprint(id))
			}
			if !slices.Contains(removals, candidate) && !slices.ContainsFunc(retained, isCovered) {
				removals = append(removals, candidate)
			}
		}
		return isSelected, removals
	})
}

// RemoveSpan removes the plays that start in [from, to), and returns the number removed.
// Later imports skip the plays in the part of the span that precedes the current time.
func (l *Log) RemoveSpan(from, to int64) (int, error) {
	return l.removeEntries(from, func() (isSelected func(Entry) bool, removals []removal) {
		span := removal{kind: spanRemoval, from: max(from, -history.MaxTime), to: to}
		if l.Now != nil || to >= history.MaxTime {
			span.to = min(to, l.getRemovalCutoff())
		}
		if span.from < span.to {
			removals = append(removals, span)
		}
		return func(entry Entry) bool { return from <= entry.At && entry.At < to && entry.status&shiftedBit == 0 }, removals
	})
}

// getRemovalCutoff returns the time from which a listen is newer than a removal that is made now.
func (l *Log) getRemovalCutoff() int64 {
	switch {
	case l.Now != nil:
		return min(max(l.Now(), -history.MaxTime), history.MaxTime)
	case len(l.entries) > 0:
		return l.entries[len(l.entries)-1].At + 1
	}
	return -history.MaxTime
}

// removeEntries rewrites the chunks that contain the selected plays, so that the store retains none of their bytes,
// and stores removals for them. selectEntries returns a predicate and any span or track removals, without
// their time. It is called again if the transaction is retried. It selects nothing before minTime.
func (l *Log) removeEntries(minTime int64, selectEntries func() (func(Entry) bool, []removal)) (removedCount int, err error) {
	err = l.runTransaction(func(tx *transaction) error {
		isSelected, removals := selectEntries()
		// Earlier entries cannot be other reports of the selected plays, and the removals cannot cover them.
		startTime := l.findMatchStart(min(max(minTime, -history.MaxTime), history.MaxTime) - maxOffsetMs - 2*maxMatchDistanceMs)
		entries := l.entries[l.searchTime(startTime):]
		var sequences []int32
		var checksum uint32
		if sequences, removedCount, checksum = l.collectSequences(entries, isSelected); removedCount > 0 && len(removals) > 0 {
			removals = append(removals, removal{kind: receipt, fingerprint: checksum})
		}
		if removals, sequences = l.completeRemovals(entries, removals, sequences); len(sequences) > 0 {
			l.rewriteChunks(tx, sequences, func(*Entry) bool { return false })
			l.dropCache(tx)
			tx.deletesData = true
		}
		if len(removals) > 0 {
			l.addLocalEdits(tx, Edits{removals: removals}, false)
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	return removedCount, nil
}

// collectSequences returns the sorted sequence numbers of the selected entries and their duplicates,
// and the number and checksum of the selected entries that are visible.
func (l *Log) collectSequences(entries []Entry, isSelected func(Entry) bool) (sequences []int32, visibleCount int, checksum uint32) {
	for _, entry := range entries {
		if isSelected(entry) {
			if sequences = append(sequences, entry.sequence); entry.isVisible() {
				visibleCount, checksum = visibleCount+1, checksum+checksumStart(&entry)
			}
		}
	}
	if visibleCount > 0 && l.hasDuplicates {
		l.visitDuplicateGroups(entries, func(visible *Entry, group []*Entry) {
			for i := 0; i < len(group) && isSelected(*visible); i++ {
				sequences = append(sequences, group[i].sequence)
			}
		})
	}
	return sortSequences(sequences), visibleCount, checksum
}

// sortSequences sorts sequences and deletes duplicates, in place.
func sortSequences(sequences []int32) []int32 {
	slices.Sort(sequences)
	return slices.Compact(sequences)
}

// completeRemovals sets the time of removals, and extends them to cover
// every report of the entries with the given sequence numbers, and no other stored entry.
// It also extends sequences by the suppressed entries that they cover, which an undo must not make visible.
func (l *Log) completeRemovals(entries []Entry, removals []removal, sequences []int32) ([]removal, []int32) {
	time := l.generateEditTime(l.getTime(), l.getRemovals().latestTime)
	for i := range removals {
		removals[i].time = time
	}
	isDeleted := func(entry *Entry) bool { _, found := slices.BinarySearch(sequences, entry.sequence); return found }
	index := newRemovalIndex(slices.Clone(removals))
	for i := range entries {
		if entry := &entries[i]; isDeleted(entry) {
			// Another source may report the listen on the other side of a span's bound.
			earliest, latest := *entry, *entry
			earliest.At, latest.At = entry.At-maxMatchDistanceMs, entry.At+maxMatchDistanceMs
			if !l.isRemoved(index, &earliest) || !l.isRemoved(index, &latest) {
				removals = append(removals, l.newPlayRemoval(time, entry))
			}
		}
	}
	index = newRemovalIndex(slices.Clone(removals))
	var suppressed []int32
	for i := range entries {
		switch entry := &entries[i]; {
		case !l.isRemoved(index, entry) || isDeleted(entry):
		case entry.status&suppressedBit != 0:
			suppressed = append(suppressed, entry.sequence)
		default:
			removals = append(removals, l.newException(exemption, time, entry))
		}
	}
	return sortRemovals(removals), sortSequences(append(sequences, suppressed...))
}

// restoreEntries adds a restoration to tx for each of entries that a removal covers.
// If entries undo a span or track removal, it also revokes that, so that imports can add other plays again.
func (l *Log) restoreEntries(tx *transaction, entries []Entry) {
	index := new(*l.getRemovals())
	index.exceptions = nil // one may belong to an import, which can be undone
	var edits Edits
	var time editTime
	var checksum uint32
	for i := range entries {
		if l.isRemoved(index, &entries[i]) {
			checksum += checksumStart(&entries[i])
			if time == 0 {
				time = l.generateEditTime(l.getTime(), index.latestTime)
			}
			edits.removals = append(edits.removals, l.newException(restoration, time, &entries[i]))
		}
	}
	if len(edits.removals) == 0 {
		return
	}
	for _, r := range index.receipts {
		if r.fingerprint == checksum {
			edits.removals = append(edits.removals, removal{kind: revocation, time: r.time})
		}
	}
	l.addLocalEdits(tx, edits, false)
}
