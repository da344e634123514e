package derived

import (
	"slices"

	"github.com/ebb/ebb/core/ifmm"
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/ranker"
	"github.com/ebb/ebb/core/internal/userstate"
	"github.com/ebb/ebb/core/table"
)

// DefaultModelName is the name of the ranker.
const DefaultModelName = "default"

// A ModelSpec is a kind of [model.Model].
type ModelSpec struct {
	Name string
	// NewModel returns a model that forwards every event that it observes to state.
	NewModel func(c *catalog.Catalog, state *userstate.State) model.Model
	// IsStateless is set if a model keeps all that it has observed in state, which can then be reverted or restored.
	IsStateless       bool
	GetDefaultWeights func(*table.Table) model.Weights
	GetForgetting     func(model.Weights) ifmm.Params
	// DecodeWeights is nil if a fit is too fast to be worth storing.
	DecodeWeights func(data []byte) (model.Weights, error)
}

// ParseModelSpec returns the ranker for "" and [DefaultModelName], and otherwise a variant such as "NO+HY".
func ParseModelSpec(name string) (ModelSpec, error) {
	if name == "" || name == DefaultModelName {
		return rankerSpec, nil
	}
	variant, err := ifmm.ParseVariant(name)
	if err != nil {
		return ModelSpec{}, err
	}
	return ModelSpec{
		Name: variant.String(),
		NewModel: func(c *catalog.Catalog, state *userstate.State) model.Model {
			return &forwardingModel{ifmm.NewModel(c, variant), state}
		},
		GetDefaultWeights: func(*table.Table) model.Weights { return ifmm.DefaultParams(variant) },
		GetForgetting:     func(weights model.Weights) ifmm.Params { return weights.(ifmm.Params) },
	}, nil
}

var rankerSpec = ModelSpec{
	Name:              DefaultModelName,
	NewModel:          func(_ *catalog.Catalog, state *userstate.State) model.Model { return ranker.New(state) },
	IsStateless:       true,
	GetDefaultWeights: func(t *table.Table) model.Weights { return ranker.GetPrior(t) },
	GetForgetting:     func(weights model.Weights) ifmm.Params { return weights.(*ranker.Weights).Forgetting },
	DecodeWeights: func(data []byte) (model.Weights, error) {
		weights := new(ranker.Weights)
		return weights, weights.UnmarshalBinary(data)
	},
}

// A forwardingModel maintains a user state beside a model that has none, because lists and search need one.
type forwardingModel struct {
	model.Model
	state *userstate.State
}

func (m *forwardingModel) Fit(events []catalog.Event, checkpoint func() error) (model.Weights, error) {
	const batchSize = 4096
	for batch := range slices.Chunk(events, batchSize) {
		if err := checkpoint(); err != nil {
			return nil, err
		}
		m.state.Observe(batch...)
	}
	return m.Model.Fit(events, checkpoint)
}

func (m *forwardingModel) Observe(events ...catalog.Event) {
	m.Model.Observe(events...)
	m.state.Observe(events...)
}

func (m *forwardingModel) ObserveTentative(event catalog.Event) {
	m.Model.ObserveTentative(event)
	m.state.ObserveTentative(event)
}

func (m *forwardingModel) Rollback() {
	m.Model.Rollback()
	m.state.Rollback()
}
