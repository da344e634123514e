package rerank_test

import (
	"slices"
	"testing"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/rerank"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/core/track"
)

func TestNoveltySetsUnseenFraction(t *testing.T) {
	const count = 40
	published, histories := getDataset()
	for _, plays := range histories {
		u := newTestUser(catalog.New(published), nil, plays)
		u.now += 2 * decay.DayMs
		for _, novelty := range []float64{0, 0.25, 0.5, 0.75, 1} {
			for _, kind := range []mix.Kind{mix.Next, mix.Daily} {
				items := u.recommendItems(count, withNovelty(novelty), withKind(kind))
				if actual, expected := len(items)-countMatches(items, u.isSeen), int(count*novelty); len(items) != count || actual != expected {
					t.Errorf("%s at novelty %v: %d of %d items are unseen, expected %d of %d", kind, novelty, actual, len(items), expected, count)
				}
			}
		}
		unseenCount := 0
		u.runAutoDJ(count, func(item catalog.Item) {
			if !u.isSeen(item) {
				unseenCount++
			}
			u.recordListen(item)
		})
		if unseenCount != 12 {
			t.Errorf("%d of %d single-item lists are unseen, expected 12", unseenCount, count)
		}
	}
}

func TestNoRepeatWindowAndArtistCap(t *testing.T) {
	runForEachUser(t, func(t *testing.T, u *testUser) {
		for _, test := range []struct{ noRepeatHours, maxPerArtist, expectedCap int }{
			{mix.DefaultNoRepeatHours, 0, 3},
			{240, 1, 1},
		} {
			items := u.recommendItems(30, withMaxPerArtist(test.maxPerArtist), func(r *rerank.Request) { r.NoRepeatHours = float64(test.noRepeatHours) })
			if metrics := u.measureDiversity(items); metrics.distinctItems != 30 || metrics.maxPerArtist > test.expectedCap {
				t.Errorf("%+v, expected 30 distinct items and at most %d per artist", metrics, test.expectedCap)
			}
			for _, event := range u.events {
				if ageMs := u.now - event.At; ageMs < int64(test.noRepeatHours)*decay.HourMs && slices.Contains(items, event.Item) {
					t.Errorf("item %d was played %d minutes ago, within noRepeatHours %d", event.Item, ageMs/minuteMs, test.noRepeatHours)
				}
			}
		}
	})
}

func TestBlocksApplyToEveryKind(t *testing.T) {
	runForEachUser(t, func(t *testing.T, u *testUser) {
		for _, kind := range allKinds {
			before := u.recommendItems(20, withKind(kind))
			blockedItem, artist, tag := before[0], u.Artist(before[1]), u.getFirstTag(before[2])
			u.rules = nil
			u.addRule(history.Subject{Track: new(u.Track(blockedItem))}, history.Block)
			u.addRule(history.Subject{Artist: " " + u.ArtistName(artist)}, history.Block)
			u.addRule(history.Subject{Tag: u.TagName(tag)}, history.Block)
			items := slices.Concat(
				u.recommendItems(50, withKind(kind)),
				u.recommendItems(20, withKind(kind), withRadio(artist, catalog.None)),
				u.recommendItems(20, withRadio(catalog.None, tag)),
			)
			isBlocked := func(item catalog.Item) bool {
				return item == blockedItem || u.Artist(item) == artist || u.HasTag(item, tag)
			}
			if actual := countMatches(items, isBlocked); len(items) == 0 || actual > 0 {
				t.Errorf("%s: %d of %d items are blocked, expected 0 of at least 1", kind, actual, len(items))
			}
		}
	})
}

// newFeaturedArtistUser returns a user whose library credits "Guest" on items 0 to 2, and not on item 3.
func newFeaturedArtistUser() *testUser {
	c := catalog.New(nil)
	for _, libraryTrack := range []track.Track{
		{Title: "One", Artist: "A feat. Guest"}, {Title: "Two (feat. GUEST)", Artist: "B"},
		{Title: "Three", Artists: []string{"C", "Guest"}}, {Title: "Four", Artist: "D"},
	} {
		c.AddToLibrary(&libraryTrack)
	}
	return newTestUser(c, nil, nil)
}

