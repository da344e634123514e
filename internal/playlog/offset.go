package playlog

import (
	"cmp"
	"slices"
	"sort"
)

const (
	offsetStepMs = 15 * 60_000 // every UTC offset is a multiple
	maxOffsetMs  = 14*60*60_000 + maxDriftMs
	// maxRoundingMs is the error between two reports that have one clock, and maxDriftMs between two clocks.
	maxRoundingMs = 5_000
	maxDriftMs    = 3 * 60_000

	// An offset is accepted for a play if it also fits minSupport of the plays within supportRadius positions.
	minSupport    = 3
	supportRadius = 8
)

// A localPlay is an entry of a localTimeSource. Offsets are in units of offsetStepMs.
type localPlay struct {
	entry        *Entry
	exactOffsets []int8 // those at which another source reports the track within maxRoundingMs
	looseOffsets []int8 // the same for maxDriftMs
}

// An anchor is a local start time whose UTC offset is known.
type anchor struct {
	at     int64
	offset int8
}

// shiftLocalTimes infers the UTC offsets of each localTimeSource from the plays that other sources also report.
// It hides each play whose offset is not 0, and inserts a copy in UTC. l.entries must contain no copy.
func (l *Log) shiftLocalTimes() {
	var copies []Entry
	for _, plays := range l.collectLocalPlays() {
		anchors := findAnchors(plays, func(play *localPlay) []int8 { return play.exactOffsets })
		// An album that is played on two devices in one day can fit loosely by chance, so that needs more evidence.
		if loose := findAnchors(plays, func(play *localPlay) []int8 { return play.looseOffsets }); 4*len(loose) >= len(plays) {
			anchors = loose
		}
		for i := 0; i < len(plays) && len(anchors) > 0; i++ {
			entry := plays[i].entry
			for len(anchors) > 1 && anchors[1].at-entry.At < entry.At-anchors[0].at {
				anchors = anchors[1:]
			}
			if anchors[0].offset == 0 {
				continue
			}
			shifted := *entry
			shifted.At -= int64(anchors[0].offset) * offsetStepMs
			if l.isRemoved(l.getRemovals(), &shifted) {
				entry.status = suppressedBit
			}
			shifted.status, entry.status = entry.status|copyBit, entry.status|shiftedBit
			copies = append(copies, shifted)
		}
	}
	sortByTime(copies)
	l.entries, l.hasCopies = mergeEntries(l.entries, copies), len(copies) > 0
}

// collectLocalPlays returns the plays of each localTimeSource in time order, with their possible offsets.
func (l *Log) collectLocalPlays() map[uint16][]localPlay {
	playsBySource := map[uint16][]localPlay{}
	firstTime, lastTime := int64(noChange), int64(allChanged)
	for i := range l.entries {
		if entry := &l.entries[i]; entry.isMatchable() && l.getSourceKind(entry) == localTimeSource {
			playsBySource[entry.sourceID] = append(playsBySource[entry.sourceID], localPlay{entry: entry})
			firstTime, lastTime = min(firstTime, entry.At), entry.At
		}
	}
	if len(playsBySource) == 0 {
		return nil
	}
	reportsByTitle := map[int32][]*Entry{}
	nearby := l.sliceTimeRange(firstTime-maxOffsetMs, lastTime+maxOffsetMs)
	for i := range nearby {
		if entry := &nearby[i]; entry.isMatchable() && l.getSourceKind(entry) != localTimeSource {
			titleID := l.variants.getTitleID(entry.Variant)
			reportsByTitle[titleID] = append(reportsByTitle[titleID], entry)
		}
	}
	for _, plays := range playsBySource {
		for i := range plays {
			l.collectOffsets(&plays[i], reportsByTitle[l.variants.getTitleID(plays[i].entry.Variant)])
		}
	}
	return playsBySource
}

// collectOffsets sets the offsets of play from reports, which have its title and are in time order.
func (l *Log) collectOffsets(play *localPlay, reports []*Entry) {
	at := play.entry.At
	reports = reports[:sort.Search(len(reports), func(i int) bool { return reports[i].At > at+maxOffsetMs })]
	for _, report := range slices.Backward(limitComparisons(reports)) {
		if report.At < at-maxOffsetMs {
			break
		}
		const biasSteps = 100 // makes the dividend positive, so that the division rounds to the nearest step
		offset := (at-report.At+offsetStepMs/2+biasSteps*offsetStepMs)/offsetStepMs - biasSteps
		errorMs := at - report.At - offset*offsetStepMs
		if max(errorMs, -errorMs) > maxDriftMs || !l.variants.canBeSameArtist(play.entry.Variant, report.Variant) {
			continue
		}
		play.looseOffsets = append(play.looseOffsets, int8(offset))
		isTruncated := report.At%60_000 == 0 && 0 <= errorMs && errorMs < 60_000
		if isTruncated || max(errorMs, -errorMs) <= maxRoundingMs {
			play.exactOffsets = append(play.exactOffsets, int8(offset))
		}
	}
}

// findAnchors returns the plays that have an offset which enough nearby plays share.
// Offsets are per play because they change with daylight saving time and travel.
func findAnchors(plays []localPlay, getOffsets func(*localPlay) []int8) (anchors []anchor) {
	for i := range plays {
		neighbors := plays[max(i-supportRadius, 0):min(i+supportRadius+1, len(plays))]
		bestSupport, bestOffset := 0, int8(0)
		for _, offset := range getOffsets(&plays[i]) {
			support, hasOtherTrack := 0, false // a track on repeat fits many offsets
			for j := range neighbors {
				if slices.Contains(getOffsets(&neighbors[j]), offset) {
					support, hasOtherTrack = support+1, hasOtherTrack || neighbors[j].entry.Variant != plays[i].entry.Variant
				}
			}
			if hasOtherTrack && cmp.Or(support-bestSupport, int(max(bestOffset, -bestOffset)-max(offset, -offset))) > 0 {
				bestSupport, bestOffset = support, offset
			}
		}
		if bestSupport >= min(minSupport, len(plays)) {
			anchors = append(anchors, anchor{plays[i].entry.At, bestOffset})
		}
	}
	return anchors
}
