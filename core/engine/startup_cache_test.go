package engine

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/simulate"
)

// A cachingStore implements playlog.CachingStore as the browser's store does.
type cachingStore struct {
	*history.MemoryStore
	cache             []byte
	loadedRecordCount int
}

func newCachingStore() *cachingStore { return &cachingStore{MemoryStore: new(history.MemoryStore)} }

func (s *cachingStore) Load(since history.Version) (history.Snapshot, error) {
	snapshot, err := s.MemoryStore.Load(since)
	s.loadedRecordCount += len(snapshot.Records)
	return snapshot, err
}

func (s *cachingStore) OpenStartupCache() (io.Reader, int) {
	if s.cache == nil {
		return nil, 0
	}
	return bytes.NewReader(s.cache), len(s.cache)
}

func (s *cachingStore) SaveStartupCache(base history.Version, parts [][]byte) {
	if base == s.Version {
		s.cache = slices.Concat(parts...)
	}
}

func (s *cachingStore) CommitAndPurge(base history.Version, drop []int64, add [][]byte) (history.Version, error) {
	version, err := s.Commit(base, drop, add)
	if err == nil {
		s.cache = nil
	}
	return version, err
}

var getLongHistory = sync.OnceValue(func() (plays []Play) {
	for _, play := range requireValue(simulate.New(simulate.DefaultOptions)).SimulateTestUser(3000) {
		plays = append(plays, Play{Play: play})
	}
	return plays
})

// encodeTableOf returns the file of a table that lists the tracks of plays, without artists or rows.
func encodeTableOf(plays []Play) []byte {
	listed := &table.Table{Kind: table.Default}
	for _, play := range plays {
		listed.Titles.Append(play.Title)
		listed.Artist, listed.Popularity = append(listed.Artist, table.None), append(listed.Popularity, 0)
	}
	return requireValue(listed.Encode())
}

// collectResults returns what each kind of query gives after the last play.
func collectResults(e *Engine) map[string]any {
	plays := collectPlays(e, HistoryQuery{})
	at := plays[len(plays)-1].At + 60_000
	return map[string]any{
		"history": plays, "preferences": e.Preferences(), "profile": e.Profile(&at), "predict": e.Predict(Query{At: at, Count: 20}),
		"next":  requireValue(e.Recommend(ListRequest{At: at, Count: 10})),
		"daily": requireValue(e.Recommend(ListRequest{At: at, Count: 10, Kind: mix.Daily})),
	}
}

func assertSameResults(t *testing.T, step string, actual, expected *Engine) {
	t.Helper()
	actualResults := collectResults(actual)
	for name, result := range collectResults(expected) {
		if !reflect.DeepEqual(actualResults[name], result) {
			t.Fatalf("%s: %s differs from that of a replay of the history", step, name)
		}
	}
}

// applyRandomEdit changes the history of e, and returns the name of the edit and the plays that are not yet recorded.
func applyRandomEdit(e *Engine, rng *rand.Rand, future []Play) (name string, remaining []Play) {
	plays := collectPlays(e, HistoryQuery{})
	recent := plays[len(plays)-1-rng.IntN(40)]
	switch rng.IntN(8) {
	case 0:
		requireValue(e.RemovePlay(recent.Play))
		return "a removal of a recent play", future
	case 1:
		requireValue(e.RemovePlay(plays[rng.IntN(len(plays))].Play))
		return "a removal of any play", future
	case 2:
		recent.Timed, recent.PlayedMs = true, 2000
		requireNoError(e.Update(recent))
		return "an update", future
	case 3:
		verdict := []history.Verdict{history.Pin, history.Block, history.Lift, history.Forget}[rng.IntN(4)]
		requireNoError(e.SetRule(history.Rule{Artist: recent.Artist, Verdict: verdict, At: recent.At}))
		return "a rule", future
	}
	count := 1 + rng.IntN(60)
	requireNoError(e.Record(future[:count]...))
	return "a record", future[count:]
}

func TestIncrementalStateEqualsReplay(t *testing.T) {
	rng, store, future := rand.New(rand.NewPCG(1, 2)), new(history.MemoryStore), getLongHistory()
	options := Options{Store: store, ManualFit: true}
	e := openEngine(t, options)
	requireNoError(e.Record(future[:700]...))
	future = future[700:]
	for step := range 70 {
		var name string
		name, future = applyRandomEdit(e, rng, future)
		assertSameResults(t, fmt.Sprintf("step %d, %s", step, name), e, openEngine(t, options))
	}
}

func TestStartupCacheEqualsReplay(t *testing.T) {
	rng, store, future := rand.New(rand.NewPCG(3, 4)), newCachingStore(), getLongHistory()
	options := Options{Store: store, ManualFit: true, TableFile: encodeTableOf(future[:50])}
	requireNoError(openEngine(t, options).Record(future[:1200]...))
	future = future[1200:]
	restoredCount := 0
	for step := range 40 {
		e := openEngine(t, options)
		if step%2 == 0 {
			e.SaveStartupCache()
		}
		var name string
		switch name, future = applyRandomEdit(e, rng, future); step % 10 {
		case 3:
			late := future[0]
			late.At = getLongHistory()[900].At + int64(step)
			requireNoError(e.Record(late))
		case 5:
			future[0].Track = getLongHistory()[step].Track
			future[0].Tags = []string{"a new tag"}
		case 7:
			options.TableFile = encodeTableOf(future[:50])
		}
		e.SaveStartupCache()
		if store.cache != nil {
			restoredCount++
		}
		replayed := openEngine(t, Options{Store: store.MemoryStore, ManualFit: true, TableFile: options.TableFile})
		assertSameResults(t, fmt.Sprintf("step %d, %s", step, name), openEngine(t, options), replayed)
	}
	if restoredCount < 20 {
		t.Errorf("only %d of 40 visits had a cache", restoredCount)
	}
}

