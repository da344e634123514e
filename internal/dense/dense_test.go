package dense

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestHashIndexMatchesMap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var index HashIndex
	expectedIDs := map[uint64]int32{}
	for id := range int32(5000) {
		// Few distinct low bits force collisions, including probes that wrap around.
		hash := rng.Uint64N(60)<<40 | -rng.Uint64N(60)&0xffffffff
		expected, exists := expectedIDs[hash]
		if actual, found := index.Find(hash); found != exists || exists && actual != expected {
			t.Fatalf("Find(%x) = %d, %v, expected %d, %v", hash, actual, found, expected, exists)
		}
		if !exists {
			expected, expectedIDs[hash] = id, id
		}
		if actual := index.Add(hash, id); actual != expected || index.Len() != len(expectedIDs) {
			t.Fatalf("Add(%x) = %d with Len %d, expected %d with Len %d", hash, actual, index.Len(), expected, len(expectedIDs))
		}
	}
}

func TestGrowZeroesReusedCapacity(t *testing.T) {
	values := Grow([]int{1, 2, 3}[:1], 2)
	if expected := []int{1, 0}; !slices.Equal(values, expected) {
		t.Errorf("values = %v, expected %v", values, expected)
	}
	*EnsureIndex(&values, 5) = 6
	*ExtendByOne(&values) = 7
	if expected := []int{1, 0, 0, 0, 0, 6, 7}; !slices.Equal(values, expected) {
		t.Errorf("values = %v, expected %v", values, expected)
	}
}
