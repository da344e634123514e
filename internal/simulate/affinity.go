package simulate

import (
	"math"
	"math/rand/v2"
)

// A genreAffinity is a user's time-varying preference for one genre, and the items played in it.
type genreAffinity struct {
	genre    int32
	strength float64
	// The weight is a Gaussian around peak, which repeats every period unless that is 0.
	// All three are fractions of the user's active time span.
	peak, width, period float64
	hour                float64 // time of day of the maximum weight

	albums, tracks recencyBuffer
	playlist       []int32
}

func (a *genreAffinity) computeWeight(progress, hour float64) float64 {
	distance := progress - a.peak
	if a.period > 0 {
		distance = math.Remainder(distance, a.period)
	}
	distance /= a.width
	return a.strength * (0.005 + math.Exp(-distance*distance)) * (1.4 + math.Cos((hour-a.hour)*math.Pi/12))
}

// A recencyBuffer contains played IDs, oldest first and with repeats. Older entries
// are downsampled, which bounds its size and still retains some old favorites.
type recencyBuffer []int32

const recencyBufferSize = 128

func (b *recencyBuffer) add(id int32) {
	if len(*b) == recencyBufferSize {
		kept := (*b)[:0]
		for i, oldID := range *b {
			if i >= recencyBufferSize/2 || i%4 != 3 {
				kept = append(kept, oldID)
			}
		}
		*b = kept
	}
	*b = append(*b, id)
}

// sample returns a random entry. It is uniform if recencyExponent is 1, and higher values favor recent entries.
func (b recencyBuffer) sample(rng *rand.Rand, recencyExponent float64) int32 {
	return b[len(b)-1-int(math.Pow(rng.Float64(), recencyExponent)*float64(len(b)))]
}
