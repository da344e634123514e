// Package engine is one listener's recommender. The browser package, the
// command and native programs all use it. Call [Open], then [Engine.Record] or
// [Engine.Import], then [Engine.Predict] or [Engine.Recommend].
//
// It has no clock. Callers pass every time, in ms since 1970.
package engine

import (
	"errors"
	"math"
	"sync"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/internal/derived"
	"github.com/ebb/ebb/core/internal/library"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/internal/playlog"
)

// DefaultModel is the name of the model that is used unless Options.Model is a variant of the paper's.
const DefaultModel = derived.DefaultModelName

// ErrClosed is returned by a long call that [Engine.Close] interrupts.
var ErrClosed = errors.New("the engine is closed")

// A TableError is returned by [Open] if Options.TableFile cannot be decoded. It wraps the error of [table.Decode].
type TableError = derived.TableError

// Options configure [Open]. The zero value gives an in-memory engine with no table.
type Options struct {
	Table *table.Table
	// TableFile is an alternative to Table: its encoding, which a startup cache can save [Open] from decoding.
	TableFile []byte
	Store     history.Store
	Model     string // [DefaultModel], or a variant of the paper's such as "NO+HY"

	// Now returns the current time. It orders settings and removals between devices, and tells a removed track's or
	// open span's old listens from new ones. If it is nil, a counter orders them, and the last play is the limit.
	Now func() int64
	// ManualFit disables the fits that run in the background as the history grows.
	ManualFit bool
	// Yield is called every few milliseconds during long calls, so that a single-threaded host can run other work.
	Yield func()
	// OnChange is called after plays or preferences change. It must not call the engine.
	OnChange func(history.Changes)
}

// An Engine is safe for concurrent use. Long calls release its lock at regular checkpoints.
type Engine struct {
	options Options
	model   derived.ModelSpec

	mutex     sync.Mutex // guards the fields below
	log       *playlog.Log
	library   library.Library
	derived   *derived.State
	scheduler fitScheduler

	predictionScratch predictionScratch

	eraseCount     int
	isClosed       bool
	lastRecordedAt int64 // the latest start in the latest call of Record
}

// Open loads Options.Store, if it is set, and returns an engine. Call [Engine.Close] when done.
func Open(options Options) (*Engine, error) {
	model, err := derived.ParseModelSpec(options.Model)
	if err != nil {
		return nil, err
	}
	e := &Engine{options: options, model: model, lastRecordedAt: math.MinInt64}
	if e.derived, err = derived.Open(options.Store, options.TableFile, derived.Sources{Library: &e.library, Table: options.Table, Model: model}); err != nil {
		return nil, err
	}
	e.log, e.options.Table, e.options.TableFile = e.derived.Log(), e.derived.Table(), nil
	e.log.Now = options.Now
	e.scheduler.engine = e
	defer e.lock()()
	e.scheduler.scheduleIfDue()
	return e, nil
}

// Close stops background work and waits for it to end.
func (e *Engine) Close() {
	e.mutex.Lock()
	e.isClosed = true
	e.mutex.Unlock()
	e.scheduler.workers.Wait()
}

// Sync loads what other engines have written to the same store. Every write does so too.
func (e *Engine) Sync() error { return e.editLog((*playlog.Log).Sync) }

// Erase removes all plays and preferences, and everything derived from them. Imports in progress fail.
func (e *Engine) Erase() error { return e.editLog((*playlog.Log).Erase) }

// DropCaches makes the engine rebuild its derived state from the history. Call
// it after recovering from a panic, which can leave a cache inconsistent.
func (e *Engine) DropCaches() {
	defer e.lock()()
	e.derived.Invalidate(derived.Change{Scope: derived.ScopeCatalog})
}

// SaveStartupCache makes the next [Open] faster, if enough has changed and the
// store supports it, as the browser's does. Call it while the host is idle.
func (e *Engine) SaveStartupCache() {
	defer e.lock()()
	e.derived.SaveStartupCache()
}

// A Status describes an engine.
type Status struct {
	Plays            int
	Paused           bool
	TableItems       int
	TableAttribution string // the source and license of the table's dataset, if it states them
	LibraryItems     int
	StoredBytes      int
	Damage           []error // one for each stored record that could not be read
	FitError         error   // the failure of the latest automatic fit, or nil; the previous weights stay in use
}

// Status returns the engine's status.
func (e *Engine) Status() Status {
	defer e.lock()()
	status := Status{
		Plays:        e.log.Len(),
		Paused:       e.log.Settings().Paused,
		LibraryItems: e.library.Len(),
		StoredBytes:  e.log.StoredBytes(),
		Damage:       e.log.CorruptionErrors(),
		FitError:     e.scheduler.lastError,
	}
	if e.options.Table != nil {
		status.TableItems, status.TableAttribution = e.options.Table.Len(), e.options.Table.Attribution
	}
	return status
}

func (e *Engine) lock() (unlock func()) {
	e.mutex.Lock()
	return e.mutex.Unlock
}

// editLog calls edit under the lock, and then applies the log's changes.
func (e *Engine) editLog(edit func(*playlog.Log) error) error {
	defer e.lock()()
	defer e.applyLogChanges()
	return edit(e.log)
}

func (e *Engine) applyLogChanges() {
	changes := e.log.TakeChanges()
	if changes.Erased {
		e.eraseCount++
	}
	e.derived.ApplyLogChanges(changes)
	if (changes.Plays || changes.Preferences) && e.options.OnChange != nil {
		e.options.OnChange(changes)
	}
	e.scheduler.scheduleIfDue()
}

// checkpoint releases the lock, which the caller holds, so that other calls can run. Any state may change meanwhile.
func (e *Engine) checkpoint() error {
	func() {
		e.mutex.Unlock()
		defer e.mutex.Lock()
		e.yield()
	}()
	if e.isClosed {
		return ErrClosed
	}
	return nil
}

func (e *Engine) yield() {
	if e.options.Yield != nil {
		e.options.Yield()
	}
}
