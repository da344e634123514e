// Package derived owns every cache that is computed from the play log, the
// library and the table. Each getter of [State] rebuilds its cache on demand,
// and [State.Invalidate] is the only function that drops one.
package derived

import (
	"sync"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/internal/library"
	"github.com/ebb/ebb/core/internal/listmodel"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/rerank"
	"github.com/ebb/ebb/core/internal/search"
	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/internal/playlog"
)

// Sources are the inputs of a [State].
type Sources struct {
	Log     *playlog.Log
	Library *library.Library // edit it through the State
	Table   *table.Table     // may be nil
	Model   ModelSpec
}

// A State is not safe for concurrent use. A nil cache is rebuilt when it is next needed.
type State struct {
	sources Sources

	rules       *rerank.Rules
	searchIndex *search.Index
	user        *User
	reranker    *rerank.Reranker
	listModel   *listmodel.Model // of reranker, if that is set
	reporter    *profile.Reporter
	timeline    *Timeline
	fit         Fit

	forgetRules    []history.Rule // as of the latest change, to detect an edit
	userGeneration int            // incremented when user is dropped
	fitGeneration  int            // incremented when fit is dropped
	isLibraryStale bool           // unplayed tracks have joined or left the library since reranker counted them
	// hasObservedOldMetadata is set if an item's metadata has changed since user or reranker observed a play of it.
	hasObservedOldMetadata bool

	cache cacheStatus

	fitKey            func() uint32
	getDefaultWeights func() model.Weights
}

// New returns a State with empty caches and the model's default weights.
func New(sources Sources) *State {
	s := &State{sources: sources}
	s.getDefaultWeights = sync.OnceValue(func() model.Weights { return sources.Model.GetDefaultWeights(sources.Table) })
	s.fitKey = s.newFitKey()
	s.forgetRules = s.sources.Log.ForgetRules()
	s.Invalidate(Change{DropsFit: true})
	return s
}

// Table returns the table, or nil.
func (s *State) Table() *table.Table { return s.sources.Table }

// Log returns the play log.
func (s *State) Log() *playlog.Log { return s.sources.Log }

// GetRules returns the user's rules, compiled for the current catalog.
func (s *State) GetRules() *rerank.Rules {
	if c := s.GetTimeline().Catalog; s.rules == nil {
		s.rules = rerank.CompileRules(c, s.sources.Log.Preferences().Rules)
	}
	return s.rules
}

// GetReranker returns the reranker for the current catalog and library.
func (s *State) GetReranker() *rerank.Reranker {
	if t := s.GetTimeline(); s.reranker == nil {
		s.listModel = listmodel.New(t.Catalog, s.collectLibraryStats(t))
		s.reranker = rerank.New(t.Catalog, s.listModel)
	} else if s.isLibraryStale {
		s.reranker.RefreshLibrary()
	}
	s.isLibraryStale = false
	return s.reranker
}

// Prepare does the work of the first prediction and list that is proportional to the size of the history or the table.
func (s *State) Prepare() {
	t := s.GetTimeline()
	s.GetUser().Model.Predict(model.Query{At: max(t.LastEventAt(), 0), Count: 1})
	s.GetReranker().Prepare(t.FinalizedEvents())
}

// GetSearchIndex returns the search index of the current catalog.
func (s *State) GetSearchIndex() *search.Index {
	if c := s.GetTimeline().Catalog; s.searchIndex == nil {
		s.searchIndex = search.NewIndex(c)
	}
	return s.searchIndex
}
