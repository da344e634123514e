package eval

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
)

// A Replay is the result of [Experiment.RunReplay].
type Replay struct {
	Listeners      int      `json:"listeners"`      // held out and scored
	CrowdListeners int      `json:"crowdListeners"` // in the table
	TableItems     int      `json:"tableItems"`
	Methods        []Scores `json:"methods"`
	// FitGain is the change in the default model's HR@10 that the per-user fit causes.
	FitGain *Estimate `json:"fitGain,omitempty"`
}

// Scores are the metrics of one method.
type Scores struct {
	Method       string  `json:"method"`
	All          Metrics `json:"all"`
	Repeats      Metrics `json:"repeats"`
	FirstListens Metrics `json:"firstListens"`
	// Discovery is HR@10 on first listens, for a query of unseen items only.
	Discovery Estimate `json:"discovery@10"`
	// Coverage is the share of the table's items that were ever in a top 10.
	Coverage float64 `json:"coverage"`
	// HitRates contains HR@1 to HR@20.
	HitRates    []float64 `json:"hitRates"`
	Calibration []Bin     `json:"calibration,omitempty"`

	ranksByUser [][]rank // of all listens
}

// addScores aggregates resultsByMethod into r.
func (r *Replay) addScores(methods []Method, resultsByMethod map[string][]*userResult) error {
	ranksByMethod := map[string][][]rank{}
	for _, method := range methods {
		results := resultsByMethod[method.Name]
		if r.Listeners = len(results); r.Listeners == 0 {
			return fmt.Errorf("%w: the listeners' plays are nearly all skips", ErrNothingToScore)
		}
		scores := computeScores(method, results, r.TableItems)
		r.Methods, ranksByMethod[method.Name] = append(r.Methods, scores), scores.ranksByUser
	}
	if fitted, unfitted := ranksByMethod[fittedName], ranksByMethod[unfittedName]; fitted != nil && unfitted != nil {
		r.FitGain = new(newHitRate(10).estimateGain(fitted, unfitted))
	}
	return nil
}

func computeScores(method Method, results []*userResult, tableItemCount int) Scores {
	var allRanks, repeatRanks, firstListenRanks, discoveryRanks [][]rank
	var totalCalibration calibration
	coveredItems := map[catalog.Item]bool{}
	for _, result := range results {
		allRanks = append(allRanks, slices.Concat(result.repeatRanks, result.firstListenRanks))
		repeatRanks = append(repeatRanks, result.repeatRanks)
		firstListenRanks = append(firstListenRanks, result.firstListenRanks)
		discoveryRanks = append(discoveryRanks, result.discoveryRanks)
		totalCalibration.mergeBins(&result.calibration)
		maps.Copy(coveredItems, result.coveredItems)
	}
	scores := Scores{
		Method:       method.Name,
		All:          computeMetrics(allRanks),
		Repeats:      computeMetrics(repeatRanks),
		FirstListens: computeMetrics(firstListenRanks),
		Discovery:    newHitRate(shortListLength).estimateMean(discoveryRanks),
		Coverage:     float64(len(coveredItems)) / float64(max(tableItemCount, 1)),
		ranksByUser:  allRanks,
	}
	for i := range listLength {
		scores.HitRates = append(scores.HitRates, newHitRate(i+1).estimateMean(allRanks).Mean)
	}
	if method.isProbabilistic {
		scores.Calibration = totalCalibration.computeBins()
	}
	return scores
}
