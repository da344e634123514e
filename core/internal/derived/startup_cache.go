package derived

import (
	"cmp"

	"github.com/cespare/xxhash/v2"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/internal/listmodel"
	"github.com/ebb/ebb/core/internal/rerank"
	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/internal/memdump"
	"github.com/ebb/ebb/internal/playlog"
)

// minUncachedCount is the number of plays and table items outside the startup cache from which a save costs less than it gains.
const minUncachedCount = 1000

// A startupCache lets a later visit skip decoding the table, and replay only the plays since.
type startupCache struct {
	log       *playlog.Log
	table     *table.Table
	tableHash uint64 // of its file
	fitKey    uint32 // 0 unless the model is stateless

	// These are nil if there was a library, which is not stored.
	timeline  *Timeline
	user      *User
	listModel *listmodel.Model
	reporter  *profile.Reporter
}

// cacheStatus describes the stored startup cache.
type cacheStatus struct {
	store             playlog.CachingStore // nil if there can be no cache
	tableHash         uint64
	coveredCount      int // the plays and table items in it
	hasDerivedState   bool
	listTrainingCount int // a later fit of the list model replays the history, which the next visit should not repeat
}

// A TableError is the failure to decode a table's file.
type TableError struct{ error }

func (e TableError) Unwrap() error { return e.error }

// Open loads the log from store, which may be nil, and returns its State. It sets sources.Log, and
// if tableFile is not nil it decodes that into sources.Table. A table without its file disables the startup cache.
func Open(store history.Store, tableFile []byte, sources Sources) (s *State, err error) {
	status := cacheStatus{tableHash: xxhash.Sum64(tableFile)}
	if sources.Table == nil {
		status.store, _ = store.(playlog.CachingStore)
	}
	cache := loadStartupCache(status.store)
	if cache.log != nil && cache.tableHash == status.tableHash && (cache.table == nil) == (tableFile == nil) {
		sources.Table, status.coveredCount = cache.table, countPlaysAndItems(cache.log, cache.table)
	} else if cache = (startupCache{log: cache.log}); tableFile != nil {
		if sources.Table, err = table.Decode(tableFile); err != nil {
			return nil, TableError{err}
		}
	}

	sources.Log = cmp.Or(cache.log, new(playlog.Log))
	s = New(sources)
	if cache.fitKey != 0 && sources.Model.IsStateless {
		s.adoptCache(&cache)
	}
	if err := sources.Log.Attach(store); err != nil {
		return nil, err
	}
	s.cache = status
	if s.ApplyLogChanges(sources.Log.TakeChanges()); s.timeline != nil {
		s.dropOrderDependentState()
	}
	s.cache.hasDerivedState, s.cache.listTrainingCount = s.user != nil, s.getListTrainingCount()
	return s, nil
}

// loadStartupCache returns the zero value if there is no usable cache.
func loadStartupCache(store playlog.CachingStore) (cache startupCache) {
	if store != nil {
		if input, size := store.OpenStartupCache(); input != nil && memdump.Decode(input, size, &cache) == nil {
			return cache
		}
	}
	return startupCache{}
}

func countPlaysAndItems(log *playlog.Log, t *table.Table) int {
	if t == nil {
		return log.Len()
	}
	return log.Len() + t.Len()
}

func (s *State) adoptCache(cache *startupCache) {
	fitKey := cache.fitKey // so that the closure does not retain cache
	if s.fitKey = func() uint32 { return fitKey }; cache.timeline == nil {
		return
	}
	s.timeline, s.user, s.listModel, s.reporter = cache.timeline, cache.user, cache.listModel, cache.reporter
	s.timeline.Catalog.OnItemChange = s.handleItemChange
	s.reranker = rerank.New(s.timeline.Catalog, s.listModel)
	s.user.Model = s.sources.Model.NewModel(s.timeline.Catalog, s.user.State)
	s.applyWeights()
}

// dropOrderDependentState drops whatever a replay of the log from its start would compute differently.
func (s *State) dropOrderDependentState() {
	if s.GetTimeline().reorderCount > 0 {
		s.Invalidate(Change{Scope: ScopeCatalog})
	} else if s.hasObservedOldMetadata {
		s.Invalidate(Change{Scope: ScopeUser})
	}
}

func (s *State) getListTrainingCount() int {
	if s.listModel == nil {
		return 0
	}
	return s.listModel.TrainingCount()
}

// SaveStartupCache writes the startup cache, if the store has one and it is due.
func (s *State) SaveStartupCache() {
	log, status := s.sources.Log, &s.cache
	hasLibrary := s.sources.Library.Len() > 0 || s.timeline != nil && s.timeline.Catalog.LibraryVersion() > 0
	canSaveDerivedState := !hasLibrary && s.sources.Model.IsStateless
	if canSaveDerivedState && (!status.hasDerivedState || s.getListTrainingCount() > status.listTrainingCount) {
		status.coveredCount = 0
	}
	count := countPlaysAndItems(log, s.sources.Table)
	if status.store == nil || log.Len() == 0 || count-status.coveredCount < minUncachedCount {
		return
	}
	// A log that is not cacheable remains so, which is not worth another test for each play.
	defer func() { status.listTrainingCount = s.getListTrainingCount() }()
	if status.coveredCount, status.hasDerivedState = count, canSaveDerivedState; !log.IsCacheable() {
		return
	}
	cache := startupCache{log: log, table: s.sources.Table, tableHash: status.tableHash}
	if s.sources.Model.IsStateless {
		cache.fitKey = s.fitKey()
	}
	if canSaveDerivedState {
		s.dropOrderDependentState()
		s.Prepare()
		s.user.Model.Rollback()
		cache.timeline, cache.user, cache.listModel, cache.reporter = s.timeline, s.user, s.listModel, s.getReporter(s.timeline.Events)
	}
	status.store.SaveStartupCache(log.Version(), memdump.Encode(&cache))
}
