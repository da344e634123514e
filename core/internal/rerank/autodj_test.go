package rerank_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/ranker"
	"github.com/ebb/ebb/core/internal/rerank"
	"github.com/ebb/ebb/core/internal/userstate"
)

// fitModel fits on the last 800 events only, which is faster and increases the influence of recommended plays.
func (u *testUser) fitModel() {
	events := u.events[max(len(u.events)-800, 0):]
	weights := must(ranker.New(userstate.New(u.Catalog)).Fit(events, model.NoCheckpoint))
	must(0, u.model.SetWeights(weights))
}

func (u *testUser) countSeenItems() int {
	seen := map[catalog.Item]bool{}
	for _, event := range u.events {
		if !event.Skip {
			seen[event.Item] = true
		}
	}
	return len(seen)
}

// countTransitions returns the number of distinct consecutive pairs in items, and of pairs by one artist.
func (u *testUser) countTransitions(items []catalog.Item) (distinctCount, sameArtistCount int) {
	transitions := map[[2]catalog.Item]bool{}
	for i, item := range items[1:] {
		transitions[[2]catalog.Item{items[i], item}] = true
		if u.Artist(item) == u.Artist(items[i]) {
			sameArtistCount++
		}
	}
	return len(transitions), sameArtistCount
}

func TestAutoDJStaysDiverse(t *testing.T) {
	const playCount, maxPerArtist = 500, 60
	// If a host omits Chosen, recommended plays count as organic, and favor playing whole albums.
	for chosen, maxSameArtist := range map[bool]int{true: 50, false: 125} {
		t.Run(fmt.Sprint("chosen ", chosen), func(t *testing.T) {
			runForEachUser(t, func(t *testing.T, u *testUser) {
				seenCount := u.countSeenItems()
				items := u.runAutoDJ(playCount, func(item catalog.Item) {
					u.observe(catalog.Event{Item: item, PlayedMs: 200_000, Chosen: chosen})
				})
				metrics := u.measureDiversity(items)
				transitionCount, sameArtistCount := u.countTransitions(items)
				t.Logf("%d seen items: %+v, %d distinct transitions, %d to the same artist", seenCount, metrics, transitionCount, sameArtistCount)
				if minimum := min(seenCount, playCount) * 2 / 3; metrics.distinctItems < minimum {
					t.Errorf("distinct items = %d, expected at least %d", metrics.distinctItems, minimum)
				}
				if minimum := min(seenCount, 450); transitionCount < minimum {
					t.Errorf("distinct transitions = %d, expected at least %d", transitionCount, minimum)
				}
				if metrics.maxPerArtist > maxPerArtist {
					t.Errorf("plays of the top artist = %d, expected at most %d", metrics.maxPerArtist, maxPerArtist)
				}
				if sameArtistCount > maxSameArtist {
					t.Errorf("same-artist transitions = %d, expected at most %d", sameArtistCount, maxSameArtist)
				}
			})
		})
	}
}

func TestAutoDJStaysDiverseForFourWeeks(t *testing.T) {
	runForEachUser(t, func(t *testing.T, u *testUser) {
		u.fitModel()
		var weeks [4]diversityMetrics
		for week := range weeks {
			var items []catalog.Item
			for range 7 {
				items = append(items, u.runAutoDJ(30, u.recordListen)...)
				u.now += 22 * decay.HourMs
			}
			weeks[week] = u.measureDiversity(items)
			if week == 1 {
				u.fitModel()
			}
		}
		t.Logf("%+v", weeks)
		if first, last := weeks[0].distinctItems, weeks[3].distinctItems; last < first*95/100 {
			t.Errorf("distinct items fell from %d to %d, expected at most 5%% fewer", first, last)
		}
		// The weekly artist count varies by about 10%, so compare two-week sums.
		first, last := weeks[0].distinctArtists+weeks[1].distinctArtists, weeks[2].distinctArtists+weeks[3].distinctArtists
		if last < first*9/10 {
			t.Errorf("distinct artists fell from %d to %d, expected at most 10%% fewer", first, last)
		}
	})
}

func TestSkipDemotesArtistImmediately(t *testing.T) {
	runForEachUser(t, func(t *testing.T, u *testUser) {
		for range 20 {
			skipped := u.recommendItems(1)[0]
			u.recordSkip(skipped)
			next := u.recommendItems(3)
			if actual := countMatches(next, u.matchArtist(u.Artist(skipped))); actual > 0 {
				t.Errorf("%d of the next 3 items are by the skipped artist, expected 0", actual)
			}
			for _, item := range next {
				u.recordListen(item)
			}
		}
	})
}

func TestOrganicSkipKeepsArtistInList(t *testing.T) {
	const skippedItem, successor = 0, 1 // of one artist
	for isChosen, expected := range map[bool]bool{false: true, true: false} {
		c := catalog.New(nil)
		addLibraryTracks(c, 1000)
		u := newTestUser(c, nil, nil)
		for range 10 {
			u.observe(catalog.Event{Item: skippedItem})
			u.observe(catalog.Event{Item: successor})
			for item := catalog.Item(20); item < 1000; item += 20 {
				u.observe(catalog.Event{Item: item})
			}
			u.now += decay.DayMs
		}
		u.observe(catalog.Event{Item: skippedItem, PlayedMs: 3000, Skip: true, Chosen: isChosen})
		if actual := slices.Contains(u.recommendItems(5, withNovelty(0)), successor); actual != expected {
			t.Errorf("after a skip with Chosen %t, the list contains the artist = %t, expected %t", isChosen, actual, expected)
		}
	}
}

func TestListContinuesFromQueue(t *testing.T) {
	runForEachUser(t, func(t *testing.T, u *testUser) {
		matchCount, baselineCount := 0, 0
		for i := 0; i < len(u.events); i += len(u.events) / 20 {
			queue := []catalog.Item{u.events[i].Item, u.events[i+1].Item}
			items := u.recommendItems(3, func(r *rerank.Request) { r.Queue = queue })
			if slices.Contains(items, queue[0]) || slices.Contains(items, queue[1]) {
				t.Errorf("list %v contains an item of queue %v", items, queue)
			}
			hasQueueTag := u.matchTag(u.getFirstTag(queue[1]))
			matchCount += countMatches(items, hasQueueTag)
			baselineCount += countMatches(u.recommendItems(3), hasQueueTag)
		}
		if matchCount <= baselineCount {
			t.Errorf("%d items have the queue's tag, expected more than the %d without a queue", matchCount, baselineCount)
		}
	})
}

func TestBuildListHasNoSideEffects(t *testing.T) {
	runForEachUser(t, func(t *testing.T, u *testUser) {
		query := model.Query{At: u.now, Count: 20}
		expectedPredictions := slices.Clone(u.model.Predict(query))
		expectedItems := u.recommendItems(30)
		if actual := u.recommendItems(30); !slices.Equal(actual, expectedItems) {
			t.Errorf("second list = %v, expected %v", actual, expectedItems)
		}
		if actual := u.model.Predict(query); !slices.Equal(actual, expectedPredictions) {
			t.Errorf("predictions after BuildList = %v, expected %v", actual, expectedPredictions)
		}
	})
}
