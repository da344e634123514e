package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ebb/ebb/core/build"
	"github.com/ebb/ebb/core/ifmm"
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/replay"
	"github.com/ebb/ebb/core/table"
)

// PaperLengths are the list lengths of the paper's Table 1.
var PaperLengths = []int{10, 30, 50, 70, 90, 100}

// A Fitting is a procedure that estimates a user's parameters.
type Fitting string

// The fittings.
const (
	Printed    Fitting = "printed"    // per user, by Eq. 6 as printed
	Normalized Fitting = "normalized" // per user, by the normalized objective, as Ebb does
	Shared     Fitting = "shared"     // for all users together, by the normalized objective
)

// A Paper is the result of [Experiment.RunPaper].
type Paper struct {
	GapHours  float64    `json:"gapHours"`
	Listeners int        `json:"listeners"`
	Rows      []PaperRow `json:"rows"`
}

// A PaperRow is the result of one variant under one fitting.
type PaperRow struct {
	Variant  string     `json:"variant"`
	Fitting  Fitting    `json:"fitting"`
	HitRates []Estimate `json:"hitRates"` // at each of PaperLengths
	// Gain is HR@10 minus the HR@10 of the shared parameters.
	Gain       Estimate       `json:"gainOverShared"`
	Parameters []Distribution `json:"parameters"`
}

// RunPaper runs the paper's protocol. The first 80% of every user's sessions build the table,
// with no privacy threshold or size limit, and fit that user's parameters. The last track of
// each later session is predicted from the session's other tracks.
func (e *Experiment) RunPaper(ctx context.Context, sessionGap time.Duration) (*Paper, error) {
	protocol := paperProtocol{sessionGapMs: sessionGap.Milliseconds()}
	trainingTable, _, err := build.CountTable(ctx, e.Dataset, build.Options{
		Kind: table.Paper, MinListeners: 1, SessionGapMs: protocol.sessionGapMs,
		FilterHistory: func(_ int, history []build.Play) []build.Play {
			return slices.Concat(protocol.splitHistory(history).training...)
		},
	})
	if err != nil {
		return nil, err
	}
	client := build.NewClientCatalog(trainingTable, e.Dataset)
	for _, user := range e.selectUsers(e.Dataset, 1) {
		history, err := e.Dataset.ReadHistory(user)
		if err != nil {
			return nil, err
		}
		if split := protocol.splitHistory(client.AddStorePlays(history)); len(split.training) > 0 && slices.ContainsFunc(split.test, isTestable) {
			protocol.users = append(protocol.users, split)
		}
	}
	if len(protocol.users) == 0 {
		return nil, fmt.Errorf("%w: the paper's protocol needs listeners who come back for a session of two listens or more", ErrNothingToScore)
	}
	// With its lazy index built, the catalog is only read, so goroutines can share it.
	client.ItemsByPopularity()
	protocol.catalog = client.Catalog

	if err := protocol.fitSharedParams(ctx); err != nil {
		return nil, err
	}
	resultsByUser, err := mapParallel(ctx, len(protocol.users), func(i int) (paperResults, error) {
		defer e.reportUserScored()
		return protocol.scoreUser(protocol.users[i])
	})
	if err != nil {
		return nil, err
	}
	return &Paper{sessionGap.Hours(), len(protocol.users), buildPaperRows(resultsByUser)}, nil
}

// RunSweep calls [Experiment.RunPaper] for several session gaps, as the paper's Figure 3 does.
// It omits a gap that gives [ErrNothingToScore], and returns that error if every gap does.
func (e *Experiment) RunSweep(ctx context.Context) (sweep []*Paper, err error) {
	for _, minutes := range []time.Duration{30, 60, 3 * 60, 6 * 60, 12 * 60, 18 * 60, 24 * 60} {
		var result *Paper
		if result, err = e.RunPaper(ctx, minutes*time.Minute); err == nil {
			sweep = append(sweep, result)
		} else if !errors.Is(err, ErrNothingToScore) {
			return nil, err
		}
	}
	if sweep == nil {
		return nil, err
	}
	return sweep, nil
}

// A paperProtocol is the state of one call of [Experiment.RunPaper].
type paperProtocol struct {
	sessionGapMs int64
	catalog      *catalog.Catalog
	users        []sessionSplit
	sharedParams []ifmm.Params // by variant
}

// A sessionSplit is one user's sessions, without skips.
type sessionSplit struct{ training, test [][]catalog.Event }

