package playlog

import (
	"errors"
	"math"
	"slices"

	"github.com/ebb/ebb/core/history"
)

// A record is a decoded store record. Exactly one of chunk, edits and cache is set, unless err is.
type record struct {
	key  int64
	size int // encoded, in bytes

	chunk *chunk
	edits *editChunk
	cache []byte
	err   error `memdump:"-"`
}

// A transaction is an atomic set of deletions and insertions.
type transaction struct {
	droppedKeys  []int64
	addedRecords []record
	deletesData  bool         // of the listener, which must not survive in the startup cache
	entryBuffer  []Entry      // optional capacity for the plays in addedRecords, which may alias it in the same order
	checkpoint   func() error // optional; called after each record is encoded, and an error aborts the transaction
}

// runTransaction commits the transaction that prepare fills in. If another
// writer has changed the store, it synchronizes and calls prepare again.
func (l *Log) runTransaction(prepare func(*transaction) error) error {
	for {
		var tx transaction
		err := prepare(&tx)
		if err == nil && len(tx.droppedKeys)+len(tx.addedRecords) > 0 {
			if err = l.commitTransaction(&tx); !errors.Is(err, history.ErrStale) {
				return err
			}
		}
		// An error or an empty transaction may also be the result of stale state.
		baseVersion := l.version
		if syncErr := l.Sync(); syncErr != nil {
			return syncErr
		}
		if l.version == baseVersion {
			return err
		}
	}
}

func (l *Log) commitTransaction(tx *transaction) error {
	encoded := make([][]byte, len(tx.addedRecords))
	for i := range tx.addedRecords {
		added := &tx.addedRecords[i]
		var err error
		if l.store != nil {
			encoded[i], err = l.encodeRecord(added)
		}
		if err == nil && tx.checkpoint != nil {
			err = tx.checkpoint()
		}
		if err != nil {
			return err
		}
		added.key, added.size = l.version.Last+1+int64(i), len(encoded[i])
	}
	version := history.Version{Last: l.version.Last + 1 + int64(len(tx.addedRecords))}
	if l.store != nil {
		var err error
		if version, err = l.commitToStore(tx, encoded); err != nil {
			return err
		}
	}
	l.version, l.changes.Own = version, true
	l.applyTransaction(tx)
	return nil
}

func (l *Log) encodeRecord(added *record) ([]byte, error) {
	switch {
	case added.chunk != nil:
		return l.encodeChunk(added.chunk)
	case added.edits != nil:
		return encodeEditChunk(added.edits)
	}
	return encodeCache(added.cache)
}

// Sync applies the changes that other writers have made to the store.
func (l *Log) Sync() error {
	if l.store == nil {
		return nil
	}
	snapshot, err := l.store.Load(l.version)
	if err != nil || snapshot.Version == l.version {
		return err
	}
	if snapshot.Version.Epoch != l.version.Epoch && l.version.Epoch != "" {
		l.resetState()
	}
	var tx transaction
	for _, record := range l.records {
		if _, exists := slices.BinarySearch(snapshot.Keys, record.key); !exists {
			tx.droppedKeys = append(tx.droppedKeys, record.key)
		}
	}
	addedKeys := snapshot.Keys[len(snapshot.Keys)-len(snapshot.Records):]
	decoder := newRecordDecoder(l, snapshot.Records)
	for i, data := range snapshot.Records {
		added := decoder.decodeRecord(data)
		added.key, added.size = addedKeys[i], len(data)
		tx.addedRecords = append(tx.addedRecords, added)
		snapshot.Records[i] = nil // reduces peak memory
	}
	l.version, tx.entryBuffer = snapshot.Version, decoder.entries
	l.applyTransaction(&tx)
	return nil
}

// Erase deletes all plays and preferences, from the store and from memory.
func (l *Log) Erase() error {
	if l.store != nil {
		if err := l.store.Erase(); err != nil {
			return err
		}
	}
	l.resetState()
	l.changes.Own = true
	return nil
}

func (l *Log) resetState() {
	l.state = state{}
	l.changes = history.Changes{From: math.MinInt64, Plays: true, Removed: true, Preferences: true, Erased: true}
}
