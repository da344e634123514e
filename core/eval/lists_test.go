package eval

import (
	"errors"
	"fmt"
	"iter"
	"testing"

	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/track"
)

// generateSessions yields a session of 14 plays a day, for 200 days, for each of 5 users.
func generateSessions(getTitle func(user, day, position int) string) iter.Seq2[int, *track.Play] {
	return func(yield func(int, *track.Play) bool) {
		for i := range 5 * 200 * 14 {
			user, day, position := i/(200*14), i/14%200, i%14
			at := int64(19_000+day)*decay.DayMs + int64(position)*240_000
			title := getTitle(user, day, position)
			if !yield(user, &track.Play{Track: track.Track{Artist: "Artist " + title, Title: title}, At: at}) {
				return
			}
		}
	}
}

func getListScore(lists *Lists, list, method string) float64 {
	for _, scores := range lists.Lists {
		for _, score := range scores.Methods {
			if scores.List == list && score.Method == method {
				return score.Score
			}
		}
	}
	return -1
}

func TestListsOnRotatingPlaylists(t *testing.T) {
	plays := generateSessions(func(user, day, position int) string { return fmt.Sprint(user, "/", day%10, "/", position) })
	lists := must(newExperiment(t, plays).RunLists(t.Context()))
	// The opening identifies the playlist, whose other 11 tracks fill 11 of 20 positions.
	assertClose(t, "ebb", getListScore(lists, sessionList, ebbMethod), 0.55)
	assertClose(t, "own-session-knn", getListScore(lists, sessionList, "own-session-knn"), 0.55)
	assertClose(t, "decay-7-days", getListScore(lists, sessionList, "decay-7-days"), 0)
	// Every other track of the library is another user's.
	assertClose(t, "unplayed", getListScore(lists, unplayedList, ebbMethod), 0)
}

// Every track is played once, so any hit in a list of seen tracks is a leak.
func TestListsDoNotLeak(t *testing.T) {
	plays := generateSessions(func(user, day, position int) string { return fmt.Sprint(user, "/", day, "/", position) })
	lists := must(newExperiment(t, plays).RunLists(t.Context()))
	for _, list := range []string{sessionList, dailyList, profileList} {
		assertClose(t, list, getListScore(lists, list, ebbMethod), 0)
	}
}

func TestListsNeedMonthsOfHistory(t *testing.T) {
	if _, err := newExperiment(t, albumPlays).RunLists(t.Context()); !errors.Is(err, ErrNothingToScore) {
		t.Errorf("got error %v, expected %v", err, ErrNothingToScore)
	}
}
