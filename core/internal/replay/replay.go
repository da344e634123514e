// Package replay is the next-item evaluation loop: each listen is predicted from
// the events before it, scored, and only then observed.
package replay

import (
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
)

// A Loop replays one user's events to models. Models observe every event, but only listens are predicted.
type Loop struct {
	Models []model.Model // have observed all earlier events
	Count  int           // the length of each prediction
	// OrganicOnly excludes the listens that Ebb chose from scoring: predicting them proves nothing.
	OrganicOnly bool
	// Resolver translates the events' items. If it is nil, they are the models' items already.
	Resolver Resolver
	// Checkpoint is called before each scored listen. An error from it ends the replay. It must not be nil.
	Checkpoint func() error
	// Score is called for each scored listen and each model, before any model observes the listen.
	Score func(Result)
}

// A Resolver translates events from another ID space into the models' catalog. It lets an item join
// the catalog only after it has been predicted; otherwise a model could retrieve it by its artist.
type Resolver interface {
	// FindItem returns the catalog's item for event, or catalog.None. It adds nothing.
	FindItem(event catalog.Event) catalog.Item
	// AddEvent adds the item of event to the catalog, and returns event with the catalog's item.
	AddEvent(event catalog.Event) catalog.Event
}

// A Result is one model's prediction of one listen.
type Result struct {
	ModelIndex  int // in Loop.Models
	Query       model.Query
	Predictions []model.Prediction
	Target      catalog.Item // the listen's item, or catalog.None if the catalog lacks it
}

// Run replays events[start:]. The models have observed events[:start], which must
// not be empty unless events is. It returns the first error from Checkpoint.
func (l *Loop) Run(events []catalog.Event, start int) error {
	for i := start; i < len(events); i++ {
		event := events[i]
		if event.IsOrganicListen() || !event.Skip && !l.OrganicOnly {
			if err := l.Checkpoint(); err != nil {
				return err
			}
			l.scoreListen(events[i-1], event)
		}
		if l.Resolver != nil {
			event = l.Resolver.AddEvent(event)
		}
		for _, m := range l.Models {
			m.Observe(event)
		}
	}
	return nil
}

func (l *Loop) scoreListen(previous, listen catalog.Event) {
	query, target := model.Query{At: catalog.GetQueryTime(previous, listen), Count: l.Count}, listen.Item
	if l.Resolver != nil {
		target = l.Resolver.FindItem(listen)
	}
	for i, m := range l.Models {
		l.Score(Result{ModelIndex: i, Query: query, Predictions: m.Predict(query), Target: target})
	}
}

// FindRank returns the 1-based rank of target in predictions, or 0 if it is absent.
func FindRank(predictions []model.Prediction, target catalog.Item) int {
	return 1 + slices.IndexFunc(predictions, func(prediction model.Prediction) bool { return prediction.Item == target })
}
