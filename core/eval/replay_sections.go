package eval

import (
	"fmt"

	"github.com/ebb/ebb/core/ifmm"
	"github.com/ebb/ebb/internal/plot"
)

func (r *Replay) buildSections() []section {
	sections := []section{r.buildOverallSection(), r.buildNoveltySection()}
	if first := r.Methods[0]; first.Calibration != nil {
		sections = append(sections, first.buildCalibrationSection())
	}
	return sections
}

func (r *Replay) buildOverallSection() section {
	result := section{
		Title: "The next play",
		Note: fmt.Sprintf("Listens replayed: %s. Listeners held out: %s. The table has %s items from %s other listeners.\n"+
			"HR@k is how often the play was in the top k; MRR and NDCG also reward a higher place.\n"+
			"Coverage is the share of the table that made a top ten. ± is the 95%% interval over listeners.",
			formatCount(r.Methods[0].All.HR1.Plays), formatCount(r.Listeners), formatCount(r.TableItems), formatCount(r.CrowdListeners)),
		Header: []string{"Method", "HR@1", "HR@10", "MRR@20", "NDCG@10", "Coverage"},
	}
	if r.FitGain != nil {
		result.Note += fmt.Sprintf("\nFitting for each listener (%s against %s) changes HR@10 by %s.", fittedName, unfittedName, r.FitGain.formatSigned())
	}
	chart := plot.Chart{
		Title: "Hit rate by length of list",
		X:     plot.Axis{Label: "Length of list", Ticks: []float64{1, 5, 10, 15, 20}},
		Y:     plot.Axis{Label: "Hit rate", Max: 0.1},
	}
	var lengths []float64
	for length := range listLength {
		lengths = append(lengths, float64(length+1))
	}
	for _, scores := range r.Methods {
		result.Rows = append(result.Rows, []string{
			scores.Method, scores.All.HR1.String(), scores.All.HR10.String(), scores.All.MRR20.String(), scores.All.NDCG10.String(), formatDecimal(scores.Coverage),
		})
		// In a full chart, the lines of nearly identical methods would overlap.
		variant, err := ifmm.ParseVariant(scores.Method)
		isRedundant := scores.Method == unfittedName || err == nil && variant != ifmm.NOHY
		if !isRedundant || len(r.Methods) <= len(ifmm.Variants) {
			chart.Series = append(chart.Series, plot.Series{Name: scores.Method, X: lengths, Y: scores.HitRates})
		}
	}
	result.Charts = []NamedChart{{"hit-rate", chart}}
	return result
}

func (r *Replay) buildNoveltySection() section {
	result := section{
		Title: "Repeats and first listens",
		Note: fmt.Sprintf("Repeats: %s. First listens: %s.\nDiscovery@10 is HR@10 on first listens when only unheard tracks are asked for.",
			formatCount(r.Methods[0].Repeats.HR1.Plays), formatCount(r.Methods[0].FirstListens.HR1.Plays)),
		Header: []string{"Method", "Repeat HR@10", "Repeat MRR@20", "First HR@10", "First MRR@20", "Discovery@10"},
	}
	for _, scores := range r.Methods {
		result.Rows = append(result.Rows, []string{
			scores.Method, scores.Repeats.HR10.String(), scores.Repeats.MRR20.String(),
			scores.FirstListens.HR10.String(), scores.FirstListens.MRR20.String(), scores.Discovery.String(),
		})
	}
	return result
}

func (s Scores) buildCalibrationSection() section {
	result := section{
		Title: "Calibration",
		Note: fmt.Sprintf("Every entry in the top %d of %s, grouped by the probability that it claimed. "+
			"If probabilities mean what they say, they came true that often.", listLength, s.Method),
		Header:   []string{"Claimed", "Came true", "Predictions"},
		isDetail: true,
	}
	series := plot.Series{Name: s.Method}
	for _, bin := range s.Calibration {
		result.Rows = append(result.Rows, []string{fmt.Sprintf("%.4f", bin.Predicted), fmt.Sprintf("%.4f", bin.Observed), formatCount(bin.Predictions)})
		series.X, series.Y = append(series.X, bin.Predicted), append(series.Y, bin.Observed)
	}
	result.Charts = []NamedChart{{"calibration", plot.Chart{
		Title:  "Calibration of probability",
		X:      plot.Axis{Label: "Claimed probability", Ticks: unitTicks},
		Y:      plot.Axis{Label: "Share that came true", Ticks: unitTicks},
		Series: []plot.Series{series, {Name: "perfect", X: []float64{0, 1}, Y: []float64{0, 1}, IsReference: true}},
	}}}
	return result
}
