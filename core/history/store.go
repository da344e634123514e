package history

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
)

// A Store persists immutable records under integer keys. Keys are never reused within an
// epoch, so a reader synchronizes by comparing keys. Each method must be atomic, because
// several engines may share one Store's data, as browser tabs do.
type Store interface {
	// Load returns the current version, all keys, and the records with a key above since.Last.
	// If since.Epoch is not the current epoch, it returns all records.
	// If since is the current version, it may omit the keys.
	Load(since Version) (Snapshot, error)
	// Commit deletes the keys in drop, stores add[i] under the key base.Last+1+i, and returns
	// the new version, whose Last is base.Last+1+len(add). If base is not the current
	// version, it changes nothing and returns [ErrStale].
	Commit(base Version, drop []int64, add [][]byte) (Version, error)
	// Erase deletes all records and resets the store to the zero Version.
	Erase() error
}

// A Version identifies one state of a [Store]. A new or erased store has the zero Version.
type Version struct {
	Epoch string // generated randomly by the first commit, so no version recurs after an erase
	Last  int64  // an upper bound on the keys; every commit increases it
}

// A Snapshot is the result of [Store.Load]. The caller may overwrite the elements
// of Keys and Records, but does not modify a record's bytes.
type Snapshot struct {
	Version Version
	Keys    []int64  // in ascending order
	Records [][]byte // the values of the last len(Records) keys
}

// A MemoryStore is a [Store] in memory, for tests and as a reference implementation.
// The zero value is empty. Its methods are safe for concurrent use.
type MemoryStore struct {
	mutex   sync.Mutex
	Version Version
	Records map[int64][]byte
}

// Load implements [Store].
func (s *MemoryStore) Load(since Version) (Snapshot, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	snapshot := Snapshot{Version: s.Version, Keys: slices.Sorted(maps.Keys(s.Records))}
	for _, key := range snapshot.Keys {
		if key > since.Last || since.Epoch != s.Version.Epoch {
			snapshot.Records = append(snapshot.Records, s.Records[key])
		}
	}
	return snapshot, nil
}

// Commit implements [Store].
func (s *MemoryStore) Commit(base Version, drop []int64, add [][]byte) (Version, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if base != s.Version {
		return Version{}, ErrStale
	}
	if base.Epoch == "" {
		s.Version.Epoch, s.Records = strconv.FormatUint(rand.Uint64(), 36), map[int64][]byte{}
	}
	for _, key := range drop {
		delete(s.Records, key)
	}
	for i, data := range add {
		s.Records[base.Last+1+int64(i)] = data
	}
	s.Version.Last += 1 + int64(len(add))
	return s.Version, nil
}

// Erase implements [Store].
func (s *MemoryStore) Erase() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.Version, s.Records = Version{}, nil
	return nil
}
