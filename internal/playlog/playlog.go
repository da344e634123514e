// Package playlog maintains a listener's plays and preferences in memory, and persists
// them in a [history.Store]. Call [Open], then [Log.Record] and [Log.Since].
//
// Several Logs may share one store, as browser tabs do. Each write is one transaction,
// and is applied in memory only after it commits. docs/storage.md specifies the formats.
package playlog

import (
	"iter"
	"math"
	"slices"
	"sort"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/intern"
)

// A Log is one listener's history. It is not safe for concurrent use.
type Log struct {
	// Now returns the current time in ms since 1970. It orders settings and removals between devices, and is the end
	// of a removed track or open span. If it is nil, they are ordered by a counter, and end after the last play.
	Now func() int64 `memdump:"-"`

	store        history.Store `memdump:"-"` // nil for a memory-only Log
	changes      history.Changes
	lastEditTime editTime
	state
}

// state is the part of a Log that an erase resets.
type state struct {
	version      history.Version
	records      []record // sorted by key
	chunks       []*chunk // the chunks in records, in insertion order
	entries      []Entry  // the plays in chunks, and copies of some, sorted by compareByTime
	visibleCount int
	variants     variantPool
	sources      intern.Pool
	sourceKinds  []sourceKind // by source ID; computed lazily

	// The merged edits in records.
	rules    ruleSet
	settings settingEdits
	removals *removalIndex `memdump:"-"` // nil until it is needed

	// These are false only if no entry has duplicateBit, copyBit, or suppressedBit without a copy.
	hasDuplicates, hasCopies, couldSuppress bool
}

// Open loads a Log from store. It skips corrupt records, which [Log.CorruptionErrors]
// reports. If store is nil, the Log is memory-only.
func Open(store history.Store) (*Log, error) {
	log := new(Log)
	return log, log.Attach(store)
}

// Attach is [Open] for a Log that is zero or was restored from the startup cache of store. It loads the records that l lacks.
func (l *Log) Attach(store history.Store) error {
	l.store, l.changes = store, history.Changes{From: noChange}
	return l.Sync()
}

// TakeChanges returns the changes since its previous call. If Erased is set, every earlier [VariantID] is invalid.
func (l *Log) TakeChanges() history.Changes {
	changes := l.changes
	l.changes = history.Changes{From: noChange}
	return changes
}

// Len returns the number of plays. A listen that several sources report counts once.
func (l *Log) Len() int { return l.visibleCount }

// Since yields the plays that start at or after timestamp, oldest first. Ties are in insertion order.
func (l *Log) Since(timestamp int64) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for _, entry := range l.entries[l.searchTime(timestamp):] {
			if entry.isVisible() && !yield(entry) {
				return
			}
		}
	}
}

// Contains reports whether a play of variant starts at timestamp.
func (l *Log) Contains(timestamp int64, variant VariantID) bool {
	return slices.ContainsFunc(l.sliceTimeRange(timestamp, timestamp), func(entry Entry) bool { return entry.Variant == variant && entry.isVisible() })
}

// All yields every play, oldest first.
func (l *Log) All() iter.Seq[Entry] { return l.Since(math.MinInt64) }

// Backward yields every play, newest first.
func (l *Log) Backward() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for _, entry := range slices.Backward(l.entries) {
			if entry.isVisible() && !yield(entry) {
				return
			}
		}
	}
}

// Totals yields the stored plays that have [history.Play.IsTotal] set, oldest first.
func (l *Log) Totals() iter.Seq[history.Play] {
	return func(yield func(history.Play) bool) {
		for i := range l.entries {
			if entry := &l.entries[i]; entry.flags&totalFlag != 0 && entry.status == 0 && !yield(l.Play(*entry)) {
				return
			}
		}
	}
}

// Track returns the metadata of the variant id, as it was recorded.
func (l *Log) Track(id VariantID) track.Track { return l.variants.decodeTrack(id) }

// Play returns the play that entry represents.
func (l *Log) Play(entry Entry) history.Play {
	play := history.Play{Playing: entry.IsPlaying(), Source: l.getSource(&entry)}
	play.Track = l.Track(entry.Variant)
	entry.CopyTo(&play.Play)
	if entry.hasFlag(totalFlag) {
		play.IsTotal, play.PlayCount, play.PlayedMs = true, int(entry.playedMs), 0
	}
	return play
}

// StoredBytes returns the total size of the stored records.
func (l *Log) StoredBytes() (size int) {
	for _, record := range l.records {
		size += record.size
	}
	return size
}

// CorruptionErrors returns an error for each stored record that could not be decoded.
// Such records remain in the store until it is erased.
func (l *Log) CorruptionErrors() (errs []error) {
	for _, record := range l.records {
		if record.err != nil {
			errs = append(errs, record.err)
		}
	}
	return errs
}

// getTime returns the current time, or 0 if there is no clock.
func (l *Log) getTime() int64 {
	if l.Now == nil {
		return 0
	}
	return l.Now()
}

// searchTime returns the index of the first entry that starts at or after timestamp.
func (l *Log) searchTime(timestamp int64) int {
	return sort.Search(len(l.entries), func(i int) bool { return l.entries[i].At >= timestamp })
}

// sliceTimeRange returns the entries that start in [minTime, maxTime], including hidden ones.
func (l *Log) sliceTimeRange(minTime, maxTime int64) []Entry {
	return l.entries[l.searchTime(minTime):l.searchTime(maxTime+1)]
}
