package ranker

import (
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/internal/userstate"
)

// maxContextLength is the number of recent plays that the forgetting sum covers.
const maxContextLength = 10

// The context features, which all candidates of a prediction share.
// Keep the order: weights are stored by index.
const (
	intercept = iota
	isSessionStart
	sessionLength
	idleTime
	skipRunLength
	historyLength
	lastItemListenCount
	lastItemPopularity
	lastArtistListenCount
	lastItemRepeatRatio
	lastItemHasArtist
	lastGap
	firstTransitionRate
	contextFeatureCount = firstTransitionRate + userstate.TransitionRateCount
)

type contextFeatures [contextFeatureCount]float32

// A requestContext contains the inputs of a prediction that depend on no candidate.
type requestContext struct {
	features        contextFeatures
	at              int64           // the time to which counts are decayed
	nextIndex       userstate.Index // of the predicted play
	sessionStart    userstate.Index // of the predicted play's session
	lastPlay        userstate.Play
	lastAlbum       catalog.Album
	lastTrackNumber int
}

// reset computes the context of a prediction for state at time at.
func (r *requestContext) reset(state *userstate.State, at int64) {
	c, nextIndex := state.Catalog(), state.Len()
	*r = requestContext{
		at: at, nextIndex: nextIndex, sessionStart: nextIndex,
		lastPlay: userstate.Play{Item: catalog.None, Artist: catalog.None}, lastAlbum: catalog.None,
	}
	features, last := &r.features, &r.lastPlay
	features[intercept], features[isSessionStart] = 1, 1
	if nextIndex == 0 {
		return
	}
	*last = *state.GetRecentPlay(1)
	r.lastAlbum, r.lastTrackNumber = c.Album(last.Item), c.TrackNumber(last.Item)
	if state.IsNewSession(at) {
		features[idleTime] = min(fastmath.Log2p(float32(at-last.At)/decay.HourMs)/5, 2)
	} else {
		// A query can come at any point in a track, which must not affect the result.
		r.at, r.sessionStart, features[isSessionStart] = last.At, last.SessionStart, 0
	}
	stats := state.GetItemStats(last.Item)
	features[sessionLength] = fastmath.Log2p(float32(nextIndex-last.SessionStart)) / 5
	features[skipRunLength] = fastmath.Log2p(float32(state.SkipRunLength())) / 2
	features[historyLength] = userstate.ScaleDistance(min(nextIndex, 8000))
	features[lastItemListenCount] = fastmath.Log2p(float32(stats.OrganicListenCount)) / 4
	features[lastItemPopularity] = fastmath.Log2p(float32(c.Popularity(last.Item))) / 6
	features[lastArtistListenCount] = fastmath.Log2p(float32(state.GetArtistStats(last.Artist).OrganicListenCount)) / 8
	features[lastItemRepeatRatio] = 2 * float32(stats.ImmediateRepeatCount) / float32(stats.OrganicListenCount+1)
	features[lastItemHasArtist] = fastmath.Indicator(last.Artist != catalog.None)
	if nextIndex > 1 && last.SessionStart < nextIndex-1 {
		features[lastGap] = fastmath.Log2p(float32(last.At-state.GetRecentPlay(2).At)/decay.MinuteMs) / 3
	}
	state.CopyTransitionRates((*[userstate.TransitionRateCount]float32)(features[firstTransitionRate:]))
}

// isNextOnAlbum reports whether trackNumber directly follows the last play's.
func (r *requestContext) isNextOnAlbum(trackNumber int) bool {
	return r.lastTrackNumber > 0 && trackNumber == r.lastTrackNumber+1
}

// getContextLength returns the number of context plays, which have lags from 1 to that number.
func getContextLength(state *userstate.State) int { return min(maxContextLength, int(state.Len())) }

// computeInterest is Eq. 3: the weight of the context play at lag.
func computeInterest(state *userstate.State, weights *Weights, lag int) float32 {
	listenCount := state.GetItemStats(state.GetRecentPlay(lag).Item).OrganicListenCount
	return weights.getExperience(listenCount) * weights.retention[lag-1] * computeRelevance(state, lag)
}

// computeRelevance discounts the plays that the paper excludes: skips, and plays of an earlier
// session. Lag 1 has full weight, since even a skip identifies the position in a playlist.
func computeRelevance(state *userstate.State, lag int) float32 {
	play, weight := state.GetRecentPlay(lag), float32(1)
	if play.SessionStart != state.GetRecentPlay(1).SessionStart {
		weight *= 0.3
	}
	if play.Skip && lag > 1 {
		weight *= 0.5
	}
	return weight
}
