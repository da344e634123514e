package topk_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ebb/ebb/internal/topk"
)

// generateKeys returns up to 600 keys. Many have equal scores, and in some slices whole keys repeat.
func generateKeys(rng *rand.Rand) []topk.Key {
	keys := make([]topk.Key, rng.IntN(600))
	scoreCount, indexCount := 1+rng.IntN(40), 1+rng.IntN(1200)
	for i := range keys {
		keys[i] = topk.NewKey(float32(rng.IntN(scoreCount))/8, i%indexCount)
	}
	switch rng.IntN(4) {
	case 0:
		slices.Sort(keys)
	case 1:
		slices.Sort(keys)
		slices.Reverse(keys)
	}
	return keys
}

func TestKeysRoundTripAndSortByScoreThenIndex(t *testing.T) {
	var keys []topk.Key
	for _, score := range []float32{float32(math.Inf(1)), math.MaxFloat32, 2, 1, 0.5, math.SmallestNonzeroFloat32, 0} {
		for _, index := range []int{0, 1, math.MaxInt32} {
			key := topk.NewKey(score, index)
			if key.Score() != score || key.Index() != index {
				t.Errorf("NewKey(%v, %d) has score %v and index %d", score, index, key.Score(), key.Index())
			}
			keys = append(keys, key)
		}
	}
	if !slices.IsSorted(keys) {
		t.Errorf("keys of descending score and ascending index are not ascending: %x", keys)
	}
}

func TestSelectMatchesFullSort(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 500 {
		keys := generateKeys(rng)
		sorted := slices.Sorted(slices.Values(keys))
		for _, k := range []int{0, 1, rng.IntN(220), max(len(keys)-1, 0), len(keys), len(keys) + 1} {
			expected := sorted[:min(k, len(keys))]
			if actual := topk.SelectSorted(slices.Clone(keys), k); !slices.Equal(actual, expected) {
				t.Fatalf("SelectSorted(%d keys, %d) = %x, expected %x", len(keys), k, actual, expected)
			}
			// Callers also use the keys after the prefix, so sorting each part must give the full sort.
			partitioned := slices.Clone(keys)
			selected := topk.Select(partitioned, k)
			slices.Sort(selected)
			slices.Sort(partitioned[len(selected):])
			if len(selected) != len(expected) || !slices.Equal(partitioned, sorted) {
				t.Fatalf("Select(%d keys, %d) returned %d keys and partitioned them as %x", len(keys), k, len(selected), partitioned)
			}
		}
	}
}

func TestCollectorMatchesFullSort(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 0))
	for range 200 {
		keys := generateKeys(rng)
		for _, k := range []int{-1, 0, 1, rng.IntN(220), len(keys), math.MaxInt} {
			collector, addedCount := topk.NewCollector(k, cmp.Compare[topk.Key]), 0
			// The first Sort must not affect the result of the second.
			for _, end := range []int{len(keys) / 2, len(keys)} {
				for ; addedCount < end; addedCount++ {
					collector.Add(keys[addedCount])
				}
				sorted := slices.Sorted(slices.Values(keys[:end]))
				expected := sorted[:min(max(k, 0), end)]
				if actual := collector.Sort(); !slices.Equal(actual, expected) {
					t.Fatalf("k = %d, %d values: Sort = %x, expected %x", k, end, actual, expected)
				}
				discarded := sorted[len(expected):]
				if cutoff, ok := collector.Cutoff(); ok != (len(discarded) > 0) || ok && cutoff != discarded[0] {
					t.Fatalf("k = %d, %d values: Cutoff = %x, %t, expected the first of %x", k, end, cutoff, ok, discarded)
				}
			}
		}
	}
}

func TestCollectorPrunesDuringAdd(t *testing.T) {
	const k = 5
	collector := topk.NewCollector(k, cmp.Compare[int])
	for value := 1000; value > 0; value-- {
		collector.Add(value)
	}
	if cutoff, ok := collector.Cutoff(); !ok || cutoff > 2*k {
		t.Errorf("Cutoff = %d, %t before Sort, expected at most %d, true", cutoff, ok, 2*k)
	}
}
