// Package library stores the tracks that a host can play, with the host's statistics.
// Tracks stay encoded, and an edit takes time in proportion to its own size.
package library

import (
	"hash/maphash"
	"iter"

	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/dense"
	"github.com/ebb/ebb/internal/intern"
	"github.com/ebb/ebb/internal/trackcodec"
)

// A Library is a set of tracks in insertion order. The zero value is empty.
type Library struct {
	entries         []Entry      // including removed ones
	encodings       intern.Arena // by entry
	indexByIdentity dense.HashIndex
	trackCount      int
	buffer          []byte
}

// Stats are a host's statistics for one track.
type Stats struct {
	PlayCount    int
	LastPlayedAt int64 // 0 if unknown
	Favorite     bool
}

// An Entry is the state of one track.
type Entry struct {
	lastPlayedAt int64
	playCount    int32
	// Item is for the caller: the track's ID in its catalog.
	Item                  int32
	isFavorite, isRemoved bool
}

// GetStats returns the track's statistics. A high rating makes it a favorite.
func (e *Entry) GetStats() Stats { return Stats{int(e.playCount), e.lastPlayedAt, e.isFavorite} }

// Len returns the number of tracks.
func (l *Library) Len() int { return l.trackCount }

var identitySeed = maphash.MakeSeed()

// hashIdentity is equal for a track and the track that it replaces.
func hashIdentity(t *track.Track) uint64 {
	if !track.IsNullID(t.ID.Text) {
		return maphash.String(identitySeed, t.ID.Text)
	}
	return maphash.Comparable(identitySeed, [...]string{t.URL, t.Title, t.FirstArtist(), t.Album})
}

func (l *Library) findIndex(identity uint64) (index int32, found bool) {
	index, found = l.indexByIdentity.Find(identity)
	return index, found && !l.entries[index].isRemoved
}

// Find returns the track that has id.
func (l *Library) Find(id track.ID) (metadata track.Track, found bool) {
	if index, found := l.findIndex(hashIdentity(&track.Track{ID: id})); found {
		return trackcodec.Decode(l.encodings.At(index)), true
	}
	return metadata, false
}

// An Edit is the effect of [Library.Upsert].
type Edit int

// The edits.
const (
	Unchanged    Edit = iota
	StatsChanged      // only the statistics differ from those of the replaced track
	Replaced
	Added
)

// Upsert adds a copy of t, replacing any track with its identity. The entry is valid until the next edit.
func (l *Library) Upsert(t *track.Track, stats Stats) (*Entry, Edit) {
	const minFavoriteRating, maxPlayCount = 4, 1 << 30
	added := Entry{
		playCount: int32(min(max(stats.PlayCount, 0), maxPlayCount)), lastPlayedAt: stats.LastPlayedAt,
		isFavorite: stats.Favorite || t.Rating >= minFavoriteRating,
	}
	l.buffer = trackcodec.Append(l.buffer[:0], t)
	identity, edit := hashIdentity(t), Added
	if index, found := l.findIndex(identity); found {
		if existing := &l.entries[index]; l.encodings.At(index) == string(l.buffer) {
			if added.Item = existing.Item; added == *existing {
				return existing, Unchanged
			}
			*existing = added
			return existing, StatsChanged
		}
		l.removeEntry(index)
		edit = Replaced
	}
	return l.appendEntry(identity, l.encodings.AppendBytes(l.buffer), added), edit
}

func (l *Library) appendEntry(identity uint64, index int32, added Entry) *Entry {
	l.indexByIdentity.Set(identity, index)
	l.trackCount++
	entry := dense.EnsureIndex(&l.entries, index)
	*entry = added
	return entry
}

// Remove deletes the track that has id, and returns its entry.
func (l *Library) Remove(id track.ID) (removed Entry, found bool) {
	index, found := l.findIndex(hashIdentity(&track.Track{ID: id}))
	if !found {
		return removed, false
	}
	removed = l.entries[index]
	l.removeEntry(index)
	return removed, true
}

// removeEntry compacts the library when most of its entries are removed ones, which keeps edits amortized constant time.
func (l *Library) removeEntry(index int32) {
	l.entries[index].isRemoved = true
	if l.trackCount--; 2*l.trackCount >= len(l.entries) {
		return
	}
	compacted := Library{buffer: l.buffer}
	for i, entry := range l.entries {
		if encoding := l.encodings.At(int32(i)); !entry.isRemoved {
			compacted.appendEntry(hashIdentity(new(trackcodec.Decode(encoding))), compacted.encodings.Append(encoding), entry)
		}
	}
	*l = compacted
}

// Entries yields the entry of each track.
func (l *Library) Entries(yield func(*Entry) bool) {
	for i := range l.entries {
		if !l.entries[i].isRemoved && !yield(&l.entries[i]) {
			return
		}
	}
}

// Tracks yields each entry with its track, which is valid until the next is yielded.
func (l *Library) Tracks() iter.Seq2[*Entry, *track.Track] {
	return func(yield func(*Entry, *track.Track) bool) {
		var metadata track.Track
		for i := range l.entries {
			if l.entries[i].isRemoved {
				continue
			}
			if trackcodec.DecodeInto(&metadata, l.encodings.At(int32(i)), true); !yield(&l.entries[i], &metadata) {
				return
			}
		}
	}
}
