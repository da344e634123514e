package ifmm

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/internal/topk"
)

// Predict returns at most query.Count items, best first. The probability of each is
// its share of the sum of all scores. If Eq. 4 scores too few items, as for a
// cold-start user, popular items follow.
//
// The context is the latest session, whatever query.At is, because an empty
// session would predict nothing.
func (m *Model) Predict(query model.Query) []model.Prediction {
	if query.Count <= 0 {
		return nil
	}
	isAllowed := func(item catalog.Item) bool {
		return (!query.UnseenOnly || m.listenCounts[item] == 0) && (query.Filter == nil || query.Filter(item))
	}
	scoredItems, totalScore := m.accumulateScores()
	collector := topk.NewCollector(query.Count, comparePredictions)
	for _, item := range scoredItems {
		prediction := model.Prediction{Item: item, Probability: m.scores[item] / totalScore}
		m.scores[item] = 0
		// The filter can be expensive, so the cutoff is tested first.
		if cutoff, ok := collector.Cutoff(); (!ok || comparePredictions(prediction, cutoff) < 0) && isAllowed(item) {
			collector.Add(prediction)
		}
	}
	predictions := collector.Sort()
	if len(predictions) < query.Count {
		predictions = m.appendPopular(predictions, query.Count, isAllowed, len(scoredItems) == 0)
	}
	return predictions
}

func comparePredictions(a, b model.Prediction) int {
	return cmp.Or(cmp.Compare(b.Probability, a.Probability), cmp.Compare(a.Item, b.Item))
}

// accumulateScores evaluates Eq. 4 into m.scores. It returns the items that have a score, and the sum of their scores.
func (m *Model) accumulateScores() (scoredItems []catalog.Item, totalScore float64) {
	context := m.buildContext()
	for j := 1; j <= len(context); j++ {
		source := context[len(context)-j]
		lambda := m.computeWeight(source, j)
		if lambda < minScore {
			break
		}
		successors, transitions := m.catalog.Table.Next.At(int(source))
		for i, item := range successors {
			if m.scores[item] == 0 {
				scoredItems = append(scoredItems, item)
			}
			term := lambda * float64(transitions[i].Value())
			m.scores[item] += term
			totalScore += term
		}
	}
	return scoredItems, totalScore
}

// Explain attributes the score of item to the context item with the largest term
// in Eq. 4. It returns nil if item is only popular.
func (m *Model) Explain(item catalog.Item) []model.Contribution {
	context := m.buildContext()
	bestSource, maxTerm := catalog.Item(catalog.None), 0.0
	for i, source := range context {
		term := m.computeWeight(source, len(context)-i) * float64(m.catalog.Table.Next.Weight(int(source), int(item)))
		if term > maxTerm {
			bestSource, maxTerm = source, term
		}
	}
	if bestSource == catalog.None {
		return nil
	}
	return []model.Contribution{{Cause: model.CrowdSequence, Source: bestSource, Share: 1}}
}

// computeWeight returns λ for item at lag j.
func (m *Model) computeWeight(item catalog.Item, j int) float64 {
	return m.params.Weight(float64(m.listenCounts[item]), float64(m.totalListens), j)
}

// buildContext returns the latest session followed by the tentative listens, truncated to maxLag items.
func (m *Model) buildContext() []catalog.Item {
	var session []catalog.Item
	if len(m.sessions) > 0 {
		session = truncateContext(m.sessions[len(m.sessions)-1])
	}
	return truncateContext(append(slices.Clip(session), m.tentative...))
}

// appendPopular extends predictions to count items. The appended items have
// probability 0 unless withProbability is true.
func (m *Model) appendPopular(predictions []model.Prediction, count int, isAllowed func(catalog.Item) bool, withProbability bool) []model.Prediction {
	isPredicted := make(map[catalog.Item]bool, len(predictions))
	for _, prediction := range predictions {
		isPredicted[prediction.Item] = true
	}
	items, getShare := m.rankByPopularity()
	for _, item := range items {
		if len(predictions) == count {
			break
		}
		if isPredicted[item] || !isAllowed(item) {
			continue
		}
		prediction := model.Prediction{Item: item}
		if withProbability {
			prediction.Probability = getShare(item)
		}
		predictions = append(predictions, prediction)
	}
	return predictions
}

// rankByPopularity ranks the table's items by popularity or, if the table is empty, the user's items by listen count.
func (m *Model) rankByPopularity() (items []catalog.Item, getShare func(catalog.Item) float64) {
	if m.catalog.Table.Len() > 0 {
		return m.catalog.ItemsByPopularity(), func(item catalog.Item) float64 {
			return float64(m.catalog.Popularity(item)) / max(m.totalPopularity, 1)
		}
	}
	items = slices.SortedFunc(maps.Keys(m.listenCounts), func(a, b catalog.Item) int {
		return cmp.Or(cmp.Compare(m.listenCounts[b], m.listenCounts[a]), cmp.Compare(a, b))
	})
	return items, func(item catalog.Item) float64 { return float64(m.listenCounts[item]) / float64(m.totalListens) }
}
