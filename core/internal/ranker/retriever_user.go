package ranker

import (
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/internal/userstate"
)

// The user's transitions are read directly from the history, at the past occurrences of each
// context item. A play that Ebb chose is never a target, since that would create a feedback loop.

const maxMatchLength = 8

// accumulateUserTransitions adds the plays around the past occurrences of the item at lag.
func (r *retriever) accumulateUserTransitions(lag int, interest float32) {
	var buffer occurrenceBuffer
	for rank, past := range findOccurrences(r.state, lag, &buffer) {
		r.accumulateCooccurrences(lag, interest, past)
		if lag == 1 {
			r.accumulateSuccessors(past, rank)
		} else if aligned := &r.state.Plays()[int(past.index)+lag]; !aligned.Chosen {
			r.candidates.getOrAdd(aligned.Item).features[userAligned] += interest * past.share
		}
	}
}

// accumulateCooccurrences adds the session window around past. It is the hottest loop of a prediction, so it avoids branches.
func (r *retriever) accumulateCooccurrences(lag int, interest float32, past occurrence) {
	candidates := &r.candidates
	window, center := getSessionWindow(r.state.Plays(), past.index)
	inContext, centerItem, overlap := r.inContext, window[center].Item, int32(0)
	for i := range window {
		overlap += fastmath.IntIndicator(inContext[window[i].Item]) & fastmath.IntIndicator(window[i].Item != centerItem)
	}
	similarity, isLast := float32(overlap*overlap)*past.weight/25, fastmath.Indicator(lag == 1)
	windowWeights := distanceWeights[windowRadius-center:][:len(window)]
	candidates.reserve(len(window))
	for i := range window {
		if play := &window[i]; fastmath.IntIndicator(i == center)|fastmath.IntIndicator(play.Chosen) == 0 {
			features, playWeight := &candidates.getOrAddReserved(play.Item).features, play.Weight()
			weight := past.share * playWeight * windowWeights[i]
			features[userCooccurrence] += isLast * weight
			features[userCooccurrenceSum] += interest * weight
			features[userContextOverlap] += similarity * playWeight
		}
	}
	if lag > maxArtistLag || r.catalog.ArtistCount() == 0 {
		return
	}
	for i := range window {
		if play := &window[i]; i != center && !play.Chosen && !play.Skip && play.Artist != catalog.None {
			candidates.getOrAddArtist(play.Artist).userCooccurrence += interest * (past.share * windowWeights[i])
		}
	}
}

// accumulateSuccessors adds the plays after past, an occurrence of the last item. rank is 0 for the newest occurrence.
func (r *retriever) accumulateSuccessors(past occurrence, rank int) {
	plays := r.state.Plays()
	source, successors := &plays[past.index], plays[past.index+1:min(int(past.index)+1+windowRadius, len(plays))]
	next, share := &successors[0], past.share
	if next.Chosen {
		return
	}
	if next.SessionStart != source.SessionStart {
		share *= 0.5
	}
	if next.At-source.At > userstate.LongGapMs {
		share *= 0.6
	}
	features := &r.candidates.getOrAdd(next.Item).features
	features[userNext] += share
	features[userNextCount]++
	if features[userNextRecency] == 0 {
		features[userNextRecency] = 1 / float32(rank+1)
	}
	features[userMatchLength] = float32(max(int(features[userMatchLength]), r.computeMatchLength(past.index)))

	hasListen := !next.Skip
	features[userNextListen] += share * fastmath.Indicator(hasListen)
	for i := 1; i < len(successors) && !successors[i].Chosen && (i < 3 || !hasListen); i++ {
		features := &r.candidates.getOrAdd(successors[i].Item).features
		features[userLookahead] += share * fastmath.Indicator(i < 3) / float32(i)
		features[userNextListen] += share * fastmath.Indicator(!hasListen && !successors[i].Skip)
		hasListen = hasListen || !successors[i].Skip
	}
}

// computeMatchLength returns the length of the common suffix of the items before index and the items before the last play.
func (r *retriever) computeMatchLength(index userstate.Index) (length int) {
	plays := r.state.Plays()
	for length < min(maxMatchLength, int(index)) && plays[int(index)-length-1].Item == r.state.GetRecentPlay(length+2).Item {
		length++
	}
	return length
}

// accumulateArtistSuccessors adds the play after each past occurrence
// of the last artist, which yields candidates even if the last item is new.
func (r *retriever) accumulateArtistSuccessors() {
	plays, index := r.state.Plays(), r.state.GetRecentPlay(1).PreviousOfArtist
	for rank := 0; rank < maxArtistOccurrences && index != userstate.NoIndex; rank, index = rank+1, plays[index].PreviousOfArtist {
		if next := &plays[index+1]; !next.Chosen {
			weight := next.Weight() / float32(rank+4)
			r.candidates.getOrAdd(next.Item).features[userNextAfterArtist] += weight
			r.candidates.getOrAddArtist(next.Artist).userNext += weight * fastmath.Indicator(!next.Skip)
		}
	}
}
