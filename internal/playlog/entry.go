package playlog

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/track"
)

const (
	maxSourceBytes = 256
	maxSequence    = math.MaxInt32 // exclusive
	noSequence     = -1
)

// An Entry is the 24-byte representation of a play. [Log.Play] expands it.
type Entry struct {
	At       int64
	Variant  VariantID
	sequence int32 // the sequence number, which increases in insertion order
	attributes
}

// attributes is a separate struct because, in WebAssembly, Go copies a struct of over four fields with a call.
type attributes struct {
	playedMs int32
	sourceID uint16
	flags    playFlags
	status   statusBits
}

// playFlags is a bit set. Its values are stored.
type playFlags uint8

const (
	timedFlag playFlags = 1 << iota
	skippedFlag
	chosenFlag
	playingFlag
	totalFlag // playedMs contains history.Play.PlayCount
)

func selectFlag(condition bool, flag playFlags) playFlags {
	if condition {
		return flag
	}
	return 0
}

func (e Entry) hasFlag(flag playFlags) bool { return e.flags&flag != 0 }

// IsPlaying reports whether no end of the play has been reported.
func (e Entry) IsPlaying() bool { return e.hasFlag(playingFlag) }

// CopyTo sets every field of play except Track. It is much faster than [Log.Play].
func (e Entry) CopyTo(play *track.Play) {
	play.At, play.PlayedMs = e.At, int64(e.playedMs)
	play.Timed, play.Skipped, play.Chosen = e.hasFlag(timedFlag), e.hasFlag(skippedFlag), e.hasFlag(chosenFlag)
}

// newEntry validates play, and interns its track and source. It assigns no sequence number.
func (l *Log) newEntry(play *history.Play) (Entry, error) {
	switch {
	case play.At < -history.MaxTime || play.At > history.MaxTime:
		return Entry{}, fmt.Errorf("the start time %d is %w: it must be in ms since 1970", play.At, history.ErrInvalid)
	case play.PlayedMs < 0:
		return Entry{}, fmt.Errorf("the played time %d ms is %w: it must not be negative", play.PlayedMs, history.ErrInvalid)
	case len(play.Source) > maxSourceBytes || l.sources.Len() > math.MaxUint16:
		return Entry{}, fmt.Errorf("the source %.20q is %w: the limits are %d bytes and %d distinct sources",
			play.Source, history.ErrInvalid, maxSourceBytes, math.MaxUint16)
	}
	encoded := l.variants.encodeTrack(&play.Track)
	if err := validateTrack(&play.Track, len(encoded)); err != nil {
		return Entry{}, err
	}
	entry := Entry{At: play.At, Variant: l.variants.InternBytes(encoded)}
	entry.sourceID = uint16(l.sources.Intern(play.Source))
	if play.IsTotal {
		entry.flags, entry.playedMs = totalFlag, int32(min(max(play.PlayCount, 0), math.MaxInt32))
		return entry, nil
	}
	entry.flags = selectFlag(play.Timed, timedFlag) | selectFlag(play.Skipped, skippedFlag) |
		selectFlag(play.Chosen, chosenFlag) | selectFlag(play.Playing, playingFlag)
	if play.Timed {
		entry.playedMs = int32(min(play.PlayedMs, math.MaxInt32))
	}
	return entry, nil
}

func validateTrack(metadata *track.Track, encodedSize int) error {
	switch {
	case strings.TrimSpace(metadata.Title) == "":
		return fmt.Errorf("a track with no title is %w", history.ErrInvalid)
	case metadata.Rating < 0 || metadata.Rating > track.MaxRating:
		return fmt.Errorf("the rating %d is %w: it must be from 0 to %d", metadata.Rating, history.ErrInvalid, track.MaxRating)
	case metadata.Year < 0 || metadata.Year > track.MaxYear:
		return fmt.Errorf("the year %d is %w: it must be from 0 to %d", metadata.Year, history.ErrInvalid, track.MaxYear)
	case encodedSize > history.MaxTrackBytes:
		return fmt.Errorf("the track %.40q is %w: its fields total %d bytes, and the limit is %d",
			metadata.Title, history.ErrInvalid, encodedSize, history.MaxTrackBytes)
	}
	return nil
}

// sortByTime sorts by compareByTime. Its input is usually sorted already, which it detects without a call per entry.
func sortByTime(entries []Entry) {
	for i := 1; i < len(entries); i++ {
		previous, current := &entries[i-1], &entries[i]
		if current.At < previous.At || current.At == previous.At && current.sequence < previous.sequence {
			slices.SortFunc(entries, compareByTime)
			return
		}
	}
}

// compareByTime orders entries by start time, and then by sequence number.
func compareByTime(a, b Entry) int {
	if a.At != b.At {
		return cmp.Compare(a.At, b.At)
	}
	return compareBySequence(a, b)
}

func compareBySequence(a, b Entry) int { return cmp.Compare(a.sequence, b.sequence) }
