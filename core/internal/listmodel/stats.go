package listmodel

import (
	"iter"
	"math"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/internal/dense"
)

// Stats summarize a prefix of a user's events, and the library's play counts.
// Copies of one recording share the statistics of their canonical item.
type Stats struct {
	catalog *catalog.Catalog
	events  []catalog.Event
	// previous links each event to the preceding one of its item: 1 + that event's index, or 0.
	previous []int32

	slots   dense.Column[int32] // by canonical item: its index in items
	items   []ItemStats         // the first is shared by all items that have no data
	artists dense.Column[artistStats]
	albums  dense.Column[activity]

	totals
	undoLog []undoRecord // one for each of the latest events

	libraryTags  dense.Column[float32] // by tag: its affinity by the library's play counts, from 0 to 1
	hasFavorites bool
}

// totals summarize all items.
type totals struct {
	intervals   intervalHistogram
	listenCount int32
	lastHour    decay.Hour // of the latest listen
	lengths     lengthCounts
}

// ItemStats summarize one item. They contain no pointer, so that the garbage collector need not scan them.
type ItemStats struct {
	activity
	LastPlayedAt int64 // of any play, or from the library; 0 if unknown
	SkipCount    int32
	LengthMs     int32 // its duration or its longest play; 0 if unknown

	LibraryPlayedAt  int64 // 0 if unknown
	LibraryPlayCount uint16
	IsFavorite       bool // in the library
	IsSeen           bool // it has a listen, whoever chose it

	item          catalog.Item // the canonical one
	lastEvent     int32        // 1 + the index of its latest event, or 0
	lastOrdinal   int32        // Stats.listenCount at its latest listen
	recentListens float32      // half-life: recentListenHalfLife listens, as of lastOrdinal
	hourOfDay     [2]float32   // the mean direction of its listens on the 24-hour circle
}

type artistStats struct {
	activity
	playedListedCount int32 // its items in the table or the library that have a play
	lengths           lengthCounts
}

const recentListenHalfLife = 300

func newStats(c *catalog.Catalog) *Stats { return &Stats{catalog: c, items: make([]ItemStats, 1)} }

// Events returns the events that s summarizes.
func (s *Stats) Events() []catalog.Event { return s.events }

// Item returns the statistics of item. They are read-only.
func (s *Stats) Item(item catalog.Item) *ItemStats {
	return &s.items[s.slots.Get(s.catalog.Canonical(item))]
}

// SeenItems yields each canonical item that has a listen. It is much faster than a scan of the catalog.
func (s *Stats) SeenItems(yield func(catalog.Item, *ItemStats) bool) {
	for i := range s.items {
		if stats := &s.items[i]; stats.IsSeen && !yield(stats.item, stats) {
			return
		}
	}
}

// ListenCount returns the number of listens that the user chose, the library's count included.
func (a *activity) ListenCount() int32 { return a.listenCount }

// ArtistListenCount is [ItemStats.ListenCount] for all items of artist.
func (s *Stats) ArtistListenCount(artist catalog.Artist) int32 {
	return s.getArtist(artist).listenCount
}

// AlbumListenCount is [ItemStats.ListenCount] for all items of album.
func (s *Stats) AlbumListenCount(album catalog.Album) int32 { return s.albums.Get(album).listenCount }

// LibraryTagAffinity returns the user's affinity for tag by the library's play counts, from 0 to 1.
func (s *Stats) LibraryTagAffinity(tag catalog.Tag) float32 { return s.libraryTags.Get(tag) }

// HasFavorites reports whether the library marks any item as a favorite.
func (s *Stats) HasFavorites() bool { return s.hasFavorites }

// EstimateArtistRate returns a score that increases with how much the user has played artist recently.
func (s *Stats) EstimateArtistRate(artist catalog.Artist) float32 {
	return s.getArtist(artist).estimateRate(s.lastHour)
}

