package catalog_test

import (
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/track"
)

func TestQueryTimeDoesNotLeakNextStartWithinSession(t *testing.T) {
	const newSession = 1001 + track.SessionGapMs
	for next, expected := range map[int64]int64{1100: 1200, 1200: 1200, 5000: 1200, newSession: newSession} {
		if actual := catalog.GetQueryTime(catalog.Event{At: 1000, PlayedMs: 200}, catalog.Event{At: next}); actual != expected {
			t.Errorf("before a play at %d: got %d, expected %d", next, actual, expected)
		}
	}
}
