package intern

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestPoolMatchesMap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	values := []string{"", strings.Repeat("x", 2*maxBlockBytes), ""}
	for range 20_000 {
		values = append(values, strings.Repeat(strconv.Itoa(rng.IntN(2000)), rng.IntN(60)))
	}
	var single, batched Pool
	var batchIDs [BatchSize]int32
	expectedIDs := map[string]int32{}
	for batch := range slices.Chunk(values, BatchSize) {
		batched.InternBatch(batch, &batchIDs)
		for i, value := range batch {
			expected, exists := expectedIDs[value]
			if !exists {
				expected = int32(len(expectedIDs))
				expectedIDs[value] = expected
			}
			if actual := single.Intern(value); actual != expected || batchIDs[i] != expected {
				t.Fatalf("%.20q: Intern = %d, InternBatch = %d, expected %d", value, actual, batchIDs[i], expected)
			}
		}
	}
	if single.Len() != len(expectedIDs) {
		t.Errorf("Len() = %d, expected %d", single.Len(), len(expectedIDs))
	}
	for expected, id := range expectedIDs {
		if actual := batched.At(id); actual != expected {
			t.Fatalf("At(%d) = %.20q, expected %.20q", id, actual, expected)
		}
	}
}

func TestHashCollisionsGetDistinctIDs(t *testing.T) {
	var pool Pool
	actual := []int32{pool.internHashed("a", 7), pool.internHashed("b", 7), pool.internHashed("a", 7), pool.internHashed("b", 7)}
	if expected := []int32{0, 1, 0, 1}; !slices.Equal(actual, expected) {
		t.Errorf("IDs = %v, expected %v", actual, expected)
	}
}

func TestInternBytesCopiesItsArgument(t *testing.T) {
	var pool Pool
	buffer := []byte("first")
	id := pool.InternBytes(buffer)
	clear(buffer)
	if actual := pool.At(id); actual != "first" {
		t.Errorf("At(%d) = %q, expected %q", id, actual, "first")
	}
}