// Occurrences yields the indexes in [Stats.Events] of the plays of item, latest first.
func (s *Stats) Occurrences(item catalog.Item) iter.Seq[int] {
	return func(yield func(int) bool) {
		for link := s.Item(item).lastEvent; link != 0 && yield(int(link-1)); {
			link = s.previous[link-1]
		}
	}
}

var emptyArtist artistStats

func (s *Stats) getArtist(artist catalog.Artist) *artistStats {
	if uint(artist) < uint(len(s.artists)) {
		return &s.artists[artist]
	}
	return &emptyArtist
}

func (s *Stats) ensureItem(item catalog.Item) *ItemStats {
	slot := s.slots.Ensure(s.catalog.Canonical(item))
	if *slot == 0 {
		*slot = int32(len(s.items))
		dense.EnsureIndex(&s.items, *slot).item = s.catalog.Canonical(item)
		if isListed(s.catalog, item) {
			s.artists.Ensure(s.catalog.Artist(item)).playedListedCount++
		}
	}
	return &s.items[*slot]
}

// isListed reports whether item is known other than by its plays.
func isListed(c *catalog.Catalog, item catalog.Item) bool {
	return c.InTable(item) || c.InLibrary(item)
}

// reserve sizes the buffers for events at once, because WebAssembly never returns the garbage of regrowth.
func (s *Stats) reserve(events []catalog.Event) {
	s.previous = dense.Reserve(s.previous, len(events))
	s.slots = dense.Grow(s.slots, s.catalog.Len())
	s.items = dense.Reserve(s.items, catalog.CountItems(events))
}

// update observes the events that follow those already observed, which must be a prefix of events.
func (s *Stats) update(events []catalog.Event) {
	for i := len(s.events); i < len(events); i++ {
		s.observeEvent(&events[i])
	}
	s.events = events
}

// observeEvent is separate from its loop, because a WebAssembly engine optimizes a function only between calls.
func (s *Stats) observeEvent(event *catalog.Event) {
	item, artist := s.ensureItem(event.Item), s.artists.Ensure(s.catalog.Artist(event.Item))
	*dense.ExtendByOne(&s.previous) = item.lastEvent
	item.lastEvent, item.LastPlayedAt = int32(len(s.previous)), max(item.LastPlayedAt, event.At)
	s.observeLength(event, item, artist)
	switch hour := decay.ToHour(event.At); {
	case event.Skip:
		item.SkipCount++
		item.addSkip(hour)
		artist.addSkip(hour)
	case event.Chosen:
		item.IsSeen = true
	default:
		artist.addListen(hour, item.listenCount == 0)
		s.observeListen(event.Item, item, hour)
	}
}

func (s *Stats) observeListen(id catalog.Item, item *ItemStats, hour decay.Hour) {
	if item.listenCount > 0 {
		s.intervals.add(hour - item.lastHour)
	}
	if album := s.catalog.Album(id); album != catalog.None {
		s.albums.Ensure(album).addListen(hour, false)
	}
	item.addListen(hour, false)
	s.listenCount++
	s.lastHour = max(s.lastHour, hour)
	item.IsSeen = true
	item.recentListens, item.lastOrdinal = s.countRecentListens(item)+1, s.listenCount
	rate, direction := 1/item.listens[decay.Days32], getDirection(hour)
	for i := range direction {
		item.hourOfDay[i] += rate * (direction[i] - item.hourOfDay[i])
	}
}

// countRecentListens decays by the number of listens since, so that a pause in listening costs nothing.
func (s *Stats) countRecentListens(item *ItemStats) float32 {
	return item.recentListens * fastmath.Exp(float32(item.lastOrdinal-s.listenCount)*(math.Ln2/recentListenHalfLife))
}

var directions = func() (unitVectors [24][2]float32) {
	for hour := range unitVectors {
		sin, cos := math.Sincos(2 * math.Pi * float64(hour) / 24)
		unitVectors[hour] = [2]float32{float32(sin), float32(cos)}
	}
	return unitVectors
}()

func getDirection(hour decay.Hour) *[2]float32 { return &directions[(hour%24+24)%24] }
