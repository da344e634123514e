package profile

import "slices"

// A Trend classifies the end of an interest's timeline.
type Trend string

// The trends. docs/profile.md defines each.
const (
	Emerging  Trend = "emerging"
	Stable    Trend = "stable"
	Fading    Trend = "fading"
	Returning Trend = "returning"
)

const (
	// The trend window is at least this many days and this many points, so that it is visible in a plot of many years.
	minTrendDays, minTrendPoints = 14, 5
	minTrendChange               = 0.08
)

// classifyTrend compares the last of weights, which are strideDays apart except for
// lastGapDays before that one, with the window that precedes it. It uses no other input,
// so that a trend always agrees with the plot of weights.
func classifyTrend(weights []float32, strideDays, lastGapDays int) Trend {
	windowLength := max(1+(minTrendDays-lastGapDays+strideDays-1)/strideDays, minTrendPoints)
	earlier := slices.Concat(make([]float32, windowLength), weights[:len(weights)-1]) // 0 before the first play
	current, window := weights[len(weights)-1], earlier[len(earlier)-windowLength:]
	sinceEntry := trimLeadingZeros(window)
	switch {
	case len(sinceEntry) > 0 && current <= sinceEntry[0]-minTrendChange && current < computeMean(sinceEntry):
		return Fading
	case current < window[0]+minTrendChange || current <= computeMean(window):
		return Stable
	case slices.Contains(window, 0) && slices.Contains(trimLeadingZeros(earlier), 0):
		return Returning
	}
	return Emerging
}

func trimLeadingZeros(weights []float32) []float32 {
	for len(weights) > 0 && weights[0] == 0 {
		weights = weights[1:]
	}
	return weights
}

func computeMean(weights []float32) float32 {
	var sum float32
	for _, weight := range weights {
		sum += weight
	}
	return sum / float32(len(weights))
}
