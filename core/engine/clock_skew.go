package engine

import (
	"slices"
	"sort"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/derived"
	"github.com/ebb/ebb/core/track"
)

const (
	// clockToleranceMs is how far after the query time a play can start and still count as past.
	clockToleranceMs = 60_000
	maxShiftedEvents = 10
)

// correctClockSkew returns the time to predict for, which is never before the last event.
//
// A wrong clock or time zone leaves plays in the future, and current plays then sort
// before them. If the play at lastRecordedAt is such a current play, its session is
// returned too, shifted to after the last event, for the model to observe tentatively.
func correctClockSkew(timeline *derived.Timeline, queryAt, lastRecordedAt int64) (at int64, shiftedSession []catalog.Event) {
	events, lastEventAt := timeline.Events, timeline.LastEventAt()
	isRecordedRecently := queryAt-track.SessionGapMs <= lastRecordedAt && lastRecordedAt <= queryAt+clockToleranceMs
	if lastEventAt <= queryAt+clockToleranceMs || !isRecordedRecently {
		return max(queryAt, lastEventAt), nil
	}
	end := sort.Search(len(events), func(i int) bool { return events[i].At > lastRecordedAt })
	shiftedSession = slices.Clone(catalog.FindOpenSession(events[max(end-maxShiftedEvents, 0):end], lastRecordedAt))
	if len(shiftedSession) == 0 {
		return lastEventAt, nil
	}
	offsetMs := lastEventAt + track.SessionGapMs + 1 - shiftedSession[0].At
	for i := range shiftedSession {
		shiftedSession[i].At += offsetMs
	}
	return max(queryAt, lastRecordedAt) + offsetMs, shiftedSession
}
