package ranker

import (
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/internal/userstate"
)

const (
	maxLastItemOccurrences = 24 // for the play at lag 1
	maxItemOccurrences     = 12 // for each other context play
	maxArtistOccurrences   = 30
	windowRadius           = 5 // plays on each side of an occurrence that co-occur with it
)

// distanceWeights is indexed by windowRadius plus a play's offset from an occurrence.
var distanceWeights = [2*windowRadius + 1]float32{1. / 7, 1. / 6, 1. / 5, 1. / 4, 1. / 3, 0, 1. / 3, 1. / 4, 1. / 5, 1. / 6, 1. / 7}

// An occurrence is a past play of a context item.
type occurrence struct {
	index  userstate.Index
	weight float32 // decreases with age
	share  float32 // weight, normalized over the item's occurrences
}

type occurrenceBuffer [maxLastItemOccurrences]occurrence

// findOccurrences returns the latest past occurrences of the item at lag, newest first, stored in buffer.
func findOccurrences(state *userstate.State, lag int, buffer *occurrenceBuffer) []occurrence {
	limit := maxItemOccurrences
	if lag == 1 {
		limit = maxLastItemOccurrences
	}
	// The pseudocount in total keeps the share of a single occurrence below 1.
	plays, occurrences, total := state.Plays(), buffer[:0], float32(0.5)
	for index := state.GetRecentPlay(lag).PreviousOfItem; index != userstate.NoIndex && len(occurrences) < limit; index = plays[index].PreviousOfItem {
		age := float32(state.Len() - index)
		weight := 1 / ((1 + float32(len(occurrences))/2) * (1 + fastmath.Log2p(age/300)/2))
		occurrences, total = append(occurrences, occurrence{index: index, weight: weight}), total+weight
	}
	for i := range occurrences {
		occurrences[i].share = occurrences[i].weight / total
	}
	return occurrences
}

// getSessionWindow returns the plays within windowRadius of plays[index] in its session, and its index in that window.
func getSessionWindow(plays []userstate.Play, index userstate.Index) (window []userstate.Play, center int) {
	sessionStart := plays[index].SessionStart
	start, end := max(index-windowRadius, sessionStart), min(index+windowRadius+1, userstate.Index(len(plays)))
	for plays[end-1].SessionStart != sessionStart {
		end--
	}
	return plays[start:end], int(index - start)
}
