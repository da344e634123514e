package rerank_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/ebb/ebb/core/build"
	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/listmodel"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/ranker"
	"github.com/ebb/ebb/core/internal/rerank"
	"github.com/ebb/ebb/core/internal/userstate"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/simulate"
)

const (
	minuteMs = 60 * 1000
)

var allKinds = []mix.Kind{mix.Next, mix.Daily, mix.Forgotten}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// getDataset returns the table of a simulated dataset, and the histories of 3 users who are held out of it.
var getDataset = sync.OnceValues(func() (*table.Table, [][]track.Play) {
	const heldOutUserCount = 30
	dataset := must(simulate.New(simulate.Options{Seed: 7, Listeners: 200, Tracks: 8000, Plays: 300_000, Days: 700}))
	tagsByArtist, options := map[string][]string{}, build.Options{Kind: table.Default, MinListeners: 3}
	for artist, tags := range dataset.Artists() {
		tagsByArtist[artist], options.Catalog = tags, append(options.Catalog, track.Track{Artist: artist, Tags: tags})
	}
	collector := must(build.NewCollector())
	var heldOut [heldOutUserCount][]track.Play
	for userID, play := range dataset.Plays() {
		if userID < heldOutUserCount {
			play.Tags = tagsByArtist[play.Artist]
			heldOut[userID] = append(heldOut[userID], *play)
		} else {
			must(0, collector.Add(fmt.Sprint(userID), play))
		}
	}
	store := must(collector.Sort())
	defer store.Close()
	published, _, err := build.CountTable(context.Background(), store, options)
	histories := [][]track.Play{dataset.SimulateTestUser(6000)}
	for _, plays := range heldOut {
		if len(histories) < 3 && countListenedTracks(plays) > 250 {
			histories = append(histories, plays)
		}
	}
	return must(published, err), histories
})

func countListenedTracks(plays []track.Play) int {
	listened := map[track.Key]bool{}
	for _, play := range plays {
		if !play.IsSkip() {
			listened[play.Key()] = true
		}
	}
	return len(listened)
}

// A testUser is a user with a model, a reranker, and a clock that each play advances.
type testUser struct {
	*catalog.Catalog
	state    *userstate.State
	model    model.Model
	reranker *rerank.Reranker
	events   []catalog.Event
	rules    []history.Rule
	now      int64
}

func newTestUser(c *catalog.Catalog, library []listmodel.LibraryStats, plays []track.Play) *testUser {
	state := userstate.New(c)
	u := &testUser{Catalog: c, state: state, model: ranker.New(state), reranker: rerank.New(c, listmodel.New(c, library)), now: 20_000 * decay.DayMs}
	for _, entry := range library {
		state.AddUnorderedListens(entry.Item, entry.PlayCount, entry.LastPlayedAt)
	}
	u.replay(plays)
	return u
}

func (u *testUser) replay(plays []track.Play) {
	for _, play := range plays {
		u.now = play.At
		u.observe(u.AddPlay(&play))
	}
}

// runForEachUser runs test for each held-out user, with the table and without.
func runForEachUser(t *testing.T, test func(t *testing.T, u *testUser)) {
	published, histories := getDataset()
	for i, plays := range histories {
		for name, optionalTable := range map[string]*table.Table{"with table": published, "without table": nil} {
			t.Run(fmt.Sprintf("user %d %s", i, name), func(t *testing.T) { test(t, newTestUser(catalog.New(optionalTable), nil, plays)) })
		}
	}
}

func (u *testUser) observe(event catalog.Event) {
	event.At = u.now
	u.now += 4 * minuteMs
	u.events = append(u.events, event)
	u.model.Observe(event)
}

func (u *testUser) recordListen(item catalog.Item) {
	u.observe(catalog.Event{Item: item, PlayedMs: 200_000, Chosen: true})
}

func (u *testUser) recordSkip(item catalog.Item) {
	u.observe(catalog.Event{Item: item, PlayedMs: 3000, Chosen: true, Skip: true})
}

