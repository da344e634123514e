package playlog

import (
	"errors"

	"github.com/ebb/ebb/internal/container"
)

var cacheFormat = container.Format{Name: "Ebb cache", Version: 1, MaxBytes: 16 << 20, Level: 1}

// ErrOutdated is returned by [Log.SetCache] if the data may derive from plays that have since been removed.
var ErrOutdated = errors.New("plays were removed after the cache was computed")

// Cache returns the data that [Log.SetCache] stored, or nil. Any transaction that removes a play also deletes it.
func (l *Log) Cache() (data []byte) {
	for _, record := range l.records {
		if record.cache != nil {
			data = record.cache
		}
	}
	return data
}

// SetCache stores data that was derived from the plays as of the latest [Log.TakeChanges].
func (l *Log) SetCache(data []byte) error {
	return l.runTransaction(func(tx *transaction) error {
		if l.changes.Removed {
			return ErrOutdated
		}
		l.dropCache(tx)
		tx.addedRecords = append(tx.addedRecords, record{cache: data})
		return nil
	})
}

func (l *Log) dropCache(tx *transaction) {
	for _, record := range l.records {
		if record.cache != nil {
			tx.droppedKeys = append(tx.droppedKeys, record.key)
		}
	}
}

func encodeCache(data []byte) ([]byte, error) {
	var writer container.Writer
	writer.WriteBytes("data", data)
	return cacheFormat.Encode(&writer)
}

// decodeCache returns an empty, non-nil slice for a corrupt record, because a cache can be recomputed.
func decodeCache(data []byte) []byte {
	cache := []byte{}
	if reader, err := cacheFormat.Decode(data); err == nil {
		cache = append(cache, reader.ReadBytes("data")...)
	}
	return cache
}
