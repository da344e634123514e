package ranker_test

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// newShuffleUser returns a user who has listened equally often to 3 tracks by each of 8 artists, in random order.
func newShuffleUser(seed uint64) *scriptedUser {
	user, rng := newScriptedUser(nil), rand.New(rand.NewPCG(seed, 0))
	var names []string
	for _, artist := range "abcdefgh" {
		names = append(names, generateNames(string(artist), 3)...)
	}
	for range 8 {
		rng.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		user.addListens(names...)
		user.advanceDay()
	}
	return user
}

func TestSkipsPenalizeItemAndArtist(t *testing.T) {
	for seed := range uint64(10) {
		// predictAfterSkips returns the probability of a0 after skips of names, each preceded by a listen.
		predictAfterSkips := func(names ...string) float64 {
			user := newShuffleUser(seed)
			for i, name := range names {
				user.addListens(generateNames("g", 3)[i%3])
				user.addSkips(name)
			}
			return user.predictProbability("a0")
		}
		baseline := predictAfterSkips("x0", "x1", "x0", "x1")
		if actual := predictAfterSkips("a7", "a8", "a7", "a8"); actual >= baseline {
			t.Errorf("seed %d: probability after skips of the artist = %v, expected less than %v", seed, actual, baseline)
		}
		if actual := predictAfterSkips("a0", "a0", "a0", "a0"); actual >= baseline/2 {
			t.Errorf("seed %d: probability after skips of the item = %v, expected less than %v", seed, actual, baseline/2)
		}
	}
}

func TestConsecutiveSkipsAreDiscounted(t *testing.T) {
	for seed := range uint64(10) {
		// predictNextDay returns the probability of a0 on the day after consecutive skips of names.
		predictNextDay := func(names ...string) float64 {
			user := newShuffleUser(seed)
			user.addListens("g0")
			user.addSkips(names...)
			user.addListens(generateNames("y", 10)...)
			user.advanceDay()
			user.addListens("h0")
			return user.predictProbability("a0")
		}
		skipRun := slices.Insert(generateNames("x", 9), 6, "a0")
		if ratio := predictNextDay(skipRun...) / predictNextDay(generateNames("x", 10)...); ratio < 0.9 {
			t.Errorf("seed %d: a skip within a run scales the probability by %v, expected at least 0.9", seed, ratio)
		}
		if ratio := predictNextDay("a0") / predictNextDay("x0"); ratio > 0.7 {
			t.Errorf("seed %d: a single skip scales the probability by %v, expected at most 0.7", seed, ratio)
		}
	}
}
