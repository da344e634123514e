package build

import (
	"iter"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/intern"
	"github.com/ebb/ebb/internal/trackcodec"
)

// A Play is an event whose Item is a variant ID for [Store.Track], not a catalog item.
type Play = catalog.Event

// A Store contains every listener's plays in time order, on disk, and the track variants
// in memory. It is safe for concurrent use. Listener IDs start at 0, in order of name.
type Store struct {
	TotalPlayCount int64 // skips included
	DuplicateCount int64 // copies of plays that were dropped

	tracks    intern.Pool
	listeners []listenerEntry
	file      *tempFile
}

type listenerEntry struct {
	name      string
	playCount int
	isLoaded  bool // the listener was in a saved store
	byteRange
}

// Close deletes the store's temporary file.
func (s *Store) Close() { s.file.close() }

// ListenerCount returns the number of listeners.
func (s *Store) ListenerCount() int { return len(s.listeners) }

// ListenerName returns a listener's name in the log, case-folded.
func (s *Store) ListenerName(listener int) string { return s.listeners[listener].name }

// PlayCount returns the length of a listener's history.
func (s *Store) PlayCount(listener int) int { return s.listeners[listener].playCount }

// TrackCount returns the number of track variants. Their IDs depend on the input order.
func (s *Store) TrackCount() int { return s.tracks.Len() }

// Track returns the track with the ID variant, which is a [Play]'s Item.
func (s *Store) Track(variant int32) track.Track {
	return trackcodec.Decode(s.tracks.At(variant))
}

// ReadHistory returns a listener's plays, oldest first, skips included.
func (s *Store) ReadHistory(listener int) ([]Play, error) {
	return s.readHistoryInto(listener, nil, new([]byte))
}

// readHistoryInto is ReadHistory, reusing the memory of plays and buffer.
func (s *Store) readHistoryInto(listener int, plays []Play, buffer *[]byte) ([]Play, error) {
	records, err := s.file.read(s.listeners[listener].byteRange, buffer)
	if err != nil {
		return nil, err
	}
	plays = slices.Grow(plays[:0], s.PlayCount(listener))[:s.PlayCount(listener)]
	previousAt := int64(0)
	for i := range plays {
		records.readPlay(&plays[i], previousAt)
		previousAt = plays[i].At
	}
	return plays, nil
}

// SplitSessions splits plays wherever a play starts more than gapMs after the previous one.
func SplitSessions(plays []Play, gapMs int64) iter.Seq[[]Play] {
	return func(yield func([]Play) bool) {
		start := 0
		for i := range plays {
			if i+1 == len(plays) || plays[i+1].At-plays[i].At > gapMs {
				if !yield(plays[start : i+1]) {
					return
				}
				start = i + 1
			}
		}
	}
}
