// Package model defines [Model], the interface of every next-item model: the
// default ranker, the paper's variants and the baselines. Package modeltest
// verifies an implementation against this contract.
package model

import (
	"encoding"
	"errors"

	"github.com/ebb/ebb/core/internal/catalog"
)

// A Model predicts one user's next listen. A new Model has observed nothing and
// uses its default weights. It is not safe for concurrent use.
type Model interface {
	// Fit observes events, estimates weights from them, and uses and returns those
	// weights. The model must have observed nothing. Equal inputs give equal weights.
	//
	// Fit calls checkpoint, which must not be nil, every few milliseconds. An error
	// from checkpoint ends the fit, is returned, and leaves the model unusable.
	Fit(events []catalog.Event, checkpoint func() error) (Weights, error)
	// SetWeights replaces the weights and retains the observed events, so a refit needs
	// no replay. It returns [ErrWeightsType] if weights are of another kind of model.
	SetWeights(weights Weights) error

	// Observe calls Rollback, and then appends events, which must be in time order.
	Observe(events ...catalog.Event)
	// ObserveTentative appends event until the next Rollback or Observe: a queued
	// track, a list's earlier item, or a play in progress.
	ObserveTentative(event catalog.Event)
	// Rollback removes every tentative event.
	Rollback()

	// Predict returns at most query.Count distinct items, best first.
	Predict(query Query) []Prediction
	// Explain attributes the score of item in the latest Predict to causes, largest
	// share first. Call it before the next event is observed.
	Explain(item catalog.Item) []Contribution
}

// Weights are the fitted parameters of a [Model]. They are immutable, so models can share them.
type Weights interface{ encoding.BinaryMarshaler }

// ErrWeightsType means that weights were fitted by another kind of model.
var ErrWeightsType = errors.New("the weights are of another kind of model")

// NoCheckpoint is the checkpoint of a fit that is never interrupted.
func NoCheckpoint() error { return nil }

// A Query specifies a prediction.
type Query struct {
	At         int64 // ms since 1970
	Count      int
	UnseenOnly bool                    // exclude every item that has a listen
	Filter     func(catalog.Item) bool // nil accepts every item
	Buffer     []Prediction            // the result may overwrite it

	// These two are hints for a model with a candidate generation stage. Others ignore them.
	ExtraCandidates []catalog.Item // scored even if no candidate source yields them
	NoBackfill      bool           // return fewer than Count items instead of scanning the catalog
}

// A Prediction is an item and the probability that it is the next listen.
// Filtering out other items does not raise the probability.
type Prediction struct {
	Item        catalog.Item
	Probability float64 // 0 if the model only ranks
}

// A Contribution is the part of an item's score that has one cause.
type Contribution struct {
	Cause  Cause
	Source catalog.Item // the context item that leads to the scored item, or catalog.None
	Share  float32      // of the sum over all causes
}
