package profile_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/core/track"
)

// simulateShifts returns dayCount days, a quarter of them inactive, in which the favorite artists change at random.
func simulateShifts(rng *rand.Rand, dayCount int) (c *catalog.Catalog, events []catalog.Event) {
	c = catalog.New(nil)
	artistsByRank, zipf := rng.Perm(60), rand.NewZipf(rng, 1.5, 2, 59)
	for day := range dayCount {
		if rng.IntN(max(dayCount/60, 1)) == 0 {
			i, j := rng.IntN(8), rng.IntN(len(artistsByRank))
			artistsByRank[i], artistsByRank[j] = artistsByRank[j], artistsByRank[i]
		}
		if day > 0 && rng.IntN(4) == 0 {
			continue
		}
		for i := range 5 + rng.IntN(15) {
			artist := artistsByRank[zipf.Uint64()]
			song := track.Track{Title: "Song", Artist: fmt.Sprint("Artist ", artist), Tags: []string{fmt.Sprint("tag ", artist%12)}}
			events = append(events, c.AddPlay(&track.Play{Track: song, At: int64(day)*dayMs + int64(i)*200_000}))
		}
	}
	return c, events
}

// computeClaims returns whether timeline satisfies the claim that docs/profile.md states for each trend.
func computeClaims(timeline []profile.Point) map[profile.Trend]bool {
	last := timeline[len(timeline)-1]
	var window []float32
	for i := len(timeline) - 2; i >= 0 && (len(window) < 5 || last.At/dayMs-timeline[i+1].At/dayMs < 14); i-- {
		window = slices.Insert(window, 0, timeline[i].Weight)
	}
	if len(timeline) <= 14 {
		window = slices.Concat(make([]float32, 14-len(window)), window)
	}
	computeMean := func(weights []float32) (sum float32) {
		for _, weight := range weights {
			sum += weight
		}
		return sum / float32(len(weights))
	}
	entryIndex := slices.IndexFunc(window, func(weight float32) bool { return weight > 0 })
	hasFallen := entryIndex >= 0 && last.Weight <= window[entryIndex]-0.08 && last.Weight < computeMean(window[entryIndex:])
	hasRisen := !hasFallen && last.Weight >= window[0]+0.08 && last.Weight > computeMean(window)
	hasReturned := false
	for i := max(len(timeline)-1-len(window), 0); i < len(timeline); i++ {
		wasPresent := slices.ContainsFunc(timeline[:i], func(point profile.Point) bool { return point.Weight > 0 })
		hasReturned = hasReturned || wasPresent && timeline[i].Weight == 0
	}
	return map[profile.Trend]bool{
		profile.Fading: hasFallen, profile.Stable: !hasFallen && !hasRisen,
		profile.Emerging: hasRisen && !hasReturned, profile.Returning: hasRisen && hasReturned,
	}
}

func TestTrendAgreesWithTimeline(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, dayCount := range []int{1, 4, 15, 60, 130, 400, 1100, 3650} {
		trendCounts := map[profile.Trend]int{}
		for range 4 {
			c, events := simulateShifts(rng, dayCount)
			at := events[len(events)-1].At + int64(rng.IntN(3))*dayMs
			for _, interest := range profile.New(c).BuildReport(events, at) {
				trendCounts[interest.Trend]++
				if expected := (profile.Point{At: at, Weight: interest.Weight}); interest.Timeline[len(interest.Timeline)-1] != expected {
					t.Fatalf("%d days: timeline = %v, expected to end with %v", dayCount, interest.Timeline, expected)
				}
				if claims := computeClaims(interest.Timeline); !claims[interest.Trend] {
					t.Fatalf("%d days: trend = %s, expected the true one of %v for %v", dayCount, interest.Trend, claims, interest.Timeline)
				}
			}
		}
		if dayCount >= 60 && len(trendCounts) != 4 {
			t.Errorf("%d days: trend counts = %v, expected all 4 trends", dayCount, trendCounts)
		}
	}
}
