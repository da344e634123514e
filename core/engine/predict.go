package engine

import (
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/derived"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/rerank"
	"github.com/ebb/ebb/core/track"
)

// A Query specifies a prediction.
type Query struct {
	At      int64
	Count   int
	Unheard bool // exclude every track that has a listen, and pages in another language than the last one read
}

// A Prediction is a track and the probability that it is the next play.
type Prediction struct {
	track.Track
	Probability float64
}

// Predict returns the model's ranking of the next play, without blocked tracks and without re-ranking.
func (e *Engine) Predict(q Query) []Prediction { return e.PredictInto(nil, q) }

// PredictInto is [Engine.Predict], but overwrites buffer, an earlier result, instead of allocating.
func (e *Engine) PredictInto(buffer []Prediction, q Query) []Prediction {
	defer e.lock()()
	user, timeline, at := e.prepareUser(q.At)
	scratch := &e.predictionScratch
	filter := scratch.getFilter(e.derived.GetRules())
	defer func() { scratch.rules = nil }() // they would retain a dropped catalog
	if q.Unheard {
		filter = restrictToCurrentLanguage(timeline, filter)
	}
	ranking := user.Model.Predict(model.Query{At: at, Count: q.Count, UnseenOnly: q.Unheard, Filter: filter, Buffer: scratch.ranking[:]})
	predictions := slices.Grow(buffer[:0], len(ranking))[:len(ranking)]
	for i, p := range ranking {
		timeline.Catalog.CopyTrack(p.Item, &predictions[i].Track)
		predictions[i].Probability = p.Probability
	}
	return predictions
}

// predictionScratch is what a prediction would otherwise allocate. In WebAssembly a garbage collection delays a call by milliseconds.
type predictionScratch struct {
	ranking [128]model.Prediction
	rules   *rerank.Rules
	filter  func(catalog.Item) bool
}

// getFilter returns the equivalent of rules.Allows.
func (s *predictionScratch) getFilter(rules *rerank.Rules) func(catalog.Item) bool {
	if s.rules = rules; s.filter == nil {
		s.filter = func(item catalog.Item) bool { return s.rules.Allows(item) }
	}
	return s.filter
}

// restrictToCurrentLanguage extends filter to accept only the language of the latest play that has one, if any.
func restrictToCurrentLanguage(timeline *derived.Timeline, filter func(catalog.Item) bool) func(catalog.Item) bool {
	c := timeline.Catalog
	if language := c.FindLatestLanguage(timeline.Events); language != "" {
		return func(item catalog.Item) bool { return c.Language(item) == language && filter(item) }
	}
	return filter
}

// prepareUser returns the up-to-date user and timeline, and the time at which to query the model for queryAt.
func (e *Engine) prepareUser(queryAt int64) (user *derived.User, timeline *derived.Timeline, at int64) {
	user, timeline = e.derived.GetUser(), e.derived.GetTimeline()
	at, shiftedSession := correctClockSkew(timeline, queryAt, e.lastRecordedAt)
	for _, event := range shiftedSession {
		user.Model.ObserveTentative(event)
	}
	return user, timeline, at
}
