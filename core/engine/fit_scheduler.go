package engine

import (
	"errors"
	"fmt"
	"sync"

	"github.com/ebb/ebb/core/internal/derived"
)

// maxFitAttempts limits the retries at one refit threshold, so that a repeatable panic does not cost a fit for each play.
const maxFitAttempts = 3

// A fitScheduler runs one fit at a time: on request, and in the background at each refit threshold.
type fitScheduler struct {
	engine   *Engine
	fitMutex sync.Mutex // held by the running fit; locked before Engine.mutex
	workers  sync.WaitGroup

	// Engine.mutex guards the fields below.
	isWorkerRunning bool
	manualFitCount  int // calls of Engine.Fit that are running or waiting
	lastError       error
	failedThreshold int
	failureCount    int // at failedThreshold
}

// getRefitThreshold returns the play count of the latest automatic fit for a history of
// playCount plays. The thresholds are fixed, so that results depend only on the plays.
func getRefitThreshold(playCount int) int {
	const firstThreshold, maxInterval = 64, 1000
	threshold := 0
	for next := firstThreshold; next <= playCount; next += min(next/2, maxInterval) {
		threshold = next
	}
	return threshold
}

// getTargetPlayCount excludes the latest plays, which may be in progress.
func (s *fitScheduler) getTargetPlayCount() int {
	return getRefitThreshold(s.engine.log.Len() - derived.MaxConcurrentPlays)
}

func (s *fitScheduler) isFitDue() bool {
	e, target := s.engine, s.getTargetPlayCount()
	hasGivenUp := target == s.failedThreshold && s.failureCount >= maxFitAttempts
	return !e.options.ManualFit && !e.isClosed && !hasGivenUp && target > e.derived.Fit().PlayCount
}

// scheduleIfDue adopts a stored fit, and starts the worker if a fit is still due. The caller holds the lock.
func (s *fitScheduler) scheduleIfDue() {
	s.engine.derived.LoadStoredFit()
	if !s.isWorkerRunning && s.isFitDue() {
		s.isWorkerRunning = true
		s.workers.Go(s.runWorker)
	}
}

func (s *fitScheduler) runWorker() {
	defer func() {
		if value := recover(); value != nil {
			s.handlePanic(value)
		}
	}()
	s.engine.yield()
	for s.runAutomaticFit() {
		s.engine.yield()
	}
}

// handlePanic records the failure for Status, and lets the next change to the log schedule a retry.
func (s *fitScheduler) handlePanic(value any) {
	defer s.engine.lock()()
	s.engine.derived.Invalidate(derived.Change{Scope: derived.ScopeCatalog})
	if target := s.getTargetPlayCount(); target != s.failedThreshold {
		s.failedThreshold, s.failureCount = target, 0
	}
	s.failureCount++
	s.isWorkerRunning, s.lastError = false, fmt.Errorf("the automatic fit on %d plays failed: %v", s.failedThreshold, value)
}

// runAutomaticFit reports whether the worker must continue. A manual fit preempts it.
func (s *fitScheduler) runAutomaticFit() bool {
	e := s.engine
	s.fitMutex.Lock()
	defer s.fitMutex.Unlock()
	defer e.lock()()
	if s.manualFitCount > 0 || !s.isFitDue() {
		s.isWorkerRunning = false
		return false
	}
	snapshot, err := e.derived.TakeSnapshot(func() error {
		if err := e.checkpoint(); err != nil || s.manualFitCount > 0 {
			return derived.ErrInterrupted
		}
		return nil
	})
	if err == nil {
		_ = s.refit(snapshot, s.getTargetPlayCount()) // the worker retries an interrupted fit
	}
	return true
}

func (s *fitScheduler) runManualFit() (derived.Fit, error) {
	e := s.engine
	e.mutex.Lock()
	s.manualFitCount++
	e.mutex.Unlock()
	s.fitMutex.Lock()
	defer s.fitMutex.Unlock()
	defer e.lock()()
	defer func() { s.manualFitCount-- }()

	for {
		snapshot, err := e.derived.TakeSnapshot(e.checkpoint)
		if err == nil && snapshot.IsReordered() {
			e.derived.Invalidate(derived.Change{Scope: derived.ScopeCatalog})
			continue
		}
		if err == nil {
			err = s.refit(snapshot, len(snapshot.Events))
		}
		if !errors.Is(err, derived.ErrInterrupted) {
			return e.derived.Fit(), err
		}
	}
}

// refit fits on the first playCount events of snapshot, and stores the result.
func (s *fitScheduler) refit(snapshot *derived.Snapshot, playCount int) error {
	e := s.engine
	if err := e.derived.Refit(snapshot, playCount); err != nil {
		return err
	}
	s.lastError = nil
	e.derived.SaveFit()
	// The write also loads other tabs' changes, and a removal among them drops this fit.
	if e.applyLogChanges(); !e.derived.IsCurrent(snapshot) {
		return derived.ErrInterrupted
	}
	return nil
}
