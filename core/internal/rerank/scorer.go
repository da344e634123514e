package rerank

import (
	"math"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/mix"
)

// The terms of a score, in log-odds.
const (
	likeBonus            = 1
	mostlySkippedPenalty = 0.3
	oneStarPenalty       = 4
	mutedPenalty         = 8
	jitterRange          = 0.02

	restingPenalty = 3
	// Among near ties, such as one artist's unplayed tracks, a small penalty rotates the list at no cost.
	mildRestingPenalty = 0.05

	radioWeight      = 2    // of the log of the similarity
	radioModelWeight = 0.25 // low, or the user's favorites would lead every radio
)

// nextItemCount is the number of seen items, and of unseen ones, that the next-item model contributes.
const nextItemCount = 20

// A scorer computes each candidate's score.
type scorer struct {
	*scope
	radio    *similarity // nil if the list is not a radio
	fatigue  *fatigueState
	rotation rotation

	filter            *filter
	modelAt           int64 // the time of the next-item model's next query
	followCount       int
	nextItems         []catalog.Item
	nextProbabilities map[catalog.Item]float32 // by the next-item model
}

func newScorer(s *scope, radio *similarity, fatigue *fatigueState, order rotation, f *filter) *scorer {
	scorer := &scorer{scope: s, radio: radio, fatigue: fatigue, rotation: order, filter: f, nextProbabilities: map[catalog.Item]float32{}}
	if s.Kind != mix.Next || radio != nil || len(s.session) == 0 || !s.predictions.UsesNextItemModel() {
		return scorer
	}
	for _, event := range newQueueEvents(s.Queue, s.ModelAt) {
		s.Model.ObserveTentative(event)
	}
	scorer.modelAt = s.ModelAt + int64(len(s.Queue))*assumedDurationMs
	if s.Novelty < 1 {
		scorer.predictNextItems(0, nextItemCount)
	}
	if s.Novelty > 0 {
		scorer.predictNextItems(unseenOnly, nextItemCount)
	}
	return scorer
}

// followSequence conditions the next-item model on item, which was just selected, if the model expected
// it. That keeps an album or a playlist in order. It returns the items whose scores have changed.
func (s *scorer) followSequence(item catalog.Item, flags candidateFilter) []catalog.Item {
	const minProbability, successorCount, maxFollowCount = 0.1, 3, 12 // each step costs a prediction
	if s.nextProbabilities[item] < minProbability || s.followCount == maxFollowCount {
		return nil
	}
	s.followCount++
	s.Model.ObserveTentative(newQueueEvents([]catalog.Item{item}, s.modelAt)[0])
	s.modelAt += assumedDurationMs
	previousCount := len(s.nextItems)
	s.predictNextItems(flags, successorCount)
	return s.nextItems[previousCount:]
}

func (s *scorer) predictNextItems(flags candidateFilter, count int) {
	query := model.Query{
		At: s.modelAt, Count: count, NoBackfill: true,
		// The model has learned the session's own order, and would repeat it in a loop once noRepeatHours have passed.
		Filter: func(item catalog.Item) bool {
			return s.filter.accepts(item, flags) && !s.fatigue.isInOpenSession.Get(s.catalog.Canonical(item))
		},
	}
	for _, prediction := range s.Model.Predict(query) {
		s.nextItems, s.nextProbabilities[prediction.Item] = append(s.nextItems, prediction.Item), float32(prediction.Probability)
	}
}

func (s *scorer) scoreItem(item catalog.Item) candidate {
	logOdds := s.predictions.Score(item)
	logOdds += s.computeNextItemGain(item, logOdds)
	score := logOdds
	if s.radio != nil && s.Radio.Tag == catalog.None {
		score = radioModelWeight*logOdds + radioWeight*log(s.radio.getScore(item))
	}
	if s.isLiked(item) {
		score += likeBonus
	}
	return candidate{item, logOdds, score - s.computePenalty(item) + jitterRange*s.rotation.getJitter(item)}
}

// computeNextItemGain returns how much the chance of being the very next play raises logOdds.
func (s *scorer) computeNextItemGain(item catalog.Item, logOdds float32) float32 {
	probability := fastmath.Min(s.nextProbabilities[item], 0.99)
	if probability == 0 {
		return 0
	}
	// The item is missed only if it is neither next nor later: 1/(1+odds') = (1−p)/(1+odds).
	return log((1 + probability*fastmath.Exp(-logOdds)) / (1 - probability))
}

// computePenalty returns the part of the score that is independent of the model.
func (s *scorer) computePenalty(item catalog.Item) float32 {
	penalty := s.fatigue.getItemPenalty(item) + s.computeArtistPenalty(item)
	if s.rotation.isResting(item) && !s.isItemLiked(item) {
		penalty += s.getRestingPenalty(item)
	}
	if s.isMostlySkipped(item) {
		penalty += mostlySkippedPenalty
	}
	if s.catalog.Rating(item) == 1 {
		penalty += oneStarPenalty
	}
	return penalty
}

func (s *scorer) getRestingPenalty(item catalog.Item) float32 {
	if s.radio == nil && (s.Kind == mix.Forgotten && s.Seed == 0 || !s.isSeen(item) && s.catalog.InLibrary(item)) {
		return mildRestingPenalty
	}
	return restingPenalty
}

// computeArtistPenalty returns the part of the penalty that item shares with others of its artist and tags.
func (s *scorer) computeArtistPenalty(item catalog.Item) float32 {
	penalty := s.fatigue.getArtistPenalty(s.catalog.Artist(item))
	if _, isMuted := s.Rules.findConcept(item, muted); isMuted {
		penalty += mutedPenalty
	}
	return penalty
}

func log(x float32) float32 { return float32(math.Log(float64(x))) }
