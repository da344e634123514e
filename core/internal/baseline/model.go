// Package baseline implements the four parameter-free models that the ranker is
// compared with. They ignore skips, and only rank: every probability is 0.
package baseline

import (
	"iter"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/internal/dense"
)

// checkpointInterval is the number of events that Fit observes between checkpoints.
const checkpointInterval = 4096

// A Model is a baseline. It implements [model.Model].
type Model struct {
	strategy     strategy
	listenCounts listenCounts
	latestItem   catalog.Item // of the latest listen, or catalog.None
	tentative    []listen
}

var _ model.Model = (*Model)(nil)

// A strategy is the part of a [Model] that differs between baselines.
type strategy interface {
	addListen(listen)
	// removeListen reverts the latest addListen that has not been reverted.
	removeListen(listen)
	// rankItems yields distinct items, best first.
	rankItems(latestItem catalog.Item, counts listenCounts) iter.Seq[catalog.Item]
	explainRanking(latestItem catalog.Item) model.Contribution
}

// A listen is an event that is not a skip.
type listen struct {
	previousItem catalog.Item // catalog.None for the first listen
	item         catalog.Item
	itemCount    int32 // the listens of item, including this one
}

// listenCounts is the number of listens by item.
type listenCounts []int32

func (c listenCounts) getCount(item catalog.Item) int32 {
	if int(item) < len(c) {
		return c[item]
	}
	return 0
}

// noWeights is the weights of every baseline.
type noWeights struct{}

func (noWeights) MarshalBinary() ([]byte, error) { return nil, nil }

func newModel(s strategy) *Model { return &Model{strategy: s, latestItem: catalog.None} }

// Fit implements [model.Model]. It only observes events.
func (m *Model) Fit(events []catalog.Event, checkpoint func() error) (model.Weights, error) {
	for batch := range slices.Chunk(events, checkpointInterval) {
		if err := checkpoint(); err != nil {
			return nil, err
		}
		m.Observe(batch...)
	}
	return noWeights{}, nil
}

// SetWeights implements [model.Model].
func (m *Model) SetWeights(weights model.Weights) error {
	if _, ok := weights.(noWeights); !ok {
		return model.ErrWeightsType
	}
	return nil
}

// Observe implements [model.Model], in amortized constant time per event.
func (m *Model) Observe(events ...catalog.Event) {
	m.Rollback()
	for i := range events {
		if !events[i].Skip {
			m.addListen(events[i].Item)
		}
	}
}

// ObserveTentative implements [model.Model].
func (m *Model) ObserveTentative(event catalog.Event) {
	if !event.Skip {
		m.tentative = append(m.tentative, m.addListen(event.Item))
	}
}

func (m *Model) addListen(item catalog.Item) listen {
	m.listenCounts = dense.Grow(m.listenCounts, int(item)+1)
	m.listenCounts[item]++
	added := listen{previousItem: m.latestItem, item: item, itemCount: m.listenCounts[item]}
	m.strategy.addListen(added)
	m.latestItem = item
	return added
}

// Rollback implements [model.Model].
func (m *Model) Rollback() {
	for _, removed := range slices.Backward(m.tentative) {
		m.strategy.removeListen(removed)
		m.listenCounts[removed.item]--
		m.latestItem = removed.previousItem
	}
	m.tentative = m.tentative[:0]
}

// Predict implements [model.Model].
func (m *Model) Predict(query model.Query) (predictions []model.Prediction) {
	if query.Count <= 0 {
		return nil
	}
	for item := range m.strategy.rankItems(m.latestItem, m.listenCounts) {
		if query.UnseenOnly && m.listenCounts.getCount(item) > 0 || query.Filter != nil && !query.Filter(item) {
			continue
		}
		if predictions = append(predictions, model.Prediction{Item: item}); len(predictions) == query.Count {
			break
		}
	}
	return predictions
}

// Explain implements [model.Model]. A baseline has the same cause for every item.
func (m *Model) Explain(catalog.Item) []model.Contribution {
	return []model.Contribution{m.strategy.explainRanking(m.latestItem)}
}
