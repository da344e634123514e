package derived

import (
	"math"
	"slices"
	"sort"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/library"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/dense"
	"github.com/ebb/ebb/internal/playlog"
)

const (
	// MaxConcurrentPlays is how many of the latest plays can be in progress together, as in a crossfade.
	MaxConcurrentPlays = 4
	// syncBatchSize is the number of plays that are converted between two checkpoints.
	syncBatchSize = 256
	notStale      = math.MaxInt64
)

// A Timeline is the play log converted to events, with the catalog of their items.
type Timeline struct {
	Catalog *catalog.Catalog
	Events  []catalog.Event // in time order; read-only

	finalizedCount int   // each later event is in progress, or follows one that is
	staleFrom      int64 // events at or after this time may differ from the log
	reorderCount   int   // incremented when plays arrive out of order, which changes item IDs

	variants      []resolvedVariant              // by playlog.VariantID
	latestVariant []playlog.VariantID            // by item: 1 + the variant of its latest play, or 0 if it has none
	additions     []addition                     // the plays whose metadata was added to Catalog
	totals        map[catalog.Item]library.Stats // from imported library files
}

type addition struct {
	at      int64
	variant playlog.VariantID
}

type resolvedVariant struct {
	isResolved bool
	item       catalog.Item
	durationMs int64
}

// GetTimeline returns the timeline, up to date with the log.
func (s *State) GetTimeline() *Timeline {
	t, _ := s.syncTimeline(model.NoCheckpoint)
	return t
}

// syncTimeline is GetTimeline, and calls checkpoint between batches. Any cache may be dropped during a checkpoint.
func (s *State) syncTimeline(checkpoint func() error) (*Timeline, error) {
	for {
		if s.timeline != nil && s.timeline.staleFrom != notStale {
			s.advanceTimeline()
		}
		if s.timeline == nil {
			s.timeline = s.newTimeline()
		}
		if s.timeline.staleFrom == notStale {
			return s.timeline, nil
		}
		if err := checkpoint(); err != nil {
			return nil, err
		}
	}
}

// advanceTimeline converts one batch of plays, and drops the caches that this makes stale.
func (s *State) advanceTimeline() {
	t, c := s.timeline, s.timeline.Catalog
	ambiguityCount, reassignmentCount := c.AmbiguityCount(), c.ReassignmentCount()
	finalizedCount := t.finalizedCount
	changedIndex := t.syncBatch(s.sources.Log)
	switch {
	case t.reorderCount > 0 && c.AmbiguityCount() != ambiguityCount: // items must not depend on the order of arrival
		s.Invalidate(Change{Scope: ScopeCatalog})
	case c.ReassignmentCount() != reassignmentCount:
		s.Invalidate(Change{Scope: ScopeUser})
	case changedIndex < finalizedCount:
		s.Invalidate(Change{Scope: ScopeEvents, EventIndex: changedIndex})
	}
}

func (s *State) newTimeline() *Timeline {
	t := &Timeline{Catalog: catalog.New(s.sources.Table), staleFrom: math.MinInt64}
	s.addLibraryToCatalog(t)
	t.Catalog.OnItemChange = s.handleItemChange
	return t
}

// FinalizedEvents returns the prefix of Events that precedes every play in progress.
func (t *Timeline) FinalizedEvents() []catalog.Event { return t.Events[:t.finalizedCount] }

// PendingEvents returns the events after [Timeline.FinalizedEvents].
func (t *Timeline) PendingEvents() []catalog.Event { return t.Events[t.finalizedCount:] }

// LastEventAt returns the start of the last event, or math.MinInt64 if there is none.
func (t *Timeline) LastEventAt() int64 {
	if len(t.Events) == 0 {
		return math.MinInt64
	}
	return t.Events[len(t.Events)-1].At
}

// HasPlays reports whether item has a play in the log.
func (t *Timeline) HasPlays(item catalog.Item) bool {
	return int(item) < len(t.latestVariant) && t.latestVariant[item] != 0
}