func TestBlockAppliesToFeaturedArtists(t *testing.T) {
	u := newFeaturedArtistUser()
	u.addRule(history.Subject{Artist: "guest"}, history.Block)
	if actual, expected := u.recommendItems(4), []catalog.Item{3}; !slices.Equal(actual, expected) {
		t.Errorf("items = %v, expected %v", actual, expected)
	}
	if rerank.CompileRules(u.Catalog, u.rules).Allows(1) {
		t.Error("Allows(1) = true, expected false")
	}
}

func TestArtistCapAppliesToFeaturedArtists(t *testing.T) {
	u := newFeaturedArtistUser()
	if items := u.recommendItems(4, withMaxPerArtist(1)); len(items) != 2 {
		t.Errorf("featured artist without an ID: items = %v, expected 2", items)
	}
	u.AddToLibrary(&track.Track{Title: "Five", Artist: "Guest"})
	if items := u.recommendItems(5, withMaxPerArtist(1)); len(items) != 2 {
		t.Errorf("featured artist with an ID: items = %v, expected 2", items)
	}
}

func TestBuildListDoesNotInternFeaturedArtists(t *testing.T) {
	u := newFeaturedArtistUser()
	expected := u.ArtistCount()
	u.buildList(4)
	if actual := u.ArtistCount(); actual != expected {
		t.Errorf("ArtistCount = %d, expected %d", actual, expected)
	}
}

func TestLikesPromoteAndMutesDemote(t *testing.T) {
	runForEachUser(t, func(t *testing.T, u *testUser) {
		for _, verdict := range []history.Verdict{history.Like, history.Pin, history.Mute} {
			countBefore, countAfter := 0, 0
			for _, tag := range []catalog.Tag{u.getFirstTag(u.events[0].Item), u.getFirstTag(u.recommendItems(1)[0]), 0, 1} {
				u.rules = nil
				countBefore += countMatches(u.recommendItems(20), u.matchTag(tag))
				u.addRule(history.Subject{Tag: u.TagName(tag)}, verdict)
				countAfter += countMatches(u.recommendItems(20), u.matchTag(tag))
			}
			switch {
			case verdict == history.Mute && countAfter > countBefore/2:
				t.Errorf("%s: %d items have the tag, expected at most half of %d", verdict, countAfter, countBefore)
			case verdict != history.Mute && countAfter <= countBefore:
				t.Errorf("%s: %d items have the tag, expected more than %d", verdict, countAfter, countBefore)
			}
		}
	})
}

func TestLikedTrackIsRecommended(t *testing.T) {
	runForEachUser(t, func(t *testing.T, u *testUser) {
		likedItem := u.recommendItems(1, withKind(mix.Forgotten))[0]
		u.now += decay.DayMs
		u.addRule(history.Subject{Track: new(u.Track(likedItem))}, history.Like)
		list := u.buildList(10)
		index := slices.Index(extractItems(list), likedItem)
		if index < 0 {
			t.Fatalf("items = %v, expected to contain %d", extractItems(list), likedItem)
		}
		if reasons := list[index].Reasons; !slices.ContainsFunc(reasons, func(reason rerank.Reason) bool { return reason.Cause == mix.Liked }) {
			t.Errorf("reasons = %+v, expected to contain %s", reasons, mix.Liked)
		}
	})
}

func TestInvalidRequestsAreRejected(t *testing.T) {
	for _, request := range []rerank.Request{{Kind: "weekly"}, {Kind: mix.Next, Count: -1}, {Kind: mix.Next, Count: mix.MaxCount + 1}} {
		if _, err := rerank.New(catalog.New(nil), nil).BuildList(rerank.UserContext{}, request); err == nil {
			t.Errorf("BuildList(%+v) succeeded, expected an error", request)
		}
	}
}