func openCachedEngine(t *testing.T) (*Engine, Options, *cachingStore) {
	store := newCachingStore()
	options := Options{Store: store, ManualFit: true}
	e := openEngine(t, options)
	requireNoError(e.Record(getLongHistory()[:1500]...))
	e.SaveStartupCache()
	return e, options, store
}

func TestOpenLoadsOnlyRecordsAfterStartupCache(t *testing.T) {
	e, options, store := openCachedEngine(t)
	requireNoError(e.Record(getLongHistory()[1500]))
	store.loadedRecordCount = 0
	if plays := openEngine(t, options).Status().Plays; plays != 1501 || store.loadedRecordCount != 1 {
		t.Errorf("got %d plays after loading %d records, expected 1501 and 1", plays, store.loadedRecordCount)
	}
}

func TestDamagedStartupCacheIsRebuilt(t *testing.T) {
	e, options, store := openCachedEngine(t)
	store.cache[len(store.cache)/2]++
	reopened := openEngine(t, options)
	assertSameResults(t, "with a damaged cache", reopened, e)
	reopened.SaveStartupCache()
	store.loadedRecordCount = 0
	if openEngine(t, options); store.loadedRecordCount != 0 {
		t.Errorf("the next visit loaded %d records, expected none", store.loadedRecordCount)
	}
}

func TestStartupCacheHasNoNameThatStoreLacks(t *testing.T) {
	secret := newPlay("Secret", 1)
	rule := history.Rule{Track: &track.Track{Title: "Secret"}, Verdict: history.Block}
	cases := map[string]func(*Engine){
		"a removed play": func(e *Engine) { requireNoError(e.Record(secret)) },
		"a lifted rule":  func(e *Engine) { requireNoError(e.SetRule(rule)) },
		"a paused play": func(e *Engine) {
			requireNoError(e.EditSettings(func(settings *history.Settings) { settings.Paused = true }))
			requireNoError(e.Record(secret))
		},
		"a library track": func(e *Engine) { requireNoError(e.SetLibrary([]LibraryTrack{{Track: secret.Track}})) },
		"a queued track": func(e *Engine) {
			requireValue(e.Recommend(ListRequest{At: 1, Count: 1, Queue: []track.Track{{Title: "Secret", Artist: "Secret", Tags: []string{"Secret"}}}}))
		},
	}
	for name, addSecret := range cases {
		store := newCachingStore()
		options := Options{Store: store, ManualFit: true}
		e := openEngine(t, options)
		requireNoError(e.Record(getLongHistory()[:1500]...))
		addSecret(e)
		e.SaveStartupCache()
		if isStored := name == "a removed play" || name == "a lifted rule"; bytes.Contains(store.cache, []byte("Secret")) != isStored {
			t.Errorf("%s: the cache has the name: got %t, expected %t", name, !isStored, isStored)
		}
		requireValue(e.RemovePlay(secret.Play))
		requireNoError(e.SetRule(history.Rule{Subject: rule.Subject, Verdict: history.Lift}))
		for _, saver := range []*Engine{e, openEngine(t, options)} {
			if saver.SaveStartupCache(); bytes.Contains(store.cache, []byte("Secret")) {
				t.Errorf("%s is in the cache", name)
			}
		}
		if store.cache == nil {
			t.Errorf("%s: the next visit saved no cache", name)
		}
	}
}

func TestRemovalOfRecentRepeatRetainsUserState(t *testing.T) {
	e, _, _ := openCachedEngine(t)
	repeated := getLongHistory()[1499]
	repeated.At += 300_000
	requireNoError(e.Record(repeated))
	user := e.derived.GetUser()
	requireValue(e.RemovePlay(repeated.Play))
	if e.derived.GetUser() != user || user.State.Len() != 1500 {
		t.Errorf("the user state was replaced, or has %d plays instead of 1500", user.State.Len())
	}
}

func TestStartupCacheIsSavedAgainAfterListModelRefit(t *testing.T) {
	e, options, store := openCachedEngine(t)
	requireNoError(e.Record(getLongHistory()[1500:1600]...))
	request := ListRequest{At: getLongHistory()[1600].At + 2*minutesInDay*minuteMs, Count: 5}
	for visit, expected := range []bool{true, false} {
		previousCache, e := store.cache, openEngine(t, options)
		requireValue(e.Recommend(request))
		e.SaveStartupCache()
		if isSaved := &store.cache[0] != &previousCache[0]; isSaved != expected {
			t.Errorf("visit %d: the cache was saved: got %t, expected %t", visit, isSaved, expected)
		}
	}
}
