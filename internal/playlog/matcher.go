package playlog

import (
	"cmp"
	"slices"

	"github.com/ebb/ebb/core/track"
)

// A matcher pairs the reports that different sources make of one listen.
type matcher struct {
	*Log
	tableSpans map[uint16]timeSpan // by source; nil until it is needed
}

type timeSpan struct{ first, last int64 }

// mergeListens merges the elements of listens, which have one title and are in time order, in place.
func (m *matcher) mergeListens(listens []listen) []listen {
	// Separate passes make a scrobble match a full listen in preference to an adjacent skip, or to a later listen.
	listens = m.mergeMatching(listens, func(a, b *Entry) bool { return isShortPlay(a) == isShortPlay(b) && m.areNear(a, b) })
	listens = m.mergeMatching(listens, func(a, b *Entry) bool { return a.flags&b.flags&timedFlag == 0 && m.areNear(a, b) })
	return m.mergeMatching(listens, m.isPausedListen)
}

func isShortPlay(entry *Entry) bool {
	return entry.hasFlag(timedFlag) && entry.playedMs < track.MinListenMs
}

// mergeMatching merges each listen into the earliest one that it matches, in place. Choosing the nearest
// would pair the start of a repeated play with the end of the previous one, and leave two entries unmatched.
func (m *matcher) mergeMatching(listens []listen, isMatch func(earlier, later *Entry) bool) []listen {
	merged := listens[:0]
	for _, next := range listens {
		earlier := limitComparisons(merged)
		index := slices.IndexFunc(earlier, func(other listen) bool { return m.matchAllPairs(other.reports, next.reports, isMatch) })
		if index < 0 {
			merged = append(merged, next)
		} else {
			target := &earlier[index]
			target.reports, target.fragments = append(target.reports, next.reports...), append(target.fragments, next.fragments...)
		}
	}
	return merged
}

func (m *matcher) matchAllPairs(reportsA, reportsB []*Entry, isMatch func(earlier, later *Entry) bool) bool {
	for _, a := range reportsA {
		for _, b := range reportsB {
			earlier, later := a, b
			if b.At < a.At {
				earlier, later = b, a
			}
			if a.sourceID == b.sourceID || later.At-earlier.At > maxMatchDistanceMs || !isMatch(earlier, later) ||
				!m.variants.canBeSameArtist(a.Variant, b.Variant) {
				return false
			}
		}
	}
	return true
}

// areNear reports whether two times can be the start or the end of one play.
func (m *matcher) areNear(earlier, later *Entry) bool {
	if m.isInHourOf(earlier, later.At) || m.isInHourOf(later, earlier.At) {
		return true
	}
	durationMs := int64(max(earlier.playedMs, later.playedMs))
	if !isShortPlay(earlier) && !isShortPlay(later) {
		durationMs = max(durationMs, m.variants.getMatchKey(earlier.Variant).durationMs, m.variants.getMatchKey(later.Variant).durationMs)
		durationMs = cmp.Or(durationMs, defaultDurationMs)
	}
	distanceMs := later.At - earlier.At
	return distanceMs <= durationMs+timeToleranceMs && (distanceMs < track.MinListenMs || !m.areConsecutiveTables(earlier, later))
}

// areConsecutiveTables reports whether the entries are from two plain tables that do not overlap, as monthly files of one log.
func (m *matcher) areConsecutiveTables(earlier, later *Entry) bool {
	if m.getSourceKind(earlier) != tableSource || m.getSourceKind(later) != tableSource {
		return false
	}
	if m.tableSpans == nil {
		m.tableSpans = map[uint16]timeSpan{}
		for i := range m.entries {
			if entry := &m.entries[i]; m.getSourceKind(entry) == tableSource && entry.isMatchable() {
				span, exists := m.tableSpans[entry.sourceID]
				if !exists {
					span.first = entry.At
				}
				m.tableSpans[entry.sourceID] = timeSpan{span.first, entry.At}
			}
		}
	}
	return m.tableSpans[earlier.sourceID].last < m.tableSpans[later.sourceID].first
}

// isPausedListen reports whether earlier is the true start of later. Nothing else can have been played between them.
func (m *matcher) isPausedListen(earlier, later *Entry) bool {
	isUntimed := earlier.flags&(timedFlag|skippedFlag) == 0 && m.getSourceKind(earlier) != recordedSource
	if !m.canBePaused(later) || !isUntimed && earlier.playedMs != later.playedMs {
		return false
	}
	from, to := earlier.At+timeToleranceMs, later.At-timeToleranceMs
	return from > to || !slices.ContainsFunc(m.sliceTimeRange(from, to), func(other Entry) bool { return other.isMatchable() })
}
