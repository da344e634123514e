package ranker

import (
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/internal/topk"
)

// If a query's filters remove top candidates, others are scored until there
// are minScoredCount results, or twice the query's count if that is greater.
const minScoredCount = 40

// Predict implements [model.Model].
func (m *Model) Predict(query model.Query) []model.Prediction {
	query.Count = min(max(query.Count, 0), m.catalog.Len())
	m.retriever.generateCandidates(m.weights, query.At)
	if m.state.IsEmpty() {
		return m.predictColdStart(&query)
	}
	candidates := &m.retriever.candidates
	top, remaining := m.retriever.selectTopCandidates()
	m.scorer.setContext(m.weights.network, &m.retriever.context.features)

	totalOdds := float32(1) // starts with the outside option's
	m.results = m.results[:0]
	for _, key := range top {
		c := &candidates.items[key.Index()]
		odds := m.scoreCandidate(c)
		totalOdds += odds
		if m.isAllowed(&query, c.item) {
			m.results = append(m.results, topk.NewKey(odds, key.Index()))
		}
	}
	m.scoreExtraCandidates(&query, remaining)

	results := topk.SelectSorted(m.results, query.Count)
	predictions := slices.Grow(query.Buffer[:0], len(results))[:len(results)]
	for i, key := range results {
		predictions[i] = model.Prediction{Item: candidates.items[key.Index()].item, Probability: float64(key.Score() / totalOdds)}
	}
	return predictions
}

// scoreCandidate marks c as scored, and returns its odds against the outside option.
func (m *Model) scoreCandidate(c *candidate) float32 {
	c.isScored = true
	return m.scorer.computeOdds(m.extractor.extractFeatures(c))
}

func (m *Model) isAllowed(query *model.Query, item catalog.Item) bool {
	return (!query.UnseenOnly || m.state.GetItemStats(item).ListenCount == 0) && (query.Filter == nil || query.Filter(item))
}

// scoreExtraCandidates appends results from outside the top candidates: the best
// of remaining, query.ExtraCandidates, and then a backfill up to query.Count.
func (m *Model) scoreExtraCandidates(query *model.Query, remaining []topk.Key) {
	candidates := &m.retriever.candidates
	start, totalOdds := len(m.results), float32(0)
	addResult := func(item catalog.Item) {
		if !candidates.isScored(item) && m.isAllowed(query, item) {
			odds := m.scoreCandidate(candidates.getOrAdd(item))
			m.results = append(m.results, topk.NewKey(odds, candidates.getIndex(item)))
			totalOdds += odds
		}
	}
	if missingCount := max(minScoredCount, 2*query.Count) - start; missingCount > 0 {
		remaining = slices.DeleteFunc(remaining, func(key topk.Key) bool { return !m.isAllowed(query, candidates.items[key.Index()].item) })
		for _, key := range topk.Select(remaining, missingCount) {
			addResult(candidates.items[key.Index()].item)
		}
	}
	for _, item := range query.ExtraCandidates {
		addResult(item)
	}
	for item := range m.retriever.yieldPlayableItems {
		if query.NoBackfill || len(m.results) >= query.Count {
			break
		}
		addResult(item)
	}
	// These items are part of the outside option, so their odds sum to at most 1.
	totalOdds = max(totalOdds, 1)
	for i, key := range m.results[start:] {
		m.results[start+i] = topk.NewKey(key.Score()/totalOdds, key.Index())
	}
}

// predictColdStart ranks by popularity, for a user with no history.
func (m *Model) predictColdStart(query *model.Query) []model.Prediction {
	total := float32(m.catalog.Len()) // add-one smoothing, so that no probability is 0
	for _, listenerCount := range m.catalog.Table.Popularity {
		total += float32(listenerCount)
	}
	var predictions []model.Prediction
	for item := range m.retriever.yieldPlayableItems {
		if len(predictions) == query.Count {
			break
		}
		if m.isAllowed(query, item) {
			predictions = append(predictions, model.Prediction{Item: item, Probability: float64(float32(m.catalog.Popularity(item)+1) / total)})
		}
	}
	return predictions
}
