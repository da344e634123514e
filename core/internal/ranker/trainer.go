package ranker

import (
	"math/rand/v2"

	"github.com/ebb/ebb/core/ifmm"
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/internal/userstate"
)

const (
	networkFitListens    = 3000 // the number of latest organic listens that the network is fitted on
	forgettingFitListens = 600  // and that the forgetting parameters are fitted on
)

var userSchedule = schedule{epochCount: 3, batchSize: 32, workerCount: 1, learningRate: 0.003}

// A trainer replays one user's events through the retriever and the extractor to build training examples.
type trainer struct {
	state     *userstate.State
	retriever *retriever
	extractor *extractor
	rng       *rand.Rand
	buffer    []featureValue // reused between examples
}

// newTrainer returns a trainer that observes into the state of r, which must have no plays.
func newTrainer(r *retriever, seed uint64) *trainer {
	return &trainer{state: r.state, retriever: r, extractor: newExtractor(r), rng: newRNG(seed)}
}

func newRNG(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0xebb)) }

// fitUser observes events, and returns prior fine-tuned on the latest of them.
func (t *trainer) fitUser(prior *Weights, events []catalog.Event, checkpoint func() error) (*Weights, error) {
	t.state.Reserve(events)
	start := findWindowStart(events, networkFitListens)
	if err := t.state.ObserveWithCheckpoint(events[:start], checkpoint); err != nil {
		return nil, err
	}
	forgetting, err := t.fitForgetting(prior.Forgetting, events[start:], checkpoint)
	if err != nil {
		return nil, err
	}

	weights := newWeights(forgetting, prior.network)
	examples := make([]trainingExample, 0, min(networkFitListens, len(events)))
	for _, event := range events[start:] {
		if err := checkpoint(); err != nil {
			return nil, err
		}
		if event.IsOrganicListen() {
			examples = append(examples, t.buildExample(weights, event))
		}
		t.state.Observe(event)
	}
	weights.network, err = trainNetwork(prior.network, examples, userSchedule, t.rng, checkpoint)
	if err != nil {
		return nil, err
	}
	return weights, nil
}

// findWindowStart returns the index at which the last listenCount organic listens start. The window has
// at most 10*listenCount events, which bounds a fit's memory for a history of mostly chosen plays.
func findWindowStart(events []catalog.Event, listenCount int) int {
	start, minStart := len(events), max(len(events)-10*listenCount, 0)
	for ; start > minStart && listenCount > 0; start-- {
		if events[start-1].IsOrganicListen() {
			listenCount--
		}
	}
	return start
}

// fitForgetting fits Eq. 6 to the latest listens in events, starting from initial. It leaves t.state unchanged.
func (t *trainer) fitForgetting(initial ifmm.Params, events []catalog.Event, checkpoint func() error) (ifmm.Params, error) {
	defer t.state.Rollback()
	t.state.ReserveTentative(len(events))
	start := findWindowStart(events, forgettingFitListens)
	var examples [][]ifmm.Lag
	for i, event := range events {
		if err := checkpoint(); err != nil {
			return ifmm.Params{}, err
		}
		if i >= start && event.IsOrganicListen() && !t.state.IsNewSession(event.At) {
			examples = append(examples, t.buildForgettingExample(event.Item))
		}
		t.state.ObserveTentative(event)
	}
	if len(examples) == 0 {
		return initial, nil
	}
	return ifmm.Fit(initial, examples, ifmm.Normalized, ifmm.DefaultRegularization), nil
}

// buildForgettingExample returns P(target | play) for each context play, from the global and the user's transitions combined.
func (t *trainer) buildForgettingExample(target catalog.Item) []ifmm.Lag {
	candidates := &t.retriever.candidates
	terms := make([]ifmm.Lag, getContextLength(t.state))
	for i := range terms {
		term, lag := &terms[i], i+1
		t.retriever.clearCandidates()
		t.retriever.accumulateLag(lag, computeRelevance(t.state, lag))
		term.Count, term.Total = float32(t.state.GetItemStats(t.state.GetRecentPlay(lag).Item).OrganicListenCount), float32(t.state.Len())
		for k := range candidates.items {
			c := &candidates.items[k]
			weight := c.features[globalNextSum] + c.features[globalCooccurrenceSum] + c.features[userCooccurrenceSum]
			term.Mass += weight
			term.Target += weight * fastmath.Indicator(c.item == target)
		}
	}
	return terms
}
