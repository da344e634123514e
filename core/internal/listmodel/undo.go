package listmodel

import (
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
)

// maxUndoCount bounds the memory of the undo log. It is far more than the plays of one day.
const maxUndoCount = 4096

// An undoRecord holds the values that one event overwrote. A daily mix needs the statistics as of
// midnight, and other lists those of now. Undoing today's events saves a second copy of them all.
type undoRecord struct {
	item   catalog.Item // the canonical one
	artist catalog.Artist
	album  catalog.Album
	slot   int32 // 0 if the event was the item's first

	itemStats   ItemStats
	artistStats artistStats
	albumStats  activity
	totals      totals
}

// canSeek reports whether [Stats.seek] can reach a prefix of eventCount events.
func (s *Stats) canSeek(eventCount int) bool { return eventCount >= len(s.events)-len(s.undoLog) }

// seek makes s summarize events. A later call can return to any prefix of at least minCount of them.
func (s *Stats) seek(events []catalog.Event, minCount int) {
	s.undoUntil(len(events))
	minCount = max(minCount, len(events)-maxUndoCount)
	if len(s.events) < minCount {
		s.update(events[:minCount])
	}
	s.undoLog = slices.Delete(s.undoLog, 0, max(len(s.undoLog)-(len(s.events)-minCount), 0))
	for i := len(s.events); i < len(events); i++ {
		c, item := s.catalog, events[i].Item
		s.undoLog = append(s.undoLog, undoRecord{
			item: c.Canonical(item), artist: c.Artist(item), album: c.Album(item), slot: s.slots.Get(c.Canonical(item)),
			itemStats: *s.Item(item), artistStats: *s.getArtist(c.Artist(item)), albumStats: s.albums.Get(c.Album(item)), totals: s.totals,
		})
		s.update(events[:i+1])
	}
}

func (s *Stats) undoUntil(eventCount int) {
	for len(s.events) > eventCount {
		s.undoEvent()
	}
}

func (s *Stats) undoEvent() {
	record, eventCount := &s.undoLog[len(s.undoLog)-1], len(s.events)-1
	if s.slots[record.item] = record.slot; record.slot == 0 {
		s.items = s.items[:len(s.items)-1]
	} else {
		s.items[record.slot] = record.itemStats
	}
	*s.artists.Ensure(record.artist), *s.albums.Ensure(record.album), s.totals = record.artistStats, record.albumStats, record.totals
	s.events, s.previous, s.undoLog = s.events[:eventCount], s.previous[:eventCount], s.undoLog[:len(s.undoLog)-1]
}
