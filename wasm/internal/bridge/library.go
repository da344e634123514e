package bridge

import (
	"errors"
	"runtime"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/track"
)

// forcedGCTrackCount is the number of tracks above which a library edit ends with a garbage collection.
const forcedGCTrackCount = 10_000

// newLibraryHandler returns a handler that passes the tracks argument to editLibrary.
func newLibraryHandler(editLibrary func(*engine.Engine, engine.LibraryStream) error) handler {
	return func(eng *engine.Engine, call *Call) error {
		trackCount := 0
		err := editLibrary(eng, func(addTrack func(*engine.LibraryTrack) error) error {
			var item engine.LibraryTrack
			decodeAndAdd := bindLibraryTrack(&item).afterDecode(func() error {
				err := addTrack(&item)
				item = engine.LibraryTrack{Tags: item.Tags[:0]}
				trackCount++
				return err
			})
			return call.decodeArgs(schema{"tracks": call.bindChunkedElements(decodeAndAdd)})
		})
		if errors.Is(err, engine.ErrLibraryFull) {
			return engine.ErrLibraryFull // without the decoder's wrapping
		}
		if trackCount > forcedGCTrackCount {
			runtime.GC() // otherwise incremental collection would slow each of the next hundred lists
		}
		return err
	}
}

// bindLibraryTrack borrows the commonest strings, which the engine copies: garbage would raise the module's memory for good.
func bindLibraryTrack(target *engine.LibraryTrack) binding {
	return bindTitledTrack(&target.Track, schema{
		"title":        bindBorrowedString(&target.Title),
		"artist":       bindBorrowedString(&target.Artist),
		"album":        bindBorrowedString(&target.Album),
		"albumArtist":  bindBorrowedString(&target.AlbumArtist),
		"url":          bindBorrowedString(&target.URL),
		"tags":         bindElements(bindAppend(&target.Tags, bindBorrowedString)),
		"playCount":    bindCount(&target.PlayCount),
		"lastPlayedAt": bindTimestamp(&target.LastPlayedAt),
		"favorite":     bindBool(&target.Favorite),
	})
}

func handleLibraryRemove(eng *engine.Engine, call *Call) error {
	var ids []track.ID
	if err := call.decodeArgs(schema{"ids": call.bindChunkedElements(bindAppend(&ids, bindTrackID))}); err != nil {
		return err
	}
	eng.RemoveFromLibrary(ids)
	return nil
}
