package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebb/ebb/internal/plot"
)

func (p *Paper) buildSections() []section {
	return []section{p.buildHitRateSection(), p.buildParameterSection(Printed), p.buildParameterSection(Normalized)}
}

func (p *Paper) buildHitRateSection() section {
	result := section{
		Title: "The paper's protocol",
		Note: fmt.Sprintf("Sessions whose last track was predicted: %s. Listeners: %s.\n"+
			"The table holds the first 80%% of everyone's sessions, with no privacy threshold.\n"+
			"Parameters are fitted for each listener by the printed or the normalized objective, or shared.\n"+
			"Gain is in HR@10, over the shared parameters.", formatCount(p.Rows[0].Gain.Plays), formatCount(p.Listeners)),
		Header: []string{"Variant", "Fitting"},
	}
	for _, length := range PaperLengths {
		result.Header = append(result.Header, fmt.Sprint("HR@", length))
	}
	result.Header = append(result.Header, "Gain")
	for _, row := range p.Rows {
		cells := []string{row.Variant, string(row.Fitting), row.HitRates[0].String()}
		for _, hitRate := range row.HitRates[1:] {
			cells = append(cells, hitRate.formatMean())
		}
		gain := row.Gain.formatSigned()
		if row.Fitting == Shared {
			gain = "-"
		}
		result.Rows = append(result.Rows, append(cells, gain))
	}
	return result
}

func (p *Paper) buildParameterSection(fitting Fitting) section {
	result := section{
		Title:    fmt.Sprintf("Parameters by the %s objective", fitting),
		Note:     "The share of listeners in each fifth of a parameter's range, as in the paper's Table 2.",
		Header:   []string{"Variant", "Parameter", "Range", "Lowest fifth", "2nd", "3rd", "4th", "Highest", "Median"},
		isDetail: true,
	}
	if fitting == Normalized {
		result.Note += " A weak prior holds a parameter near its start where a listener's sessions say little about it."
	}
	chart := plot.Chart{
		Title: fmt.Sprintf("α among listeners, by the %s objective", fitting),
		X:     plot.Axis{Label: "α, in bins 0.2 wide", Max: 1, Ticks: unitTicks},
		Y:     plot.Axis{Label: "Share of listeners", Max: 1, Ticks: unitTicks},
	}
	for _, row := range p.Rows {
		for _, distribution := range row.Parameters {
			// C cancels in the normalized objective.
			if row.Fitting != fitting || fitting == Normalized && distribution.Parameter == "C" {
				continue
			}
			cells := []string{row.Variant, distribution.Parameter, fmt.Sprint("0 to ", distribution.Range)}
			for _, share := range distribution.Shares {
				cells = append(cells, formatDecimal(share))
			}
			result.Rows = append(result.Rows, append(cells, formatDecimal(distribution.Median)))
			if distribution.Parameter == "α" {
				chart.Series = append(chart.Series, plot.Series{Name: row.Variant, X: []float64{0.1, 0.3, 0.5, 0.7, 0.9}, Y: distribution.Shares[:]})
			}
		}
	}
	result.Charts = []NamedChart{{"alpha-" + string(fitting), chart}}
	return result
}

func buildSweepSection(sweep []*Paper, length int) section {
	result := section{
		Title:  fmt.Sprintf("HR@%d by session gap", length),
		Note:   "The paper's protocol with sessions cut at other gaps.\nEach gap tests different plays, and a longer one tests fewer.",
		Header: []string{"Variant", "Fitting"},
	}
	var gapHours []float64
	for _, paper := range sweep {
		gapHours, result.Header = append(gapHours, paper.GapHours), append(result.Header, fmt.Sprint(paper.GapHours, " h"))
	}
	chart := plot.Chart{Title: result.Title, X: plot.Axis{Label: "Gap in hours", Log: true, Ticks: gapHours}, Y: plot.Axis{Label: "Hit rate", Max: 0.1}}
	for i, row := range sweep[0].Rows {
		if row.Fitting == Shared {
			continue
		}
		cells := []string{row.Variant, string(row.Fitting)}
		series := plot.Series{Name: row.Variant + ", " + string(row.Fitting), X: gapHours}
		for _, paper := range sweep {
			hitRate := paper.Rows[i].HitRates[slices.Index(PaperLengths, length)]
			cells, series.Y = append(cells, hitRate.formatMean()), append(series.Y, hitRate.Mean)
		}
		result.Rows = append(result.Rows, cells)
		// The rational variants' lines would overlap these.
		if strings.HasPrefix(row.Variant, "NO") {
			chart.Series = append(chart.Series, series)
		}
	}
	result.Charts = []NamedChart{{fmt.Sprint("session-gap-", length), chart}}
	return result
}
