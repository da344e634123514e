package rerank

import (
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/cluster"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/internal/dense"
)

// beginRequest returns the scope of request, and resets the state that all of its lists share.
func (r *Reranker) beginRequest(user UserContext, request Request) *scope {
	s := r.newScope(user, request)
	r.hashes.update(r.catalog)
	r.fatigue.reset(s)
	if len(request.Filter.Artists) > 0 {
		r.credits.update(user.Events, user.FinalizedCount)
	}
	r.matcher.reset(s, r.credits)
	if s.Radio != nil {
		r.similarity.reset(s)
	}
	return s
}

// buildPipeline connects the stages for s, and returns the last one. A non-nil theme restricts the list's artists.
func (r *Reranker) buildPipeline(s *scope, theme *cluster.Cluster) *selector {
	var radio *similarity
	if s.Radio != nil {
		radio = &r.similarity
	}
	r.excluded = dense.Grow(r.excluded[:0], r.catalog.Len())
	filter := newFilter(s, radio, &r.fatigue, &r.matcher, theme, r.excluded)
	scorer := newScorer(s, radio, &r.fatigue, newRotation(s, &r.hashes), filter)
	return &selector{
		scope: s, filter: filter, diversity: newDiversityState(s),
		retriever: &retriever{scope: s, radio: radio, filter: filter, scorer: scorer, itemCount: s.estimateLength(), copies: r.hashes.copies},
		explainer: &explainer{scope: s, radio: radio, scorer: scorer},
		position:  getStartPosition(s),
	}
}

// getStartPosition counts on from list to list, so that short lists also average the requested novelty.
func getStartPosition(s *scope) int {
	if s.Kind == mix.Daily {
		return len(s.Queue)
	}
	return len(s.Events) + len(s.Queue)
}

// A candidate is an item and its score, apart from the diversity penalty.
type candidate struct {
	item           catalog.Item
	logOdds, score float32
}
