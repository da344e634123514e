package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebb/ebb/core/ifmm"
	"github.com/ebb/ebb/core/internal/baseline"
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/ranker"
	"github.com/ebb/ebb/core/internal/userstate"
	"github.com/ebb/ebb/core/table"
)

// A Method is a named model to evaluate.
type Method struct {
	Name string

	newModel        func(*catalog.Catalog) model.Model
	tableKind       table.Kind
	isProbabilistic bool
	skipsFit        bool // the model only observes the training events, and retains its default weights
}

// The names of the default model, with and without a per-user fit.
const (
	fittedName   = "default"
	unfittedName = "unfitted"
)

// Methods returns the default model, the paper's six variants and the baselines.
func Methods() []Method {
	newRanker := func(c *catalog.Catalog) model.Model { return ranker.New(userstate.New(c)) }
	methods := []Method{
		{Name: fittedName, newModel: newRanker, tableKind: table.Default, isProbabilistic: true},
		{Name: unfittedName, newModel: newRanker, tableKind: table.Default, isProbabilistic: true, skipsFit: true},
	}
	for _, variant := range ifmm.Variants {
		newModel := func(c *catalog.Catalog) model.Model { return ifmm.NewModel(c, variant) }
		methods = append(methods, Method{Name: variant.String(), newModel: newModel, tableKind: table.Paper, isProbabilistic: true})
	}
	return append(methods,
		newBaselineMethod("popular", baseline.NewPopular),
		newBaselineMethod("most-played", baseline.NewMostPlayed),
		newBaselineMethod("own-markov", baseline.NewOwnMarkov),
		newBaselineMethod("crowd-rules", baseline.NewCrowdRules))
}

func newBaselineMethod(name string, newBaseline func(*catalog.Catalog) *baseline.Model) Method {
	return Method{Name: name, newModel: func(c *catalog.Catalog) model.Model { return newBaseline(c) }, tableKind: table.Default}
}

// ParseMethods returns the methods with these case-insensitive names, in the order of [Methods].
func ParseMethods(names []string) ([]Method, error) {
	var validNames []string
	var selected []Method
	for _, method := range Methods() {
		validNames = append(validNames, method.Name)
		if containsFold(names, method.Name) {
			selected = append(selected, method)
		}
	}
	for _, name := range names {
		if !containsFold(validNames, name) {
			return nil, fmt.Errorf("there is no method %q: choose from %s", name, strings.Join(validNames, ", "))
		}
	}
	return selected, nil
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
}

// trainModel returns a model that has observed events.
func (m *Method) trainModel(c *catalog.Catalog, events []catalog.Event, checkpoint func() error) (model.Model, error) {
	trained := m.newModel(c)
	if m.skipsFit {
		// One call for each event, as on a device that records plays as they happen.
		for _, event := range events {
			trained.Observe(event)
		}
		return trained, nil
	}
	_, err := trained.Fit(events, checkpoint)
	return trained, err
}
