package rerank_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/listmodel"
	"github.com/ebb/ebb/core/internal/rerank"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/core/track"
)

func (u *testUser) hasCommonTag(a, b catalog.Item) bool {
	return slices.ContainsFunc(slices.Concat(u.Tags(a)), func(tag catalog.Tag) bool { return u.HasTag(b, tag) })
}

func TestRadioStaysSimilarToSeed(t *testing.T) {
	runForEachUser(t, func(t *testing.T, u *testUser) {
		var similarCount, totalCount, baselineCount int
		for i := 0; i < len(u.events); i += len(u.events) / 4 {
			seed := u.events[i].Item
			isSimilar := func(item catalog.Item) bool { return u.hasCommonTag(seed, item) }
			artistRadio := u.buildList(30, withRadio(u.Artist(seed), catalog.None))
			trackRadio := u.buildList(30, withRadio(catalog.None, catalog.None, seed))
			for _, list := range [][]rerank.Recommendation{artistRadio, trackRadio} {
				// Drift would be largest in the second half of the list.
				tail := extractItems(slices.DeleteFunc(slices.Clone(list[len(list)/2:]), isWeak))
				similarCount += countMatches(tail, isSimilar)
				totalCount += len(tail)
				baselineCount += countMatches(u.recommendItems(len(tail)), isSimilar)
			}
			if slices.Contains(extractItems(trackRadio), seed) {
				t.Errorf("track radio contains its seed %d", seed)
			}
			if actual := countMatches(extractItems(artistRadio), u.matchArtist(u.Artist(seed))); actual > 10 {
				t.Errorf("%d of 30 items are by the radio's artist, expected at most 10", actual)
			}
			tag := u.getFirstTag(seed)
			tagRadio := u.recommendItems(10, withRadio(catalog.None, tag))
			if actual := countMatches(tagRadio, u.matchTag(tag)); actual == 0 || actual < len(tagRadio) {
				t.Errorf("%d of %d items have the radio's tag, expected all and at least 1", actual, len(tagRadio))
			}
		}
		if totalCount < 80 {
			t.Errorf("%d tail items are not weak, expected at least 80", totalCount)
		}
		if similarCount < totalCount*85/100 {
			t.Errorf("%d of %d items share a tag with the seed (%d without a radio), expected 85%%", similarCount, totalCount, baselineCount)
		}
	})
}

func TestDailyMixChangesOnlyAtMidnight(t *testing.T) {
	const utcOffsetMs = 9 * decay.HourMs
	withDailyMix := func(r *rerank.Request) { r.Kind, r.UTCOffsetMs = mix.Daily, utcOffsetMs }
	runForEachUser(t, func(t *testing.T, u *testUser) {
		u.now += 2*decay.DayMs - (u.now+utcOffsetMs)%decay.DayMs
		morning := u.recommendItems(25, withDailyMix)
		if len(morning) != 25 {
			t.Fatalf("list length = %d, expected 25", len(morning))
		}
		u.runAutoDJ(10, u.recordSkip)
		u.observe(catalog.Event{Item: morning[0]})
		u.observe(u.AddPlay(&track.Play{Track: track.Track{Title: "Found today", Artist: u.ArtistName(u.Artist(morning[1]))}}))
		u.now += 23 * decay.HourMs
		u.reranker = rerank.New(u.Catalog, listmodel.New(u.Catalog, nil))
		if night := u.recommendItems(25, withDailyMix); !slices.Equal(night, morning) {
			t.Errorf("list at night = %v, expected %v", night, morning)
		}
		u.now += decay.HourMs
		isRepeated := func(item catalog.Item) bool { return slices.Contains(morning, item) }
		if actual := countMatches(u.recommendItems(25, withDailyMix), isRepeated); actual > 8 {
			t.Errorf("%d of 25 items repeat the previous day's, expected at most 8", actual)
		}
	})
}

func TestForgottenItemsHaveManyListensAndNoRecentOne(t *testing.T) {
	runForEachUser(t, func(t *testing.T, u *testUser) {
		list := u.buildList(10, withKind(mix.Forgotten))
		if len(list) == 0 {
			t.Error("the list is empty")
		}
		for _, recommendation := range list {
			listenCount, lastListenAt := u.state.GetListenStats(recommendation.Item)
			if idleDays := (u.now - lastListenAt) / decay.DayMs; listenCount < 4 || idleDays < 30 {
				t.Errorf("%d listens and %d idle days, expected at least 4 and 30", listenCount, idleDays)
			}
			if actual := recommendation.Reasons[0].Cause; actual != mix.LongUnplayed {
				t.Errorf("cause = %s, expected %s", actual, mix.LongUnplayed)
			}
		}
	})
}

func TestForgottenThresholdAdaptsToListenIntervals(t *testing.T) {
	for gapDays, expected := range map[int64]int{2: 2, 60: 0} {
		var plays []track.Play
		for round := range int64(10) {
			for i := range 30 {
				plays = append(plays, track.Play{Track: track.Track{Title: fmt.Sprint(i), Artist: "A"}, At: (1000 + round*gapDays) * decay.DayMs})
			}
		}
		u := newTestUser(catalog.New(nil), nil, plays)
		u.now += 70 * decay.DayMs
		if actual := len(u.buildList(2, withKind(mix.Forgotten))); actual != expected {
			t.Errorf("gapDays %d: list length after 70 idle days = %d, expected %d", gapDays, actual, expected)
		}
	}
}
