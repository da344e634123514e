package history

import (
	"cmp"
	"fmt"
	"math"
)

// MaxPerArtistLimit is the maximum of [Settings.MaxPerArtist]. Settings are stored
// and passed to JavaScript as float64, which represents integers exactly up to it.
const MaxPerArtistLimit = min(1<<53-1, math.MaxInt)

// Settings configure recording and lists. A nil field selects the default.
type Settings struct {
	Paused        bool     // plays are not recorded
	Novelty       *float64 // the fraction of a list that the listener has never played: 0 to 1
	NoRepeatHours *float64 // how long a played track is excluded from lists: 0 to MaxTime
	MaxPerArtist  *int     // the maximum number of tracks per artist in a list: 1 to MaxPerArtistLimit
	App           string   // the host's own settings, which Ebb stores and exports but does not interpret
}

// Validate returns an error that wraps [ErrInvalid] if a setting is out of range. The message
// starts with the setting's name in the JavaScript API: "novelty must be from 0 to 1, not 2".
func (s *Settings) Validate() error {
	if len(s.App) > MaxAppBytes {
		return rangeError(fmt.Sprintf("app must be at most %d bytes, not %d", MaxAppBytes, len(s.App)))
	}
	return cmp.Or(
		validateRange("novelty", s.Novelty, 0, 1),
		validateRange("noRepeatHours", s.NoRepeatHours, 0, MaxTime),
		validateRange("maxPerArtist", s.MaxPerArtist, 1, MaxPerArtistLimit),
	)
}

func validateRange[T int | float64](name string, value *T, minimum, maximum T) error {
	if value == nil || minimum <= *value && *value <= maximum {
		return nil
	}
	return rangeError(fmt.Sprintf("%s must be from %d to %d, not %v", name, int64(minimum), int64(maximum), *value))
}

// A rangeError wraps ErrInvalid without including its message.
type rangeError string

func (e rangeError) Error() string { return string(e) }
func (rangeError) Unwrap() error   { return ErrInvalid }
