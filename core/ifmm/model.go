package ifmm

import (
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/track"
)

const (
	// maxLag bounds the cost of a session that lasts for weeks.
	maxLag = 1000
	// checkpointInterval is the number of events that Fit observes between checkpoints.
	checkpointInterval = 256
)

// A Model predicts one user's next listen from the Next rows of the catalog's
// table. It implements [model.Model], and is not safe for concurrent use.
type Model struct {
	// SessionGapMs is the paper's session timeout. Set it before the first Observe.
	SessionGapMs int64

	catalog *catalog.Catalog
	params  Params

	sessions     [][]catalog.Item // listens only
	tentative    []catalog.Item   // listens that extend the latest session until Rollback
	listenCounts map[catalog.Item]int
	totalListens int
	lastListenAt int64

	scores          []float64 // by table item; all 0 between calls
	totalPopularity float64   // over all table items
}

var _ model.Model = (*Model)(nil)

// NewModel returns a Model that has observed nothing and uses [DefaultParams] of variant.
func NewModel(c *catalog.Catalog, variant Variant) *Model {
	m := &Model{
		SessionGapMs: track.SessionGapMs,
		catalog:      c,
		params:       DefaultParams(variant),
		listenCounts: map[catalog.Item]int{},
		scores:       make([]float64, c.Table.Len()),
	}
	for _, userCount := range c.Table.Popularity {
		m.totalPopularity += float64(userCount)
	}
	return m
}

// Observe calls Rollback, and then appends events, which must be in time order.
// It ignores skips, as the paper does.
func (m *Model) Observe(events ...catalog.Event) {
	m.Rollback()
	for i := range events {
		event := &events[i]
		if event.Skip {
			continue
		}
		if m.totalListens == 0 || event.At-m.lastListenAt > m.SessionGapMs {
			m.sessions = append(m.sessions, nil)
		}
		session := &m.sessions[len(m.sessions)-1]
		*session = append(*session, event.Item)
		m.listenCounts[event.Item]++
		m.totalListens++
		m.lastListenAt = event.At
	}
}

// ObserveTentative appends event to the latest session until the next Rollback or
// Observe. It ignores skips, and does not change the listen counts.
func (m *Model) ObserveTentative(event catalog.Event) {
	if !event.Skip {
		m.tentative = append(m.tentative, event.Item)
	}
}

// Rollback removes every tentative event.
func (m *Model) Rollback() { m.tentative = m.tentative[:0] }

// SetWeights replaces the parameters, including the variant. weights must be a [Params].
func (m *Model) SetWeights(weights model.Weights) error {
	params, ok := weights.(Params)
	if !ok {
		return model.ErrWeightsType
	}
	m.params = params
	return nil
}

// Fit observes events, and then uses and returns the [Params] of the current
// variant that maximize the [Normalized] objective.
func (m *Model) Fit(events []catalog.Event, checkpoint func() error) (model.Weights, error) {
	for batch := range slices.Chunk(events, checkpointInterval) {
		if err := checkpoint(); err != nil {
			return nil, err
		}
		m.Observe(batch...)
	}
	m.params = Fit(DefaultParams(m.params.Variant), m.BuildExamples(), Normalized, DefaultRegularization)
	return m.params, nil
}

// BuildExamples returns the training examples of Eq. 5. The target of each is the
// last item of a session, and its context is the session's other items.
func (m *Model) BuildExamples() [][]Lag {
	var examples [][]Lag
	listenCounts, totalListens := make(map[catalog.Item]int, len(m.listenCounts)), 0
	for _, session := range m.sessions {
		context, target := session[:len(session)-1], session[len(session)-1]
		for _, item := range context {
			listenCounts[item]++
		}
		totalListens += len(context)
		if len(context) > 0 {
			examples = append(examples, m.buildExample(truncateContext(context), target, listenCounts, totalListens))
		}
		listenCounts[target]++
		totalListens++
	}
	return examples
}

func (m *Model) buildExample(context []catalog.Item, target catalog.Item, listenCounts map[catalog.Item]int, totalListens int) []Lag {
	rows := &m.catalog.Table.Next
	lags := make([]Lag, 0, len(context))
	for _, item := range slices.Backward(context) {
		lag := Lag{Count: float32(listenCounts[item]), Total: float32(totalListens), Target: rows.Weight(int(item), int(target))}
		_, weights := rows.At(int(item))
		for _, weight := range weights {
			lag.Mass += weight.Value()
		}
		lags = append(lags, lag)
	}
	return lags
}

// truncateContext returns the last maxLag items.
func truncateContext(items []catalog.Item) []catalog.Item { return items[max(0, len(items)-maxLag):] }
