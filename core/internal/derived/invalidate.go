package derived

import (
	"slices"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/internal/catalog"
)

// A Scope is the extent of an invalidation.
type Scope int

// The scopes. Each drops the compiled rules. A play that is appended to the log invalidates nothing.
const (
	ScopeRules   Scope = iota // a rule changed
	ScopeItem                 // an item's metadata changed: drops its search text
	ScopeLibrary              // an unplayed track joined or left the library: the listed items are counted again
	ScopeEvents               // a play was inserted, edited or removed: reverts or drops whatever has observed later ones
	ScopeUser                 // a forget rule or the library's statistics changed: drops all that has observed events
	ScopeCatalog              // an import, a library replacement or a panic: drops that, the catalog and the events
)

// A Change describes what has become stale.
type Change struct {
	Scope      Scope
	Item       catalog.Item // for ScopeItem
	EventIndex int          // for ScopeEvents: the first event that changed
	DropsFit   bool         // plays were removed
}

// Invalidate drops the caches that change has made stale.
func (s *State) Invalidate(change Change) {
	s.rules = nil
	switch change.Scope {
	case ScopeItem:
		s.invalidateItem(change.Item)
	case ScopeLibrary:
		s.isLibraryStale = true
	case ScopeEvents:
		s.invalidateEvents(change.EventIndex)
	case ScopeCatalog:
		s.timeline, s.searchIndex = nil, nil
		fallthrough
	case ScopeUser:
		s.user, s.reranker, s.listModel, s.reporter, s.hasObservedOldMetadata = nil, nil, nil, nil, false
		s.userGeneration++
	}
	if change.DropsFit {
		s.fit, s.cache.coveredCount = Fit{Weights: s.getDefaultWeights()}, 0
		s.fitGeneration++
		s.applyWeights()
	}
}

func (s *State) handleItemChange(item catalog.Item) {
	s.Invalidate(Change{Scope: ScopeItem, Item: item})
}

func (s *State) invalidateItem(item catalog.Item) {
	if s.searchIndex != nil {
		s.searchIndex.Invalidate(item)
	}
	if s.timeline.HasPlays(item) {
		// The effect on predictions is too small to justify a replay for each such play.
		s.reporter, s.hasObservedOldMetadata = nil, s.user != nil || s.reranker != nil
	}
}

func (s *State) invalidateEvents(eventIndex int) {
	s.userGeneration++
	if s.user != nil && !s.user.truncateEvents(eventIndex) {
		s.user = nil
	}
	if s.reporter != nil && s.reporter.EventCount() > eventIndex {
		s.reporter = nil
	}
	if s.reranker != nil {
		s.reranker.TruncateEvents(eventIndex)
	}
}

// ApplyLogChanges invalidates whatever changes have made stale. It recomputes nothing.
func (s *State) ApplyLogChanges(changes history.Changes) {
	if t := s.timeline; t != nil {
		t.staleFrom = min(t.staleFrom, changes.From)
		if changes.Totals || changes.Erased || changes.Removed && t.hasRemovedMetadata(s.sources.Log) {
			s.Invalidate(Change{Scope: ScopeCatalog})
		}
	}
	if changes.Removed {
		s.Invalidate(Change{DropsFit: true})
	}
	if changes.Preferences {
		scope, forgetRules := ScopeRules, s.sources.Log.ForgetRules()
		if !slices.Equal(forgetRules, s.forgetRules) {
			scope, s.forgetRules = ScopeUser, forgetRules
		}
		s.Invalidate(Change{Scope: scope})
	}
}
