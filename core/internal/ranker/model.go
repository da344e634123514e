package ranker

import (
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/userstate"
	"github.com/ebb/ebb/internal/topk"
)

// A Model is the default [model.Model]. The cost of a prediction is independent
// of the history's length. It is not safe for concurrent use.
type Model struct {
	state   *userstate.State
	catalog *catalog.Catalog
	weights *Weights

	retriever *retriever
	extractor *extractor
	scorer    *scorer
	explainer *explainer
	results   []topk.Key // candidate indexes, scored by odds; reused between predictions
}

var _ model.Model = (*Model)(nil)

// New returns a model that reads and updates state, with the prior weights of state's table.
// Reuse it between predictions: it retains buffers whose size is proportional to the catalog's.
func New(state *userstate.State) *Model {
	c, r, s := state.Catalog(), newRetriever(state), new(scorer)
	return &Model{
		state: state, catalog: c, weights: GetPrior(c.Table),
		retriever: r, extractor: newExtractor(r), scorer: s, explainer: &explainer{state: state, catalog: c, scorer: s},
	}
}

// Fit implements [model.Model]. It starts from [GetPrior], whatever the current weights.
func (m *Model) Fit(events []catalog.Event, checkpoint func() error) (model.Weights, error) {
	weights, err := newTrainer(m.retriever, 0).fitUser(GetPrior(m.catalog.Table), events, checkpoint)
	if err != nil {
		return nil, err
	}
	m.weights = weights
	return weights, nil
}

// SetWeights implements [model.Model]. weights must be a *[Weights].
func (m *Model) SetWeights(weights model.Weights) error {
	rankerWeights, ok := weights.(*Weights)
	if !ok {
		return model.ErrWeightsType
	}
	m.weights = rankerWeights
	return nil
}

// Observe implements [model.Model].
func (m *Model) Observe(events ...catalog.Event) { m.state.Observe(events...) }

// ObserveTentative implements [model.Model].
func (m *Model) ObserveTentative(event catalog.Event) { m.state.ObserveTentative(event) }

// Rollback implements [model.Model].
func (m *Model) Rollback() { m.state.Rollback() }

// Explain implements [model.Model].
func (m *Model) Explain(item catalog.Item) []model.Contribution {
	if m.state.IsEmpty() && m.catalog.Popularity(item) > 0 {
		return []model.Contribution{{Cause: model.Popular, Source: catalog.None, Share: 1}}
	}
	candidates := &m.retriever.candidates
	candidates.growIndexes(m.catalog)
	m.scorer.setContext(m.weights.network, &m.retriever.context.features)
	return m.explainer.attributeScore(m.weights, item, m.extractor.extractFeatures(candidates.getOrAdd(item)))
}
