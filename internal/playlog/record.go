package playlog

import (
	"slices"

	"github.com/ebb/ebb/core/history"
)

// Record stores plays atomically, and skips exact duplicates. It restores plays that were removed.
// It stores nothing while [history.Settings.Paused] is set.
func (l *Log) Record(plays ...history.Play) error { return l.RecordStream(history.StreamOf(plays)) }

// RecordStream is [Log.Record] for a stream.
func (l *Log) RecordStream(plays history.Stream) error {
	return l.runTransaction(func(tx *transaction) error {
		var entries []Entry
		err := plays(func(play *history.Play) error {
			entry, err := l.newEntry(play)
			entries = append(entries, entry)
			return err
		})
		if err != nil || l.settings[pausedSetting].value != "" {
			return err
		}
		l.restoreEntries(tx, entries)
		if entries, err = l.sequenceEntries(entries, &duplicateSet{}, func(int) {}, func(int32) {}); len(entries) == 0 {
			return err
		}
		// Trailing chunks merge like carries in a binary counter, so there are
		// few small chunks and most calls rewrite only a few plays.
		for _, last := range slices.Backward(l.chunks) {
			if last.origin.batchID != 0 || last.playCount > len(entries) || last.playCount+len(entries) > maxChunkPlays {
				break
			}
			tx.droppedKeys, entries = append(tx.droppedKeys, last.key), append(l.copyEntries(last), entries...)
		}
		tx.addChunks(entries, origin{})
		return nil
	})
}

// sequenceEntries sorts entries by time, removes exact duplicates and assigns sequence numbers, in place.
// It calls onAccept with the input index of each entry that it returns, and onOverlap with
// the sequence number of each stored play that an entry duplicates.
func (l *Log) sequenceEntries(entries []Entry, duplicates *duplicateSet, onAccept func(inputIndex int), onOverlap func(sequence int32)) ([]Entry, error) {
	for i := range entries {
		entries[i].sequence = int32(i)
	}
	sortByTime(entries)
	nextSequence := l.getNextSequence()
	accepted := entries[:0]
	for i, entry := range entries {
		if i == 0 || entry.At != duplicates.timestamp {
			duplicates.reset(entry.At, l.sliceTimeRange(entry.At, entry.At))
		}
		if originalSequence, isNew := duplicates.addEntry(&l.variants, entry); !isNew {
			if originalSequence != noSequence {
				onOverlap(originalSequence)
			}
			continue
		}
		if len(l.entries)+len(accepted) >= history.MaxPlays || nextSequence == maxSequence {
			return nil, history.ErrFull
		}
		onAccept(int(entry.sequence))
		entry.sequence, nextSequence = nextSequence, nextSequence+1
		accepted = append(accepted, entry)
	}
	return accepted, nil
}

func (l *Log) getNextSequence() int32 {
	if len(l.chunks) == 0 {
		return 0
	}
	return l.chunks[len(l.chunks)-1].lastSequence + 1
}

// Update copies Skipped, Playing and, if play.Timed, PlayedMs to the stored play with the same
// start time, track and source. If there is none, as after a removal, it does nothing.
func (l *Log) Update(play history.Play) error {
	return l.runTransaction(func(tx *transaction) error {
		updated, err := l.newEntry(&play)
		if err != nil {
			return err
		}
		for _, stored := range slices.Backward(l.sliceTimeRange(play.At, play.At)) {
			if stored.sourceID != updated.sourceID || stored.status&(suppressedBit|copyBit) != 0 || !l.variants.isSameTrack(stored.Variant, updated.Variant) {
				continue
			}
			if !play.Timed {
				updated.playedMs, updated.flags = stored.playedMs, updated.flags|stored.flags&timedFlag
			}
			l.rewriteChunks(tx, []int32{stored.sequence}, func(entry *Entry) bool {
				const mutableFlags = timedFlag | skippedFlag | playingFlag
				entry.playedMs, entry.flags = updated.playedMs, entry.flags&^mutableFlags|updated.flags&mutableFlags
				return true
			})
			break
		}
		return nil
	})
}
