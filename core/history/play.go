package history

import (
	"fmt"

	"github.com/ebb/ebb/core/track"
)

// A Play is a [track.Play] with the attributes that a history adds.
type Play struct {
	track.Play
	Playing bool   // no end has been reported, so PlayedMs may still increase
	Source  string // the name of the import format, with a suffix for each plain table, or "" for a recorded play

	// IsTotal marks a library's total for the track, which is not a play and is never listed as one.
	// At is then the time of the last play, or 0 if that is unknown.
	IsTotal   bool
	PlayCount int // valid only if IsTotal is set, and may be 0
}

// A Stream calls add for each play, and returns the first error. It may be called more
// than once. Unlike a slice, it does not require all plays to be in memory.
type Stream func(add func(*Play) error) error

// StreamOf returns a [Stream] of plays. Its errors include the index of the rejected play.
func StreamOf(plays []Play) Stream {
	return func(add func(*Play) error) error {
		for i := range plays {
			if err := add(&plays[i]); err != nil {
				return fmt.Errorf("play %d: %w", i, err)
			}
		}
		return nil
	}
}

// A Batch is a completed import, which can be undone.
type Batch struct {
	ID    int64    // the import's timestamp, increased if necessary to exceed all other IDs
	Files []string // the names of up to 16 of its files
	Plays int      // the number of stored plays that belong to it
}
