package simulate

import (
	"math"
	"math/rand/v2"
)

// A mode is a strategy for filling the play queue.
type mode int

const (
	albumMode    mode = iota // an album, usually from its first track
	playlistMode             // the user's playlist for a genre
	shuffleMode              // all of the user's saved tracks
	manualMode               // individually selected favorites
	artistMode               // an artist's top tracks
	chartMode                // a public playlist
	radioMode                // a random walk over similar artists
	modeCount
)

// archetypes are weight vectors, indexed by mode. Each user is a perturbation of one.
var archetypes = [][modeCount]float64{
	{25, 0.5, 1, 1.5, 1, 0.2, 0.4}, // album listener
	{9, 1, 2, 2, 1, 0.3, 0.5},      // collector
	{0.7, 8, 1, 3, 0.5, 1, 0.5},    // playlist repeater
	{0.7, 2, 8, 3, 0.5, 0.5, 0.7},  // shuffler
	{1, 2, 1, 14, 1.5, 0.5, 1},     // manual selector
	{2, 1.5, 1.5, 3, 2, 2, 3},      // explorer
}

// userParams are a user's constant parameters. Each rate is a probability.
type userParams struct {
	modeWeights       [modeCount]float64
	exploreRate       float64    // of selecting a new item
	shuffleRate       float64    // of shuffling a playlist
	repeatRate        float64    // of repeating a track immediately
	saveRate          float64    // of saving a played track
	dislikeRate       float64    // of disliking a track
	browseRate        float64    // of skipping several tracks in a row
	resumeRate        float64    // of continuing the previous session's queue
	recencyExponent   float64    // see recencyBuffer.sample
	meanSessionLength float64    // in plays
	sessionHours      [3]float64 // typical start times of sessions
}

// sampleLogNormal returns a log-normal variate with the given median and shape parameter sigma.
func sampleLogNormal(rng *rand.Rand, median, sigma float64) float64 {
	return median * math.Exp(sigma*rng.NormFloat64())
}

func sampleUserParams(rng *rand.Rand) userParams {
	sampleRate := func(median, sigma float64) float64 {
		odds := sampleLogNormal(rng, median/(1-median), sigma)
		return odds / (1 + odds)
	}
	params := userParams{
		modeWeights:       sampleElement(rng, archetypes),
		exploreRate:       sampleRate(0.28, 0.8),
		shuffleRate:       sampleRate(0.5, 2),
		repeatRate:        sampleRate(0.008, 1.4),
		saveRate:          sampleRate(0.3, 0.6),
		dislikeRate:       sampleRate(0.1, 1),
		browseRate:        sampleRate(0.025, 1.2),
		resumeRate:        sampleRate(0.5, 0.8),
		recencyExponent:   1 + sampleLogNormal(rng, 1, 0.6),
		meanSessionLength: 2 + sampleLogNormal(rng, 15, 0.5),
		sessionHours:      [3]float64{sampleLogNormal(rng, 8.5, 0.12), sampleLogNormal(rng, 14, 0.12), sampleLogNormal(rng, 20, 0.08)},
	}
	for m := range params.modeWeights {
		params.modeWeights[m] = sampleLogNormal(rng, params.modeWeights[m], 0.7)
	}
	return params
}

// sampleWeightedIndex returns index i with probability proportional to weights[i].
func sampleWeightedIndex(rng *rand.Rand, weights []float64) int {
	sum := 0.0
	for _, weight := range weights {
		sum += weight
	}
	remainder := rng.Float64() * sum
	for i, weight := range weights {
		if remainder -= weight; remainder < 0 {
			return i
		}
	}
	return 0
}
