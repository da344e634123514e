package userstate

import (
	"math"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/internal/dense"
)

// A Timescale selects the half-life of a decayed listen count.
type Timescale int

// The timescales, with half-lives of 1, 10 and 120 days.
const (
	ShortTerm Timescale = iota
	MediumTerm
	LongTerm
)

var halfLivesPerMs = [...]float32{ShortTerm: 1.0 / decay.DayMs, MediumTerm: 1.0 / (10 * decay.DayMs), LongTerm: 1.0 / (120 * decay.DayMs)}

// ItemStats aggregates the plays of one item, or of all items by one artist.
// A listen is organic if Ebb did not choose it.
type ItemStats struct {
	LastListenAt         int64
	decayedCounts        [len(halfLivesPerMs)]float32 // of organic listens, as of LastListenAt
	FirstPlay            Index                        // skips included
	latestPlays          latestPlays                  // skips included
	LastListen           Index
	ListenCount          int32
	OrganicListenCount   int32
	ImmediateRepeatCount int32   // organic listens directly after a play of the same item
	SessionStartCount    int32   // organic listens that started a session
	UnpredictedCount     float32 // a decayed count of organic listens that no transition predicted
	SkipCount            float32 // weighted by transition.getSkipWeight
	SkipPenalty          float32 // an exponential moving average of recent skips
}

// latestPlays lists an item's latest plays, newest first, padded with NoIndex.
type latestPlays [4]Index

var emptyStats = ItemStats{FirstPlay: NoIndex, latestPlays: latestPlays{NoIndex, NoIndex, NoIndex, NoIndex}, LastListen: NoIndex}

// GetItemStats returns the statistics of item. They are read-only, and valid until the next update.
func (s *State) GetItemStats(item catalog.Item) *ItemStats { return s.items.get(item) }

// GetArtistStats is [State.GetItemStats] for an artist.
func (s *State) GetArtistStats(artist catalog.Artist) *ItemStats { return s.artists.get(artist) }

// GetListenStats returns the number of listens to item, and the time of the latest.
func (s *State) GetListenStats(item catalog.Item) (listenCount int, lastAt int64) {
	stats := s.items.get(item)
	return int(stats.ListenCount), stats.LastListenAt
}

// LastPlay returns the index of the latest listen or skip, or NoIndex.
func (s *ItemStats) LastPlay() Index { return s.latestPlays[0] }

// GetDecayedCount returns the count of organic listens, decayed to time at.
func (s *ItemStats) GetDecayedCount(timescale Timescale, at int64) float32 {
	return s.decayedCounts[timescale] * fastmath.NegExp2(float32(at-s.LastListenAt)*halfLivesPerMs[timescale])
}

func (s *ItemStats) addPlay(play *Play, index Index, incoming *transition) {
	if s.FirstPlay == NoIndex {
		s.FirstPlay = index
	}
	s.latestPlays = latestPlays{index, s.latestPlays[0], s.latestPlays[1], s.latestPlays[2]}
	if play.Skip {
		s.SkipCount += incoming.getSkipWeight()
		s.SkipPenalty += 0.4 * incoming.getSkipWeight() * (1 - s.SkipPenalty)
		return
	}
	s.ListenCount++
	increment := fastmath.Indicator(!play.Chosen)
	s.decayedCounts[ShortTerm] = s.GetDecayedCount(ShortTerm, play.At) + increment
	s.decayedCounts[MediumTerm] = s.GetDecayedCount(MediumTerm, play.At) + increment
	s.decayedCounts[LongTerm] = s.GetDecayedCount(LongTerm, play.At) + increment
	s.LastListen, s.LastListenAt = index, play.At
	// A chosen listen is no evidence of preference: counting it would create a feedback loop.
	if play.Chosen {
		return
	}
	s.OrganicListenCount++
	s.ImmediateRepeatCount += fastmath.IntIndicator(incoming.isImmediateRepeat)
	s.SessionStartCount += fastmath.IntIndicator(play.SessionStart == index)
	s.UnpredictedCount = 0.8*s.UnpredictedCount + incoming.getSurprise()
	s.SkipPenalty *= 0.6
}

// addUnorderedListens assumes that the listens span years, so of the decayed counts it raises only LongTerm.
func (s *ItemStats) addUnorderedListens(listenCount int, lastAt int64) {
	s.ListenCount = int32(min(int(s.ListenCount)+listenCount, math.MaxInt32/2))
	s.OrganicListenCount = s.ListenCount
	s.decayedCounts[LongTerm] += float32(listenCount) / 2
	s.LastListenAt = max(s.LastListenAt, lastAt)
}

// A statsTable maps item or artist IDs to statistics. It is sparse, since a user plays a small part of the catalog.
type statsTable struct {
	slots     []int32 // by ID: 1 + its index in values, or 0
	values    []ItemStats
	discarded ItemStats // receives the writes for catalog.None, and is never read
}

func (t *statsTable) get(id int32) *ItemStats {
	if uint(id) >= uint(len(t.slots)) || t.slots[id] == 0 {
		return &emptyStats
	}
	return &t.values[t.slots[id]-1]
}

// getOrAdd returns the writable statistics of id, which are valid until the next call.
func (t *statsTable) getOrAdd(id int32) *ItemStats {
	if id == catalog.None {
		t.discarded = emptyStats
		return &t.discarded
	}
	if *dense.EnsureIndex(&t.slots, id) == 0 {
		*dense.ExtendByOne(&t.values) = emptyStats
		t.slots[id] = int32(len(t.values))
	}
	return &t.values[t.slots[id]-1]
}
