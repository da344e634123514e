package catalog

import (
	"math"
	"sort"

	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/dense"
)

// Unknown is the PlayedMs of a play that was not timed.
const Unknown = -1

// An Event is the part of a play that the models use.
type Event struct {
	At       int64 // the start, in ms since 1970
	Item     Item
	PlayedMs int32 // or Unknown
	Skip     bool
	Chosen   bool // Ebb recommended it
}

// NewEvent converts a play of item to an Event.
func NewEvent(item Item, play *track.Play) (e Event) {
	e.Set(item, play)
	return e
}

// Set is [NewEvent] in place. Copying an Event is a call in WebAssembly.
func (e *Event) Set(item Item, play *track.Play) {
	e.At, e.Item, e.PlayedMs, e.Skip, e.Chosen = play.At, item, Unknown, play.IsSkip(), play.Chosen
	if play.Timed {
		e.PlayedMs = int32(min(play.PlayedMs, math.MaxInt32))
	}
}

// IsOrganicListen reports whether the event is a listen that the user chose.
func (e *Event) IsOrganicListen() bool { return !e.Skip && !e.Chosen }

// AddPlay adds the play's track to the catalog and returns the play as an Event.
func (c *Catalog) AddPlay(play *track.Play) Event { return NewEvent(c.Add(&play.Track), play) }

// GetQueryTime returns the time at which a player would request a prediction of next:
// the end of previous, or next.At if next starts a session. Within a session, next.At
// would leak whether the user searched for the track.
func GetQueryTime(previous, next Event) int64 {
	if next.At-previous.At > track.SessionGapMs {
		return next.At
	}
	return previous.At + int64(max(previous.PlayedMs, 0))
}

// FindOpenSession returns the suffix of events that forms the session which a play
// starting at the time at would continue.
func FindOpenSession(events []Event, at int64) []Event {
	start := len(events)
	for ; start > 0 && at-events[start-1].At <= track.SessionGapMs; start-- {
		at = events[start-1].At
	}
	return events[start:]
}

// CountItems returns the number of distinct items in events.
func CountItems(events []Event) (count int) {
	var bitset []uint64
	for i := range events {
		item := events[i].Item
		word := dense.EnsureIndex(&bitset, item>>6)
		count += int(^*word >> (item & 63) & 1)
		*word |= 1 << (item & 63)
	}
	return count
}

// CountEventsBefore returns the number of events, which are in time order, that start before at.
func CountEventsBefore(events []Event, at int64) int {
	return sort.Search(len(events), func(i int) bool { return events[i].At >= at })
}
