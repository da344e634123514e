package main

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/profile"
)

// printComparison prints one row of metrics per method, or nothing if no user has a concept of kind.
func printComparison(out io.Writer, c *catalog.Catalog, users []*userHistory, kind profile.Kind, forecastK, shiftK int) {
	undecayed := profile.Defaults
	undecayed.Lambda = 0
	methods := []method{
		forecastMethod, newProfileMethod("Profile (Eq. 3)", profile.Defaults), newProfileMethod("Profile (Eq. 2)", undecayed),
		newDecayMethod(math.Inf(1)), newDecayMethod(7), newDecayMethod(30),
	}
	for i, evaluated := range methods {
		var results metrics
		for _, user := range users {
			results.addForecasts(user, computeDailyRankings(user, evaluated.newModel(c), kind, forecastK), kind, forecastK)
			results.addShifts(user, computeDailyRankings(user, evaluated.newModel(c), kind, shiftK), kind)
		}
		if len(results.coverages) == 0 {
			return
		}
		if i == 0 {
			fmt.Fprintf(out, "\n| Top %d %ss | Precision | Listen coverage | Adoption lag, days (n) | Removal lag, days (n) |\n", forecastK, kind)
			fmt.Fprintln(out, "| --- | --- | --- | --- | --- |")
		}
		fmt.Fprintf(out, "| %s | %.3f | %.3f | %s | %s |\n", evaluated.name, computeMean(results.precisions), computeMean(results.coverages),
			formatMedianLag(results.adoptionLags), formatMedianLag(results.removalLags))
	}
}

func formatMedianLag(lagDays []float64) string {
	if len(lagDays) == 0 {
		return "(0)"
	}
	median := computeMedian(lagDays)
	if math.IsInf(median, 1) {
		return fmt.Sprintf("over %d (%d)", idleDays, len(lagDays))
	}
	return fmt.Sprintf("%.0f (%d)", median, len(lagDays))
}

// printProfileSizes prints the median profile size by daily volume. It samples each
// profile every 30 active days, and buckets the sample by the volume of those days.
func printProfileSizes(out io.Writer, c *catalog.Catalog, users []*userHistory) {
	const intervalDays = 30
	upperBounds, labels := []int{10, 40, 120}, []string{"Up to 10", "11 to 40", "41 to 120", "Over 120"}
	sizes, buffer := make([][2][]float64, len(labels)), make([]profile.Preference, 10_000)
	for _, user := range users {
		p, playCount := profile.New(c), 0
		for i, day := range user.days {
			for _, event := range day.events {
				p.Observe(event)
			}
			if playCount += len(day.events); (i+1)%intervalDays == 0 {
				bucket, _ := slices.BinarySearch(upperBounds, playCount/intervalDays)
				for kind := range sizes[bucket] {
					sizes[bucket][kind] = append(sizes[bucket][kind], float64(len(p.GetTopPreferences(profile.Kind(kind), buffer))))
				}
				playCount = 0
			}
		}
	}
	fmt.Fprintln(out, "\n| Plays per day | Profiles | Median artists | Median tags |\n| --- | --- | --- | --- |")
	for bucket, byKind := range sizes {
		if artistCounts := byKind[profile.Artist]; len(artistCounts) > 0 {
			fmt.Fprintf(out, "| %s | %d | %.0f | %.0f |\n", labels[bucket], len(artistCounts), computeMedian(artistCounts), computeMedian(byKind[profile.Tag]))
		}
	}
}
