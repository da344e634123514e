package eval

import (
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
)

// A Bin is one point of a calibration curve.
type Bin struct {
	Predictions int     `json:"predictions"`
	Predicted   float64 `json:"claimed"`  // the mean predicted probability
	Observed    float64 `json:"observed"` // the share of the predictions that were correct
}

// Most predictions have a low probability, so the low bins are narrower.
var binUpperBounds = [...]float64{0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9}

// A calibration accumulates a calibration curve. Its bins contain sums instead of means.
type calibration [len(binUpperBounds) + 1]Bin

func (c *calibration) addPredictions(predictions []model.Prediction, target catalog.Item) {
	for _, prediction := range predictions {
		i, _ := slices.BinarySearch(binUpperBounds[:], prediction.Probability)
		c[i].Predictions++
		c[i].Predicted += prediction.Probability
		if prediction.Item == target {
			c[i].Observed++
		}
	}
}

func (c *calibration) mergeBins(other *calibration) {
	for i, bin := range other {
		c[i] = Bin{c[i].Predictions + bin.Predictions, c[i].Predicted + bin.Predicted, c[i].Observed + bin.Observed}
	}
}

// computeBins returns the means of the non-empty bins.
func (c *calibration) computeBins() (bins []Bin) {
	for _, bin := range c {
		if count := float64(bin.Predictions); count > 0 {
			bins = append(bins, Bin{bin.Predictions, bin.Predicted / count, bin.Observed / count})
		}
	}
	return bins
}
