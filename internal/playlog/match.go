package playlog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebb/ebb/core/track"
)

// Sources timestamp one listen differently: one may report its start and
// another its end, and either may truncate the timestamp to the minute.
const (
	timeToleranceMs    = 90_000
	defaultDurationMs  = 8 * 60_000 // used if neither source reports a duration
	maxMatchDistanceMs = track.SessionGapMs
)

// findMatchStart returns a time that no listen spans, and before which a change at changeTime affects no match.
func (l *Log) findMatchStart(changeTime int64) int64 {
	if l.sources.Len() < 2 && !l.containsBoundary(l.entries[l.searchTime(changeTime-2*maxMatchDistanceMs):]) && !l.hasDuplicates {
		return changeTime
	}
	startTime := changeTime - maxMatchDistanceMs
	for i := min(l.searchTime(changeTime), len(l.entries)-1); i > 0 && l.entries[i].At >= startTime-maxMatchDistanceMs; i-- {
		if l.isBoundary(&l.entries[i-1], &l.entries[i]) {
			startTime = min(startTime, l.entries[i-1].At-maxMatchDistanceMs)
		}
	}
	return startTime
}

// hideDuplicates recomputes duplicateBit for entries, which are a suffix of l.entries from findMatchStart.
func (l *Log) hideDuplicates(entries []Entry) {
	for i := range entries {
		entries[i].status &^= duplicateBit
	}
	l.visitDuplicateGroups(entries, func(visible *Entry, group []*Entry) {
		for _, entry := range group {
			if entry != visible {
				entry.status, l.hasDuplicates = entry.status|duplicateBit, true
			}
		}
	})
}

// isBoundary reports whether adjacent entries make it necessary to search for duplicates around them.
func (l *Log) isBoundary(previous, next *Entry) bool {
	distanceMs := next.At - previous.At
	if previous.sourceID != next.sourceID {
		return distanceMs <= maxMatchDistanceMs
	}
	if distanceMs >= track.MinListenMs || distanceMs > 0 && previous.flags&next.flags&timedFlag != 0 {
		return false
	}
	kind := l.getSourceKind(next)
	return kind != tableSource && (distanceMs == 0 || kind != recordedSource)
}

func (l *Log) containsBoundary(entries []Entry) bool {
	for i := 1; i < len(entries); i++ {
		if l.isBoundary(&entries[i-1], &entries[i]) {
			return true
		}
	}
	return false
}

// visitDuplicateGroups calls visit for each group of two or more entries that are one listen. visible is one of them.
func (l *Log) visitDuplicateGroups(entries []Entry, visit func(visible *Entry, group []*Entry)) {
	candidates, matcher := l.findMatchCandidates(entries), matcher{Log: l}
	var cluster []*Entry // plays of one title, each within matching distance of the previous one
	var listens []listen
	for i, candidate := range candidates {
		cluster = append(cluster, &entries[candidate.entryIndex()])
		if i+1 < len(candidates) && candidates[i+1].titleID() == candidate.titleID() &&
			entries[candidates[i+1].entryIndex()].At-entries[candidate.entryIndex()].At <= maxMatchDistanceMs {
			continue
		}
		if len(cluster) > 1 {
			listens = l.groupFragments(listens[:0], cluster)
			for _, merged := range matcher.mergeListens(listens) {
				if len(merged.reports)+len(merged.fragments) > 1 {
					visit(slices.MaxFunc(merged.reports, l.compareByPriority), append(merged.reports, merged.fragments...))
				}
			}
		}
		cluster = cluster[:0]
	}
}

// A matchCandidate packs a title ID above an entry index, so that it sorts as an integer.
type matchCandidate int64

func (c matchCandidate) titleID() int32    { return int32(c >> 32) }
func (c matchCandidate) entryIndex() int32 { return int32(c) }

// findMatchCandidates returns the entries within matching distance of a boundary, sorted by title and then time.
func (l *Log) findMatchCandidates(entries []Entry) (candidates []matchCandidate) {
	next := 0
	for i := 1; i < len(entries); i++ {
		if !l.isBoundary(&entries[i-1], &entries[i]) {
			continue
		}
		for ; next < len(entries) && entries[next].At <= entries[i-1].At+maxMatchDistanceMs; next++ {
			if entries[next].At >= entries[i].At-maxMatchDistanceMs && entries[next].isMatchable() {
				titleID := l.variants.getTitleID(entries[next].Variant)
				candidates = append(candidates, matchCandidate(titleID)<<32|matchCandidate(next))
			}
		}
	}
	slices.Sort(candidates)
	return candidates
}

// compareByPriority orders duplicates by the completeness of their metadata, independently of import order.
func (l *Log) compareByPriority(a, b *Entry) int {
	priorityA, priorityB := l.computePriority(a), l.computePriority(b)
	return cmp.Or(slices.Compare(priorityA[:], priorityB[:]), strings.Compare(l.getSource(a), l.getSource(b)))
}

// computePriority returns the criteria in descending order of significance.
func (l *Log) computePriority(entry *Entry) [9]uint8 {
	toRank := func(isMet bool) uint8 {
		if isMet {
			return 1
		}
		return 0
	}
	key, kind := l.variants.getMatchKey(entry.Variant), l.getSourceKind(entry)
	return [...]uint8{
		toRank(kind == recordedSource), toRank(key.artist != ""), toRank(kind != hourlySource), toRank(entry.hasFlag(timedFlag)), toRank(key.hasURL),
		key.markCount, toRank(key.hasAlbum), toRank(entry.At%60_000 != 0), toRank(kind != localTimeSource),
	}
}
