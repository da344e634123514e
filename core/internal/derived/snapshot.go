package derived

import (
	"errors"

	"github.com/ebb/ebb/core/internal/catalog"
)

// ErrInterrupted ends a long operation whose events have changed, or that is no longer needed.
var ErrInterrupted = errors.New("the operation was interrupted")

// A Snapshot is the input of a long operation, during whose checkpoints other calls can change the [State].
type Snapshot struct {
	Catalog *catalog.Catalog
	Events  []catalog.Event // the finalized events
	// Checkpoint calls the operation's checkpoint, and then returns [ErrInterrupted] if Events are stale.
	Checkpoint func() error

	timeline      *Timeline
	fitGeneration int
}

// TakeSnapshot brings the timeline up to date, calling checkpoint every few milliseconds.
func (s *State) TakeSnapshot(checkpoint func() error) (*Snapshot, error) {
	t, err := s.syncTimeline(checkpoint)
	if err != nil {
		return nil, err
	}
	reorderCount, reassignmentCount := t.reorderCount, t.Catalog.ReassignmentCount()
	snapshot := &Snapshot{Catalog: t.Catalog, Events: t.FinalizedEvents(), timeline: t, fitGeneration: s.fitGeneration}
	snapshot.Checkpoint = func() error {
		if err := checkpoint(); err != nil {
			return err
		}
		if !s.IsCurrent(snapshot) || t.reorderCount != reorderCount || t.Catalog.ReassignmentCount() != reassignmentCount {
			return ErrInterrupted
		}
		return nil
	}
	return snapshot, nil
}

// IsCurrent reports whether the catalog of snapshot is still in use, and no play has been removed.
func (s *State) IsCurrent(snapshot *Snapshot) bool {
	return s.timeline == snapshot.timeline && s.fitGeneration == snapshot.fitGeneration
}

// IsReordered reports whether plays have arrived out of order, so that
// item IDs differ from those of a catalog built from the same plays.
func (snapshot *Snapshot) IsReordered() bool { return snapshot.timeline.reorderCount > 0 }
