// Package history defines the persistent data of one listener, and the interface to its storage.
//
// The data is a log of [Play] values and the listener's [Preferences]. Indexes, the
// profile and the fitted model are derived from it. Package engine reads and writes it,
// and reports each modification as [Changes].
//
// To persist the data, implement [Store], whose records are opaque byte strings, and set it in
// engine.Options. [MemoryStore] is the reference implementation. To transfer the data
// between devices, export it as one file in [ExportFormat].
//
// docs/storage.md specifies the guarantees and the formats.
package history

import (
	"errors"
	"fmt"

	"github.com/ebb/ebb/internal/container"
)

// These limits apply with any [Store], and with none.
const (
	// MaxPlays is the maximum number of plays: ten times a heavy listener's lifetime total.
	MaxPlays = 20_000_000
	// MaxTime is the maximum absolute value of a timestamp, in ms since 1970. It equals the limit of JavaScript's Date.
	MaxTime = 8_640_000_000_000_000
	// MaxTrackBytes is the maximum encoded size of a track, including its tags and URL.
	MaxTrackBytes = 16 << 10
	// MaxRules is the maximum number of rules.
	MaxRules = 200_000
	// MaxPreferencesBytes is the maximum encoded size of all rules, before compression.
	MaxPreferencesBytes = 32 << 20
	// MaxAppBytes is the maximum length of [Settings.App].
	MaxAppBytes = 4 << 10
)

var (
	// ErrInvalid is wrapped by every error for an invalid play, rule or setting.
	ErrInvalid = errors.New("not valid")
	// ErrFull is returned by a write that would exceed [MaxPlays].
	ErrFull = fmt.Errorf("the history is full: the limit is %d plays", MaxPlays)
	// ErrErased is returned by an import if the history was erased while it ran.
	ErrErased = errors.New("the history was erased during the import")
	// ErrStale is returned by [Store.Commit] if another writer committed first. The engine reloads and retries.
	ErrStale = errors.New("the stored history has changed")
)

// ExportFormat is the format of an export file. Call its Matches method to detect one.
// A heavy listener's lifetime history decompresses to a sixth of MaxBytes.
var ExportFormat = container.Format{Name: "Ebb export", Version: 2, MaxBytes: 512 << 20, Level: 5}

// Changes summarizes modifications of a history, so that derived state can be invalidated.
type Changes struct {
	From        int64 // plays that start before this timestamp are unchanged
	Plays       bool  // plays were added, removed or updated
	Removed     bool  // plays were removed, so anything learned from them must be discarded
	Totals      bool  // totals of libraries may have been added or removed
	Preferences bool  // rules or settings changed
	Own         bool  // at least one modification was local, not made by another user of the Store
	Erased      bool  // all plays and preferences were deleted
}