func (p *paperProtocol) splitHistory(history []catalog.Event) sessionSplit {
	listens := slices.DeleteFunc(slices.Clone(history), func(event catalog.Event) bool { return event.Skip })
	sessions := slices.Collect(build.SplitSessions(listens, p.sessionGapMs))
	trainingCount := countTraining(len(sessions))
	return sessionSplit{sessions[:trainingCount], sessions[trainingCount:]}
}

func isTestable(session []catalog.Event) bool { return len(session) > 1 }

// observeTraining returns a model that has observed the training sessions of user.
// Observation does not depend on the variant, which SetWeights replaces.
func (p *paperProtocol) observeTraining(user sessionSplit) *ifmm.Model {
	userModel := ifmm.NewModel(p.catalog, ifmm.NOHY)
	userModel.SessionGapMs = p.sessionGapMs
	for _, session := range user.training {
		userModel.Observe(session...)
	}
	return userModel
}

func (p *paperProtocol) fitSharedParams(ctx context.Context) error {
	const totalExamples = 20_000 // enough for three parameters
	maxPerUser := 1 + totalExamples/len(p.users)
	examplesByUser, err := mapParallel(ctx, len(p.users), func(i int) ([][]ifmm.Lag, error) {
		examples := p.observeTraining(p.users[i]).BuildExamples()
		return slices.Clone(examples[max(0, len(examples)-maxPerUser):]), nil
	})
	if err != nil {
		return err
	}
	examples := slices.Concat(examplesByUser...)
	p.sharedParams, err = mapParallel(ctx, len(ifmm.Variants), func(i int) (ifmm.Params, error) {
		return ifmm.Fit(ifmm.DefaultParams(ifmm.Variants[i]), examples, ifmm.Normalized, ifmm.DefaultRegularization), nil
	})
	return err
}

// A paperConfig identifies a [PaperRow].
type paperConfig struct {
	variant ifmm.Variant
	fitting Fitting
}

// A paperResult is the result of one configuration for one user.
type paperResult struct {
	params ifmm.Params
	ranks  []rank
}

type paperResults map[paperConfig]*paperResult

func (p *paperProtocol) scoreUser(user sessionSplit) (paperResults, error) {
	userModel := p.observeTraining(user)
	examples, results := userModel.BuildExamples(), paperResults{}
	for _, variant := range ifmm.Variants {
		initial := ifmm.DefaultParams(variant)
		results[paperConfig{variant, Printed}] = &paperResult{params: ifmm.Fit(initial, examples, ifmm.Printed, 0)}
		results[paperConfig{variant, Normalized}] = &paperResult{params: ifmm.Fit(initial, examples, ifmm.Normalized, ifmm.DefaultRegularization)}
		results[paperConfig{variant, Shared}] = &paperResult{params: p.sharedParams[variant]}
	}
	query := model.Query{Count: slices.Max(PaperLengths)}
	for _, session := range user.test {
		target := session[len(session)-1]
		userModel.Observe(session[:len(session)-1]...)
		if isTestable(session) {
			for _, result := range results {
				if err := userModel.SetWeights(result.params); err != nil {
					return nil, err
				}
				result.ranks = append(result.ranks, replay.FindRank(userModel.Predict(query), target.Item))
			}
		}
		userModel.Observe(target)
	}
	return results, nil
}

func buildPaperRows(resultsByUser []paperResults) (rows []PaperRow) {
	collectResults := func(config paperConfig) (paramsByUser []ifmm.Params, ranksByUser [][]rank) {
		for _, results := range resultsByUser {
			paramsByUser, ranksByUser = append(paramsByUser, results[config].params), append(ranksByUser, results[config].ranks)
		}
		return paramsByUser, ranksByUser
	}
	for _, fitting := range []Fitting{Printed, Normalized, Shared} {
		for _, variant := range ifmm.Variants {
			params, ranks := collectResults(paperConfig{variant, fitting})
			_, sharedRanks := collectResults(paperConfig{variant, Shared})
			row := PaperRow{
				Variant:    variant.String(),
				Fitting:    fitting,
				Gain:       newHitRate(10).estimateGain(ranks, sharedRanks),
				Parameters: computeDistributions(params),
			}
			for _, length := range PaperLengths {
				row.HitRates = append(row.HitRates, newHitRate(length).estimateMean(ranks))
			}
			rows = append(rows, row)
		}
	}
	return rows
}
