package engine

import (
	"fmt"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/internal/library"
	"github.com/ebb/ebb/core/track"
)

// MaxLibrary is the maximum number of tracks in a library.
const MaxLibrary = 2_000_000

// ErrLibraryFull means that a change would exceed [MaxLibrary]. The library is then unchanged.
var ErrLibraryFull = fmt.Errorf("a library of over %d tracks is %w", MaxLibrary, history.ErrInvalid)

// A LibraryTrack is a track that the host can play, with the host's statistics.
type LibraryTrack struct {
	track.Track
	PlayCount    int
	LastPlayedAt int64 // or 0
	Favorite     bool
}

// A LibraryStream calls add with each track, and returns the first error. add does not retain its argument.
type LibraryStream func(add func(*LibraryTrack) error) error

func streamLibrary(tracks []LibraryTrack) LibraryStream {
	return func(add func(*LibraryTrack) error) (err error) {
		for i := 0; i < len(tracks) && err == nil; i++ {
			err = add(&tracks[i])
		}
		return err
	}
}

func collectLibrary(tracks LibraryStream) (*library.Library, error) {
	collected, trackCount := new(library.Library), 0
	return collected, tracks(func(t *LibraryTrack) error {
		if trackCount++; trackCount > MaxLibrary {
			return ErrLibraryFull
		}
		collected.Upsert(&t.Track, library.Stats{PlayCount: t.PlayCount, LastPlayedAt: t.LastPlayedAt, Favorite: t.Favorite})
		return nil
	})
}

// SetLibrary replaces the library, which is only in memory. In plays, list
// requests and rules, a track with an ID and no title then means the library's track.
func (e *Engine) SetLibrary(tracks []LibraryTrack) error {
	return e.SetLibraryStream(streamLibrary(tracks))
}

// SetLibraryStream is [Engine.SetLibrary] for more tracks than fit comfortably in a slice.
func (e *Engine) SetLibraryStream(tracks LibraryStream) error {
	collected, err := collectLibrary(tracks)
	if err != nil {
		return err
	}
	defer e.lock()()
	e.derived.ReplaceLibrary(collected)
	// A host sets its library at startup, when latency matters less than at the first list.
	e.derived.Prepare()
	return nil
}

// AddToLibrary adds tracks, each replacing any track that has its id.
func (e *Engine) AddToLibrary(tracks []LibraryTrack) error {
	return e.AddToLibraryStream(streamLibrary(tracks))
}

// AddToLibraryStream is [Engine.AddToLibrary] for a stream.
func (e *Engine) AddToLibraryStream(tracks LibraryStream) error {
	collected, err := collectLibrary(tracks)
	if err != nil {
		return err
	}
	defer e.lock()()
	if e.library.Len()+collected.Len() > MaxLibrary {
		return ErrLibraryFull
	}
	e.derived.AddToLibrary(collected)
	return nil
}

// RemoveFromLibrary removes the tracks that have these ids. Their plays stay in the history.
func (e *Engine) RemoveFromLibrary(ids []track.ID) {
	defer e.lock()()
	e.derived.RemoveFromLibrary(ids)
}