func (u *testUser) addRule(subject history.Subject, verdict history.Verdict) {
	u.rules = append(u.rules, history.Rule{Subject: subject, Verdict: verdict})
}

// buildList requests count items with the default settings, as modified by options.
func (u *testUser) buildList(count int, options ...requestOption) []rerank.Recommendation {
	return must(u.reranker.BuildList(u.newQuery(count, options...)))
}

func (u *testUser) newQuery(count int, options ...requestOption) (rerank.UserContext, rerank.Request) {
	request := rerank.Request{Kind: mix.Next, Count: count, At: u.now, Novelty: mix.DefaultNovelty, NoRepeatHours: mix.DefaultNoRepeatHours}
	for _, option := range options {
		option(&request)
	}
	user := rerank.UserContext{Events: u.events, FinalizedCount: len(u.events), Model: u.model, ModelAt: u.now,
		Profile: u.state.Profile(), Rules: rerank.CompileRules(u.Catalog, u.rules)}
	return user, request
}

// recommendItems returns the items of buildList.
func (u *testUser) recommendItems(count int, options ...requestOption) []catalog.Item {
	return extractItems(u.buildList(count, options...))
}

// runAutoDJ requests count items one at a time, and calls play with each before it requests the next.
func (u *testUser) runAutoDJ(count int, play func(catalog.Item)) (items []catalog.Item) {
	for range count {
		item := u.recommendItems(1)[0]
		items = append(items, item)
		play(item)
	}
	return items
}

func (u *testUser) isSeen(item catalog.Item) bool {
	listenCount, _ := u.state.GetListenStats(item)
	return listenCount > 0
}

func (u *testUser) getFirstTag(item catalog.Item) catalog.Tag {
	return slices.Concat(u.Tags(item))[0]
}

func (u *testUser) matchArtist(artist catalog.Artist) func(catalog.Item) bool {
	return func(item catalog.Item) bool { return u.Artist(item) == artist }
}

func (u *testUser) matchTag(tag catalog.Tag) func(catalog.Item) bool {
	return func(item catalog.Item) bool { return u.HasTag(item, tag) }
}

type diversityMetrics struct{ distinctItems, distinctArtists, maxPerArtist int }

func (u *testUser) measureDiversity(items []catalog.Item) (metrics diversityMetrics) {
	distinctItems, artistCounts := map[catalog.Item]bool{}, map[catalog.Artist]int{}
	for _, item := range items {
		distinctItems[item] = true
		artistCounts[u.Artist(item)]++
		metrics.maxPerArtist = max(metrics.maxPerArtist, artistCounts[u.Artist(item)])
	}
	metrics.distinctItems, metrics.distinctArtists = len(distinctItems), len(artistCounts)
	return metrics
}

type requestOption = func(*rerank.Request)

func withKind(kind mix.Kind) requestOption { return func(r *rerank.Request) { r.Kind = kind } }

func withNovelty(novelty float64) requestOption {
	return func(r *rerank.Request) { r.Novelty = novelty }
}

func withMaxPerArtist(limit int) requestOption {
	return func(r *rerank.Request) { r.MaxPerArtist = limit }
}

func withLibraryOnly(r *rerank.Request) { r.LibraryOnly = true }

func withRadio(artist catalog.Artist, tag catalog.Tag, items ...catalog.Item) requestOption {
	return func(r *rerank.Request) { r.Radio = &rerank.Radio{Items: items, Artist: artist, Tag: tag} }
}

func extractItems(list []rerank.Recommendation) (items []catalog.Item) {
	for _, recommendation := range list {
		items = append(items, recommendation.Item)
	}
	return items
}

func countMatches[T any](values []T, matches func(T) bool) (count int) {
	for _, value := range values {
		if matches(value) {
			count++
		}
	}
	return count
}

func isWeak(recommendation rerank.Recommendation) bool { return recommendation.Weak }
