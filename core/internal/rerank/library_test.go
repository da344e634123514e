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

// addLibraryTracks adds count tracks: 10 per album, 2 albums per artist, and 10 artists per genre.
func addLibraryTracks(c *catalog.Catalog, count int) (items []catalog.Item) {
	for i := range count {
		items = append(items, c.AddToLibrary(&track.Track{
			Title: fmt.Sprint("Track ", i), Album: fmt.Sprint("Album ", i/10), Artist: fmt.Sprint("Artist ", i/20),
			Tags: []string{fmt.Sprint("genre ", i/tracksPerGenre)},
		}))
	}
	return items
}

const tracksPerGenre = 200

func TestLibraryOnlyExcludesOtherItems(t *testing.T) {
	runForEachUser(t, func(t *testing.T, u *testUser) {
		for item := catalog.Item(0); int(item) < u.Len(); item += 3 {
			u.AddToLibrary(new(u.Track(item)))
		}
		for _, kind := range allKinds {
			items := u.recommendItems(30, withKind(kind), withLibraryOnly)
			if actual := countMatches(items, u.InLibrary); actual == 0 || actual < len(items) {
				t.Errorf("%s: %d of %d items are in the library, expected all and at least 1", kind, actual, len(items))
			}
		}
	})
}

func TestLibraryStatsGiveAffinityWithoutSequences(t *testing.T) {
	const recentItem, favoriteItem = 0, 7777
	c := catalog.New(nil)
	addLibraryTracks(c, 20_000)
	var library []listmodel.LibraryStats
	for item := catalog.Item(0); item < 100; item += 4 {
		library = append(library, listmodel.LibraryStats{Item: item, PlayCount: 30, LastPlayedAt: 19_500 * decay.DayMs})
	}
	library[recentItem].LastPlayedAt = 20_000*decay.DayMs - decay.HourMs
	u := newTestUser(c, append(library, listmodel.LibraryStats{Item: favoriteItem, Favorite: true}), nil)

	if seen := u.recommendItems(10, withNovelty(0)); len(seen) != 10 || slices.Contains(seen, recentItem) {
		t.Errorf("seen items = %v, expected 10 without item %d", seen, recentItem)
	}
	if forgotten := u.recommendItems(5, withKind(mix.Forgotten)); len(forgotten) != 5 {
		t.Errorf("forgotten items = %v, expected 5", forgotten)
	}
	unseen, causes := u.buildList(22, withNovelty(1)), map[mix.Cause]bool{}
	for _, recommendation := range unseen {
		if genre := recommendation.Item / tracksPerGenre; genre != 0 && genre != favoriteItem/tracksPerGenre || recommendation.Weak {
			t.Errorf("%+v is weak, or not of a played or favorite genre", recommendation)
		}
		for _, reason := range recommendation.Reasons {
			causes[reason.Cause] = true
		}
	}
	if items := extractItems(unseen); !slices.Contains(items, favoriteItem) {
		t.Errorf("unseen items = %v, expected to contain %d", items, favoriteItem)
	}
	for cause, expected := range map[mix.Cause]bool{mix.LikedArtist: true, mix.LikedAlbum: true, mix.LikedTags: true, mix.OwnSequence: false} {
		if causes[cause] != expected {
			t.Errorf("cause %s is present = %t, expected %t", cause, causes[cause], expected)
		}
	}
}

func TestUnrelatedItemsAreWeakAndLast(t *testing.T) {
	c := catalog.New(nil)
	addLibraryTracks(c, 2000)
	if actual := countMatches(newTestUser(c, nil, nil).buildList(20), isWeak); actual != 20 {
		t.Errorf("%d items are weak for a cold-start user, expected 20", actual)
	}
	plays := []track.Play{{Track: c.Track(0), At: decay.DayMs}, {Track: c.Track(1), At: 2 * decay.DayMs}}
	for i, recommendation := range newTestUser(c, nil, plays).buildList(29) {
		// The artist cap allows 2 items by each of the 10 artists of the played genre.
		if expected := i >= 20; recommendation.Weak != expected || (recommendation.Item >= tracksPerGenre) != expected {
			t.Errorf("position %d: %+v, expected weak and of another genre = %t", i, recommendation, expected)
		}
	}
}

func TestListEndsWhenCandidatesAreExhausted(t *testing.T) {
	c := catalog.New(nil)
	u := newTestUser(c, nil, nil)
	if items := u.recommendItems(10); len(items) != 0 {
		t.Errorf("list from an empty catalog = %v, expected none", items)
	}
	addLibraryTracks(c, 500)
	if actual := u.measureDiversity(u.recommendItems(1000, withMaxPerArtist(1000))).distinctItems; actual != 500 {
		t.Errorf("distinct items = %d, expected 500", actual)
	}
}

func BenchmarkBuildList50(b *testing.B) {
	published, histories := getDataset()
	c := catalog.New(published)
	var library []listmodel.LibraryStats
	for i, item := range addLibraryTracks(c, 100_000) {
		if i%3 == 0 {
			library = append(library, listmodel.LibraryStats{Item: item, PlayCount: 1 + i%17, LastPlayedAt: int64(10_000+i%9000) * decay.DayMs})
		}
	}
	u := newTestUser(c, library, histories[0])
	for name, option := range map[string]requestOption{
		"next": withKind(mix.Next), "library": withLibraryOnly, "unseen": withNovelty(1), "daily": withKind(mix.Daily),
		"forgotten": withKind(mix.Forgotten), "radio": withRadio(u.Artist(u.events[0].Item), catalog.None),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				u.buildList(50, option)
			}
		})
	}
}

func TestReusedTentativeIDGetsNewMetadata(t *testing.T) {
	u := newTestUser(catalog.New(nil), nil, nil)
	u.BeginTentative()
	queuedItem := u.AddTentative(&track.Track{Title: "Queued", Artist: "A"})
	u.buildList(1, func(r *rerank.Request) { r.Queue = []catalog.Item{queuedItem} })
	u.Rollback()

	expected := addLibraryTracks(u.Catalog, 1)
	if expected[0] != queuedItem {
		t.Fatalf("new item = %d, expected to reuse ID %d", expected[0], queuedItem)
	}
	if actual := u.recommendItems(1, withLibraryOnly); !slices.Equal(actual, expected) {
		t.Errorf("items = %v, expected %v", actual, expected)
	}
}
