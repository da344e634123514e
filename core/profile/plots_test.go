package profile_test

import (
	"bytes"
	"flag"
	"os"
	"testing"

	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/internal/plot"
)

var updatePlots = flag.Bool("update", false, "rewrite the plots in docs/images")

// The plots in docs/profile.md are golden files, so they always show the current behavior.
func TestDocumentedPlotsAreCurrent(t *testing.T) {
	for _, test := range []struct {
		name, title string
		scenario    *scenario
	}{
		{"update", "One listen a day; six skips more from day 40; four listens from day 70", newUpdateScenario()},
		{"forgetting", "Four listens a day, and none from day 40", newForgettingScenario()},
		{"burst", "Twelve listens on days 5 and 6", newBurstScenario()},
		{"periodic", "Two listens a day, on days 0-19 and 100-119", newPeriodicScenario()},
	} {
		t.Run(test.name, func(t *testing.T) {
			actual, path := renderPlot(t, test.title, test.scenario), "../../docs/images/profile-"+test.name+".svg"
			if *updatePlots {
				if err := os.WriteFile(path, actual, 0o644); err != nil {
					t.Fatal(err)
				}
			}
			expected, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if !bytes.Equal(actual, expected) {
				t.Errorf("the plot differs from %s; if the change is intended, run go test ./core/profile -update", path)
			}
		})
	}
}

func renderPlot(t *testing.T, title string, s *scenario) []byte {
	t.Helper()
	weights, persistences := s.computeTimeSeries(profile.Defaults)
	persistenceSeries := newDailySeries("Persistence", persistences)
	persistenceSeries.IsReference = true
	svg, err := plot.Chart{
		Title: title, X: plot.Axis{Label: "Day"}, Y: plot.Axis{Max: 1},
		Series: []plot.Series{newDailySeries("Weight, Eq. 3", weights), newDailySeries("Weight, Eq. 2", s.computeUndecayedWeights()), persistenceSeries},
	}.RenderSVG()
	if err != nil {
		t.Fatal(err)
	}
	return svg
}

func newDailySeries(name string, values []float32) plot.Series {
	series := plot.Series{Name: name}
	for day, value := range values {
		series.X, series.Y = append(series.X, float64(day)), append(series.Y, float64(value))
	}
	return series
}
