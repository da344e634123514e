package userstate

import (
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/fastmath"
)

// The kinds of transition between consecutive plays. Their rates distinguish album, playlist
// and shuffle listening. Keep the order: the ranker's weights are stored by index.
const (
	newItemRate = iota
	sameArtistRate
	userNextRate
	userCooccurrenceRate
	globalNextRate
	globalCooccurrenceRate
	immediateRepeatRate
	sessionRepeatRate
	skipRate
	longGapRate
	repeatDistance // a mean distance, not a frequency
	rateKindCount
)

// Each rate is an exponential moving average, kept over about 1, 4 and 30 plays.
const (
	shortWindow = iota
	mediumWindow
	longWindow
)

var smoothingFactors = [...]float32{shortWindow: 1, mediumWindow: 0.25, longWindow: 0.03}

const (
	// TransitionRateCount is the number of values that [State.CopyTransitionRates] writes.
	TransitionRateCount = len(smoothingFactors) * rateKindCount

	// LongGapMs exceeds the duration of most tracks, so a longer gap between two plays implies an interruption.
	LongGapMs = 9 * decay.MinuteMs

	// rateHorizon is the number of plays after which a play no longer affects any rate.
	rateHorizon = 2048
)

type transitionStats struct {
	rates         [len(smoothingFactors)][rateKindCount]float32
	skipRunLength int32
	earlierPlays  latestPlays // of the last play's item, before that play
}

// SkipRunLength returns the number of consecutive skips at the end of the last session.
func (s *State) SkipRunLength() int32 { return s.transitions.skipRunLength }

// CopyTransitionRates writes the moving averages of each kind of transition to destination.
func (s *State) CopyTransitionRates(destination *[TransitionRateCount]float32) {
	for window := range s.transitions.rates {
		copy(destination[window*rateKindCount:], s.transitions.rates[window][:])
	}
}

// updateRates adds incoming, the transition to the last play. There must be at least two plays.
func (s *State) updateRates(incoming *transition) {
	rates, index := &s.transitions.rates, s.Len()-1
	play, previous := s.GetRecentPlay(1), s.GetRecentPlay(2)
	sample := [rateKindCount]float32{
		newItemRate:            fastmath.Indicator(play.PreviousOfItem == NoIndex),
		sameArtistRate:         fastmath.Indicator(play.Artist != catalog.None && play.Artist == previous.Artist),
		userNextRate:           incoming.userNext,
		userCooccurrenceRate:   incoming.userCooccurrence,
		globalNextRate:         incoming.globalNext,
		globalCooccurrenceRate: fastmath.Indicator(s.catalog.Table.Near.Weight(int(previous.Item), int(play.Item)) > 0),
		immediateRepeatRate:    fastmath.Indicator(incoming.isImmediateRepeat),
		sessionRepeatRate:      fastmath.Indicator(play.PreviousOfItem >= play.SessionStart && !incoming.isImmediateRepeat),
		skipRate:               fastmath.Indicator(play.Skip),
		longGapRate:            fastmath.Indicator(play.At-previous.At > LongGapMs),
		repeatDistance:         rates[mediumWindow][repeatDistance],
	}
	if play.PreviousOfItem != NoIndex {
		sample[repeatDistance] = ScaleDistance(index - play.PreviousOfItem)
	}
	for window, factor := range smoothingFactors {
		// A short history uses the arithmetic mean, which is not biased toward zero.
		if factor*float32(index) < 1 {
			factor = 1 / float32(index)
		}
		for kind, value := range &sample {
			rates[window][kind] += factor * (value - rates[window][kind])
		}
	}
}
