package eval

import (
	"slices"

	"github.com/ebb/ebb/core/ifmm"
)

const distributionBinCount = 5

// A Distribution is the histogram of one parameter over users: one row of the paper's Table 2.
type Distribution struct {
	Parameter string  `json:"parameter"`
	Median    float64 `json:"median"`
	// Range is the upper bound of the histogram. Its bins have equal widths, and start at 0.
	Range  float64                       `json:"range"`
	Shares [distributionBinCount]float64 `json:"shares"`
}

// computeDistributions returns a histogram for each parameter. paramsByUser must be non-empty and of one variant.
func computeDistributions(paramsByUser []ifmm.Params) []Distribution {
	computeHistogram := func(name string, upperBound float64, getValue func(ifmm.Params) float64) Distribution {
		distribution, values := Distribution{Parameter: name, Range: upperBound}, make([]float64, len(paramsByUser))
		for i, params := range paramsByUser {
			values[i] = getValue(params)
			distribution.Shares[min(int(values[i]/upperBound*distributionBinCount), distributionBinCount-1)]++
		}
		for i := range distribution.Shares {
			distribution.Shares[i] /= float64(len(values))
		}
		slices.Sort(values)
		distribution.Median = values[len(values)/2]
		return distribution
	}
	variant, maxPhi := paramsByUser[0].Variant, 1.0
	if variant.IsLogistic() {
		maxPhi = 10
	}
	distributions := []Distribution{
		computeHistogram("φ", maxPhi, func(params ifmm.Params) float64 { return params.Phi }),
		computeHistogram("α", 1, func(params ifmm.Params) float64 { return params.Alpha }),
	}
	if variant.IsExponential() {
		distributions = append(distributions, computeHistogram("β", 1, func(params ifmm.Params) float64 { return params.Beta }))
	}
	return append(distributions, computeHistogram("C", 1, func(params ifmm.Params) float64 { return params.C }))
}
