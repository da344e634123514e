package rerank_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/rerank"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/core/track"
)

// simulateTastes returns one session a day, each from one taste. A taste's artists are named after it.
func simulateTastes(artistCounts map[string]int, order []string, hasTags bool) (plays []track.Play) {
	rng := rand.New(rand.NewPCG(3, 4))
	for day := range 120 {
		taste := order[day%len(order)]
		for i := range 15 {
			artist := fmt.Sprint(taste, " ", rng.IntN(artistCounts[taste]))
			play := track.Play{Track: track.Track{Artist: artist, Title: fmt.Sprint("Track ", rng.IntN(12))}, At: int64(19_000+day)*decay.DayMs + int64(i)*4*minuteMs}
			if hasTags {
				play.Tags = []string{taste, "music"}
			}
			plays = append(plays, play)
		}
	}
	return plays
}

func (u *testUser) buildMixes() []rerank.Mix {
	return must(u.reranker.BuildMixes(u.newQuery(mix.DefaultMixLength)))
}

func (u *testUser) getTaste(item catalog.Item) string { return strings.Fields(u.Track(item).Artist)[0] }

func TestMixesKeepUnrelatedTastesApart(t *testing.T) {
	for _, hasTags := range []bool{false, true} {
		plays := simulateTastes(map[string]int{"jazz": 25, "metal": 8, "lullaby": 3}, []string{"jazz", "metal", "jazz", "lullaby", "jazz", "metal"}, hasTags)
		u := newTestUser(catalog.New(nil), nil, plays)
		u.now += decay.DayMs
		var tastes []string
		for _, m := range u.buildMixes() {
			taste := u.getTaste(m.Items[0].Item)
			tastes = append(tastes, taste)
			hasTaste := func(item catalog.Item) bool { return u.getTaste(item) == taste }
			if actual := countMatches(extractItems(m.Items), hasTaste); actual != mix.DefaultMixLength {
				t.Errorf("tags %t: %d items of the %s mix have its taste, expected %d", hasTags, actual, taste, mix.DefaultMixLength)
			}
			if len(m.Artists) != 3 || !strings.HasPrefix(u.ArtistName(m.Artists[0]), taste) {
				t.Errorf("tags %t: the %s mix has the leading artists %v", hasTags, taste, m.Artists)
			}
			if hasTags && u.TagName(m.Tags[0]) != taste {
				t.Errorf("the %s mix has the leading tag %q", taste, u.TagName(m.Tags[0]))
			}
		}
		if expected := []string{"jazz", "metal", "lullaby"}; !slices.Equal(tastes, expected) {
			t.Errorf("tags %t: tastes = %v, expected %v", hasTags, tastes, expected)
		}
	}
}

func TestMixCountIsBetweenOneAndSix(t *testing.T) {
	for tasteCount, expected := range map[int]int{1: 1, 9: mix.MaxMixCount} {
		artistCounts, order := map[string]int{}, []string(nil)
		for i := range tasteCount {
			order = append(order, fmt.Sprint("taste", i))
			artistCounts[order[i]] = 12
		}
		u := newTestUser(catalog.New(nil), nil, simulateTastes(artistCounts, order, false))
		u.now += decay.DayMs
		if actual := len(u.buildMixes()); actual != expected {
			t.Errorf("%d tastes: mix count = %d, expected %d", tasteCount, actual, expected)
		}
	}
	c := catalog.New(nil)
	addLibraryTracks(c, 500)
	if mixes := newTestUser(c, nil, nil).buildMixes(); len(mixes) != 1 || len(mixes[0].Items) != mix.DefaultMixLength {
		t.Errorf("with no history: mixes = %+v, expected one full mix", mixes)
	}
}

func TestUnplayedArtistJoinsTheMixOfItsTags(t *testing.T) {
	c := catalog.New(nil)
	for i := range 20 {
		c.AddToLibrary(&track.Track{Artist: fmt.Sprint("metal unplayed ", i%4), Title: fmt.Sprint("Track ", i), Tags: []string{"metal"}})
	}
	u := newTestUser(c, nil, simulateTastes(map[string]int{"jazz": 10, "metal": 10}, []string{"jazz", "metal"}, true))
	u.now += decay.DayMs
	for _, m := range u.buildMixes() {
		taste, unseenCount := u.getTaste(m.Items[0].Item), len(m.Items)-countMatches(extractItems(m.Items), u.isSeen)
		if expected := map[string]int{"metal": 7}[taste]; unseenCount != expected {
			t.Errorf("the %s mix has %d unseen items, expected %d", taste, unseenCount, expected)
		}
	}
}
