package engine

import (
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/ebb/ebb/core/track"
)

func parseTimestamp(text string) int64 {
	return requireValue(time.Parse(time.DateTime, text)).UnixMilli()
}

// newTimedPlay returns a play that is untimed if playedSeconds is 0.
func newTimedPlay(start, artist, title, album string, playedSeconds int64) Play {
	return Play{Play: track.Play{
		Track: track.Track{Artist: artist, Title: title, Album: album},
		At:    parseTimestamp(start), PlayedMs: playedSeconds * 1000, Timed: playedSeconds > 0,
	}}
}

func assertStatistic(t *testing.T, name string, actual, expected any) {
	t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("%s = %v, expected %v", name, actual, expected)
	}
}

func TestGetStatisticsOfPeriod(t *testing.T) {
	withDuration := newTimedPlay("2024-03-02 10:00:00", "Osier", "Withy", "", 0)
	withDuration.DurationMs = 50_000
	inProgress := newTimedPlay("2024-03-03 11:00:00", "Fulmar", "Spindrift", "", 7)
	inProgress.Playing = true
	e := openEngine(t, Options{ManualFit: true})
	requireNoError(e.Record(
		newTimedPlay("2024-02-01 09:00:00", "Osier", "Neap", "Reeds", 100),
		newTimedPlay("2024-02-01 09:10:00", "Tern", "Shingle", "", 5), // a skip does not make an artist known
		newTimedPlay("2024-03-01 00:00:00", "Osier", "Neap", "Reeds", 100),
		newTimedPlay("2024-03-01 23:30:00", "OSIER", "Neap (Remastered)", "REEDS", 200),
		withDuration,
		newTimedPlay("2024-03-02 10:10:00", "Osier", "Neap", "Singles", 0),
		newTimedPlay("2024-03-03 10:00:00", "Tern", "Shingle", "", 40),
		newTimedPlay("2024-03-03 10:10:00", "Gorse", "Ling", "Heath", 3),
		inProgress,
		newTimedPlay("2024-04-01 00:00:00", "Tern", "Shingle", "", 100),
	))
	s := e.GetStatistics(StatisticsQuery{
		From: parseTimestamp("2024-03-01 00:00:00"), To: parseTimestamp("2024-04-01 00:00:00"), Count: 2,
		UTCOffsetMs: func(int64) int64 { return time.Hour.Milliseconds() },
	})

	assertStatistic(t, "listen, skip and untimed counts", []int{s.ListenCount, s.SkipCount, s.UntimedListenCount}, []int{5, 1, 1})
	assertStatistic(t, "ListenedMs", s.ListenedMs, int64(100+200+50+40+3+7)*1000)
	assertStatistic(t, "artist, track and album counts", []int{s.ArtistCount, s.TrackCount, s.AlbumCount}, []int{2, 3, 2})
	assertStatistic(t, "TopArtists", s.TopArtists, []RankedArtist{{Name: "Osier", ListenCount: 4}, {Name: "Tern", ListenCount: 1}})
	assertStatistic(t, "top track", []any{len(s.TopTracks), s.TopTracks[0].Title, s.TopTracks[0].ListenCount}, []any{2, "Neap", 3})
	assertStatistic(t, "top album", s.TopAlbums[0], RankedAlbum{Name: "Reeds", Artist: "Osier", ListenCount: 2})
	assertStatistic(t, "NewArtists", s.NewArtists, []RankedArtist{{Name: "Tern", ListenCount: 1}})
	assertStatistic(t, "NewTrackCount", s.NewTrackCount, 2)
	assertStatistic(t, "ListensByHour", s.ListensByHour, [24]int{0: 1, 1: 1, 11: 3})
	assertStatistic(t, "ListensByWeekday", s.ListensByWeekday, [7]int{time.Friday: 1, time.Saturday: 3, time.Sunday: 1})
	assertStatistic(t, "Timeline.Dates", s.Timeline.Dates, []string{"2024-03-01", "2024-03-02", "2024-03-03"})
	assertStatistic(t, "Timeline.ListenCounts", s.Timeline.ListenCounts, []int{1, 3, 1})
}

func TestGetStatisticsTimelineCoversEveryEra(t *testing.T) {
	e := openEngine(t, Options{ManualFit: true})
	query := StatisticsQuery{From: math.MinInt64, To: math.MaxInt64}
	assertStatistic(t, "the statistics of an empty history", e.GetStatistics(query), Statistics{})

	requireNoError(e.Record(
		newTimedPlay("2023-11-30 09:00:00", "Osier", "Neap", "", 100),
		newTimedPlay("2024-01-01 09:00:00", "", "Untitled", "", 100),
		newTimedPlay("2024-04-01 09:00:00", "Tern", "Shingle", "", 100),
		newTimedPlay("2024-04-02 09:00:00", "Tern", "Shingle", "", 100),
	))
	timeline := e.GetStatistics(query).Timeline
	assertStatistic(t, "Dates", timeline.Dates, []string{"2023-11", "2023-12", "2024-01", "2024-02", "2024-03", "2024-04"})
	assertStatistic(t, "Artists", timeline.Artists, []ArtistSeries{
		{Name: "Osier", ListenCounts: []int{1, 0, 0, 0, 0, 0}},
		{Name: "Tern", ListenCounts: []int{0, 0, 0, 0, 0, 2}},
	})

	requireNoError(e.Record(newTimedPlay("1990-06-01 09:00:00", "Gorse", "Ling", "", 100)))
	dates := e.GetStatistics(query).Timeline.Dates
	assertStatistic(t, "the first and last year", []string{dates[0], dates[len(dates)-1]}, []string{"1990", "2024"})
}
