package playlog

import (
	"cmp"
	"slices"

	"github.com/ebb/ebb/core/track"
)

// A removal is a tombstone for removed plays, or an exception to tombstones. It contains no name.
type removal struct {
	kind        removalKind
	time        editTime // shared by the removals of one call
	from, to    int64
	fingerprint uint32
	qualifier   uint32
}

// A removalKind determines the meaning of a removal's fields. Its values are stored.
type removalKind uint8

const (
	// spanRemoval covers the plays that start in [from, to).
	spanRemoval removalKind = iota
	// trackRemoval covers the plays that start before to, and whose track has the fingerprint and qualifier.
	trackRemoval
	// playRemoval covers the reports of the listen that started at from. fingerprint identifies its title,
	// and qualifier its source. to is from plus the distance within which another source may report it.
	playRemoval
	// resumedPlayRemoval is playRemoval for a listen that a scrobbler may report much earlier: see canBePaused.
	resumedPlayRemoval
	// exemption excludes the play that starts at from, which was not removed, from the removals with the same time.
	exemption
	// restoration excludes the play that starts at from, which was recorded again, from all earlier removals.
	restoration
	// receipt identifies the plays that a span or track removal with the same time removed: fingerprint is their checksum.
	receipt
	// revocation cancels the removals with the same time, because exactly the plays of their receipt were recorded again.
	revocation
	removalKindCount
)

// radiusStepMs rounds the distance in a playRemoval, because an exact duration would identify the track.
const radiusStepMs = 4 * 60_000

func compareRemovals(a, b removal) int {
	if a.from != b.from {
		return cmp.Compare(a.from, b.from)
	}
	return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.time, b.time), cmp.Compare(a.to, b.to),
		cmp.Compare(a.fingerprint, b.fingerprint), cmp.Compare(a.qualifier, b.qualifier))
}

// sortRemovals sorts removals by compareRemovals and deletes duplicates, in place.
func sortRemovals(removals []removal) []removal {
	slices.SortFunc(removals, compareRemovals)
	return slices.Compact(removals)
}

// hashBriefly returns enough bits to tell apart the plays of an hour, and too few to look up a name.
func hashBriefly(time editTime, text string) uint32 {
	return uint32(uint16(hashText(int64(time), text)))
}

// checksumStart returns the term of entry in the checksum of a receipt, which is a sum.
func checksumStart(entry *Entry) uint32 { return uint32(hashText(entry.At, "")) }

// A trackFingerprint is compared with every track of an import, so it needs more bits than hashBriefly returns.
type trackFingerprint struct {
	name      uint32 // never 0
	qualifier uint32 // 0 matches any
}

func hashTrackName(metadata *track.Track) uint32 {
	return max(uint32(hashText(0, metadata.StableKey())), 1)
}

func newTrackFingerprint(metadata *track.Track) trackFingerprint {
	fingerprint := trackFingerprint{name: hashTrackName(metadata)}
	if qualifier := metadata.StableQualifier(); qualifier != "" {
		fingerprint.qualifier = 1 + hashBriefly(0, qualifier)
	}
	return fingerprint
}

func (r *removal) coversTrack(fingerprint trackFingerprint) bool {
	return r.fingerprint == fingerprint.name && (r.qualifier == fingerprint.qualifier || r.qualifier == 0 || fingerprint.qualifier == 0)
}

func (l *Log) newPlayRemoval(time editTime, entry *Entry) removal {
	radiusMs := int64(track.MinListenMs)
	if l.getSourceKind(entry) == hourlySource {
		radiusMs = maxMatchDistanceMs
	} else if !isShortPlay(entry) {
		durationMs := cmp.Or(max(int64(entry.playedMs), l.variants.getMatchKey(entry.Variant).durationMs), defaultDurationMs)
		radiusMs = (min(durationMs, maxMatchDistanceMs) + radiusStepMs - 1) / radiusStepMs * radiusStepMs
	}
	created := removal{
		kind: playRemoval, time: time, from: entry.At, to: entry.At + min(radiusMs+timeToleranceMs, maxMatchDistanceMs),
		fingerprint: hashBriefly(time, l.variants.getTitleKey(entry.Variant)), qualifier: hashBriefly(time, l.getSource(entry)),
	}
	if l.canBePaused(entry) {
		created.kind = resumedPlayRemoval
	}
	return created
}

// coversPlay reports whether entry, which is within maxMatchDistanceMs, can be a report of the listen that r removed.
func (l *Log) coversPlay(r *removal, entry *Entry) bool {
	if r.fingerprint != hashBriefly(r.time, l.variants.getTitleKey(entry.Variant)) {
		return false
	}
	distanceMs, radiusMs := max(entry.At-r.from, r.from-entry.At), r.to-r.from
	if r.qualifier == hashBriefly(r.time, l.getSource(entry)) {
		return distanceMs == 0 || distanceMs < track.MinListenMs && l.isScrobble(entry)
	}
	if distanceMs <= radiusMs || l.isInHourOf(entry, r.from) {
		return true
	}
	if entry.At < r.from {
		return r.kind == resumedPlayRemoval && (l.isScrobble(entry) || l.canBePaused(entry))
	}
	wasListen := radiusMs > radiusStepMs
	return wasListen && l.canBePaused(entry)
}

// newException returns an exemption or a restoration for entry.
func (l *Log) newException(kind removalKind, time editTime, entry *Entry) removal {
	fingerprint := hashBriefly(time, new(l.Track(entry.Variant)).StableKey())
	created := removal{kind: kind, time: time, from: entry.At, to: entry.At, fingerprint: fingerprint}
	// The played time distinguishes two plays with one start. That of a recorded play can still change.
	if kind == exemption && l.getSourceKind(entry) != recordedSource {
		created.qualifier = 1 + uint32(entry.playedMs)
	}
	return created
}

// matchesException reports whether exception, which has the start of entry, refers to entry.
func (l *Log) matchesException(exception *removal, entry *Entry) bool {
	return (exception.qualifier == 0 || exception.qualifier == 1+uint32(entry.playedMs)) &&
		exception.fingerprint == hashBriefly(exception.time, new(l.Track(entry.Variant)).StableKey())
}
