package playlog

import (
	"io"
	"slices"

	"github.com/ebb/ebb/core/history"
)

// A CachingStore also stores a startup cache: a memory dump of a [Log] and of state derived from it.
type CachingStore interface {
	history.Store
	// OpenStartupCache returns the cache and its size, or nil if this build has not saved one.
	OpenStartupCache() (cache io.Reader, size int)
	// SaveStartupCache copies parts, and replaces the cache with their concatenation
	// unless the store is no longer at version base. It may fail silently.
	SaveStartupCache(base history.Version, parts [][]byte)
	// CommitAndPurge is Commit, and deletes the cache in the same transaction.
	CommitAndPurge(base history.Version, drop []int64, add [][]byte) (history.Version, error)
}

// Version returns the version of the store that l reflects.
func (l *Log) Version() history.Version { return l.version }

// IsCacheable reports whether l was read without errors, and has no name that
// its store lacks, as it does after a removal, a failed import or a paused play.
func (l *Log) IsCacheable() bool {
	isVariantUsed, isSourceUsed := make([]bool, l.variants.Len()), make([]bool, l.sources.Len())
	for i := range l.entries {
		isVariantUsed[l.entries[i].Variant], isSourceUsed[l.entries[i].sourceID] = true, true
	}
	for id := range isSourceUsed {
		// An import interns this name before it gives each table a source.
		isSourceUsed[id] = isSourceUsed[id] || l.sources.At(int32(id)) == tableFormat
	}
	return !slices.Contains(isVariantUsed, false) && !slices.Contains(isSourceUsed, false) && len(l.CorruptionErrors()) == 0
}

// commitToStore writes tx, whose added records are encoded.
func (l *Log) commitToStore(tx *transaction, encoded [][]byte) (history.Version, error) {
	if store, isCaching := l.store.(CachingStore); isCaching && tx.deletesData {
		return store.CommitAndPurge(l.version, tx.droppedKeys, encoded)
	}
	return l.store.Commit(l.version, tx.droppedKeys, encoded)
}
