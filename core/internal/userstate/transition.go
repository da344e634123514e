package userstate

import "github.com/ebb/ebb/core/internal/fastmath"

// A transition classifies a play relative to the previous one. The floats range from 0 to 1.
type transition struct {
	userNext          float32 // the item directly followed the previous item in their latest plays
	userCooccurrence  float32 // or was played within a few plays of it
	globalNext        float32 // from the table's Next row of the previous item
	isImmediateRepeat bool
	skipRunLength     int32 // consecutive skips, this play included
}

// classifyTransition fills in result for the last play. earlierPlays are those of its item, before it.
func (s *State) classifyTransition(result *transition, earlierPlays *latestPlays) {
	stats, play, index := &s.transitions, s.GetRecentPlay(1), s.Len()-1
	if play.SessionStart == index || !play.Skip {
		stats.skipRunLength = 0
	}
	if play.Skip {
		stats.skipRunLength++
	}
	if index > 0 {
		previousItem := s.plays[index-1].Item
		result.userNext, result.userCooccurrence = comparePlayIndexes(&stats.earlierPlays, earlierPlays)
		result.globalNext = fastmath.Min(3*s.catalog.Table.Next.Weight(int(previousItem), int(play.Item)), 1)
		result.isImmediateRepeat = play.Item == previousItem
	}
	result.skipRunLength, stats.earlierPlays = stats.skipRunLength, *earlierPlays
}

// comparePlayIndexes returns two indicators: that a play in targets directly
// follows one in sources, and that one is within maxDistance plays of one in sources.
func comparePlayIndexes(sources, targets *latestPlays) (isNext, isInWindow float32) {
	const maxDistance = 10
	var offsets uint64 // bit maxDistance+n is set if target - source = n
	for _, source := range sources {
		if source == NoIndex {
			break
		}
		source -= maxDistance
		offsets |= 1<<uint32(targets[0]-source) | 1<<uint32(targets[1]-source) | 1<<uint32(targets[2]-source) | 1<<uint32(targets[3]-source)
	}
	return float32(int32(offsets >> (maxDistance + 1) & 1)), float32(min(int32(offsets&(2<<(2*maxDistance)-1)), 1))
}

// getSurprise returns 1 if no earlier transition predicted the play, and 0 if one fully did.
func (t *transition) getSurprise() float32 {
	return (1 - t.userNext) * (1 - t.globalNext) * (1 - t.userCooccurrence/2)
}

// getSkipWeight returns 1/n² for the nth consecutive skip. A run of skips
// indicates browsing, so its weights sum to less than 2 at any length.
func (t *transition) getSkipWeight() float32 {
	return 1 / (float32(t.skipRunLength) * float32(t.skipRunLength))
}
