package playlog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebb/ebb/core/track"
)

// A listen is a group of entries that refer to one play.
type listen struct {
	reports   []*Entry // from distinct sources; one of them is visible
	fragments []*Entry // partial or repeated reports, which are never visible
}

// groupFragments appends a listen to listens for each entry of cluster that is not a fragment of another.
// It overwrites cluster, whose entries have one title and are in time order.
func (l *Log) groupFragments(listens []listen, cluster []*Entry) []listen {
	// The result must not depend on the insertion order. Of two reports with one start, the more complete comes first.
	slices.SortStableFunc(cluster, func(a, b *Entry) int {
		if a.At != b.At {
			return cmp.Compare(a.At, b.At)
		}
		return cmp.Or(compareProgress(b, a), strings.Compare(l.getSource(a), l.getSource(b)))
	})
	var partsByWhole map[*Entry][]*Entry
	for i := 0; i < len(cluster) && len(cluster) > 2; i++ {
		for _, partIndex := range l.findParts(cluster, i) {
			if partsByWhole == nil {
				partsByWhole = map[*Entry][]*Entry{}
			}
			part := cluster[partIndex]
			partsByWhole[cluster[i]] = append(append(partsByWhole[cluster[i]], part), partsByWhole[part]...)
			cluster[partIndex] = nil
		}
	}
	for i, entry := range cluster {
		if entry == nil {
			continue
		}
		if original := l.findOriginal(listens, entry); original != nil {
			original.fragments = append(append(original.fragments, entry), partsByWhole[entry]...)
		} else {
			listens = append(listens, listen{reports: cluster[i : i+1 : i+1], fragments: partsByWhole[entry]})
		}
	}
	return listens
}

// compareProgress orders two reports of one play by how much of it they include.
func compareProgress(a, b *Entry) int {
	return cmp.Or(cmp.Compare(b.flags&playingFlag, a.flags&playingFlag), cmp.Compare(a.flags&timedFlag, b.flags&timedFlag), cmp.Compare(a.playedMs, b.playedMs))
}

// findParts returns the indexes of two or more consecutive plays of one source that are the parts of the resumed play
// cluster[wholeIndex]: the first starts with it, and their played times add up to exactly its own. cluster may contain nil.
func (l *Log) findParts(cluster []*Entry, wholeIndex int) []int {
	whole := cluster[wholeIndex]
	if whole == nil || !l.canBePaused(whole) {
		return nil
	}
	const maxPartDistance = 16 // in elements of cluster
	end := min(wholeIndex+maxPartDistance, len(cluster))
	for firstIndex := max(wholeIndex-maxPartDistance, 0); firstIndex < end; firstIndex++ {
		first := cluster[firstIndex]
		if first == nil || first.playedMs >= whole.playedMs || max(first.At-whole.At, whole.At-first.At) > timeToleranceMs ||
			first.sourceID == whole.sourceID && first.At != whole.At || l.getSourceKind(first) != serviceSource {
			continue
		}
		var indexes []int
		remainingMs := whole.playedMs
		for i := firstIndex; i < end && remainingMs > 0; i++ {
			if part := cluster[i]; part != nil && part != whole && part.sourceID == first.sourceID && part.hasFlag(timedFlag) &&
				part.At <= min(first.At, whole.At)+maxMatchDistanceMs && l.variants.canBeSameArtist(part.Variant, whole.Variant) {
				indexes, remainingMs = append(indexes, i), remainingMs-part.playedMs
			}
		}
		if remainingMs == 0 && len(indexes) > 1 {
			return indexes
		}
	}
	return nil
}

// findOriginal returns the element of listens that the source of entry has reported again as entry, or nil.
func (l *Log) findOriginal(listens []listen, entry *Entry) *listen {
	listens = limitComparisons(listens)
	for i := len(listens) - 1; i >= 0 && entry.At-listens[i].reports[0].At < track.MinListenMs; i-- {
		if original := listens[i].reports[0]; original.sourceID == entry.sourceID && l.isRepeatedReport(original, entry) {
			return &listens[i]
		}
	}
	return nil
}

// isRepeatedReport reports whether two entries of one source, which start less than track.MinListenMs apart, are one play.
func (l *Log) isRepeatedReport(earlier, later *Entry) bool {
	if l.isScrobble(earlier) && l.isScrobble(later) {
		// Two scrobblers have reported one play, unless the track is short enough to have been played twice.
		durationMs := cmp.Or(l.variants.getMatchKey(earlier.Variant).durationMs, track.MinListenMs)
		return later.At-earlier.At < durationMs-1000 && l.variants.canBeSameArtist(earlier.Variant, later.Variant)
	}
	if earlier.At != later.At {
		return false
	}
	// An export can be made before a play has ended, or before it is resumed.
	kind := l.getSourceKind(earlier)
	isUpdated := kind == recordedSource && (later.IsPlaying() || earlier.hasFlag(timedFlag) != later.hasFlag(timedFlag))
	return (isUpdated || kind == serviceSource && later.hasFlag(timedFlag)) && l.variants.isSameTrack(earlier.Variant, later.Variant)
}