// syncBatch converts the next batch of stale plays, and returns the index of
// the first event that it changed or that is pending, if any.
func (t *Timeline) syncBatch(log *playlog.Log) (changedIndex int) {
	changedIndex = math.MaxInt
	if len(t.Events) == 0 {
		t.Events = dense.Reserve(t.Events, log.Len())
	}
	start := sort.Search(len(t.Events), func(i int) bool { return t.Events[i].At >= t.staleFrom })
	i := start
	var play track.Play // reused, because zeroing one costs more than the rest of the loop
	for entry := range log.Since(t.staleFrom) {
		if i-start >= syncBatchSize && entry.At != t.Events[i-1].At {
			t.staleFrom = entry.At
			return changedIndex
		}
		variant := t.resolveVariant(log, entry.Variant, entry.At)
		entry.CopyTo(&play)
		play.DurationMs = variant.durationMs
		if entry.IsPlaying() && play.PlayedMs < track.MinListenMs {
			play.Timed = false // too early to classify it as a skip
		}
		if i == len(t.Events) {
			dense.ExtendByOne(&t.Events).Set(variant.item, &play)
		} else if event := catalog.NewEvent(variant.item, &play); event != t.Events[i] {
			changedIndex = min(changedIndex, i)
			t.replaceEvent(i, event)
		}
		i++
	}
	finalizedCount := i - countPendingPlays(log)
	t.truncateEvents(i)
	t.staleFrom, t.finalizedCount = notStale, finalizedCount
	return min(changedIndex, finalizedCount)
}

// hasRemovedMetadata reports whether log has lost a play that added to the catalog. The
// other plays leave no trace in it, so it is then the catalog that the remaining ones would build.
func (t *Timeline) hasRemovedMetadata(log *playlog.Log) bool {
	return slices.ContainsFunc(t.additions, func(added addition) bool {
		return added.at >= t.staleFrom && !log.Contains(added.at, added.variant)
	})
}

// countPendingPlays returns the length of the log's suffix that starts at its earliest play in progress.
func countPendingPlays(log *playlog.Log) (pendingCount int) {
	lag := 0
	for entry := range log.Backward() {
		if lag++; lag > MaxConcurrentPlays {
			break
		}
		if entry.IsPlaying() {
			pendingCount = lag
		}
	}
	return pendingCount
}

func (t *Timeline) replaceEvent(i int, event catalog.Event) {
	if old := t.Events[i]; event.At == old.At && event.Item == old.Item {
		t.Events[i] = event
		return
	}
	t.truncateEvents(i)
	t.Events = append(t.Events, event)
}

// truncateEvents drops the events from index length on, whose order has changed.
func (t *Timeline) truncateEvents(length int) {
	if length < len(t.Events) {
		t.Events, t.finalizedCount = t.Events[:length], min(t.finalizedCount, length)
		t.reorderCount++
	}
}

// resolveVariant returns the item of a variant, and makes the variant that item's metadata in the catalog.
func (t *Timeline) resolveVariant(log *playlog.Log, id playlog.VariantID, at int64) *resolvedVariant {
	variant := dense.EnsureIndex(&t.variants, id)
	if !variant.isResolved || t.latestVariant[variant.item] != 1+id {
		t.addVariant(log, id)
		*dense.EnsureIndex(&t.additions, int32(len(t.additions))) = addition{at, id}
	}
	return variant
}

func (t *Timeline) addVariant(log *playlog.Log, id playlog.VariantID) {
	metadata := log.Track(id)
	item := t.Catalog.Add(&metadata)
	t.variants[id] = resolvedVariant{isResolved: true, item: item, durationMs: metadata.DurationMs}
	t.latestVariant = dense.Grow(t.latestVariant, t.Catalog.Len())
	t.latestVariant[item] = 1 + id
}
