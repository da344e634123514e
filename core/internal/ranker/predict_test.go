package ranker_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/ranker"
	"github.com/ebb/ebb/core/internal/userstate"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
)

func TestTableServesShortHistories(t *testing.T) {
	for expected, history := range map[string][]string{
		"c0": nil,                            // the most popular
		"b0": {"a0"},                         // the global successor
		"a1": {"a0", "b0", "a7", "a8", "a9"}, // cold items, by an artist in the table
	} {
		user := newScriptedUser(newSmallTable())
		user.addListens(history...)
		predictions := user.predictNow(model.Query{Count: 1, UnseenOnly: true})
		if actual := user.catalog.Track(predictions[0].Item).Title; actual != expected {
			t.Errorf("after %v: top item = %s, expected %s", history, actual, expected)
		}
	}
}

func TestEmptyCatalogHasNoPredictions(t *testing.T) {
	if actual := newScriptedUser(nil).predictNow(model.Query{Count: 10}); len(actual) != 0 {
		t.Errorf("predictions = %v, expected none", actual)
	}
}

func TestContextDisambiguatesPlaylists(t *testing.T) {
	for expected, prefix := range map[string][]string{"d0": {"a0", "b0", "x0"}, "h0": {"e0", "f0", "x0"}} {
		user := newScriptedUser(nil)
		for range 4 {
			user.addListens("a0", "b0", "x0", "d0", "i0")
			user.advanceDay()
			user.addListens("e0", "f0", "x0", "h0", "j0")
			user.advanceDay()
		}
		user.addListens(prefix...)
		if actual := user.predictTopTitle(); actual != expected {
			t.Errorf("after %v: top item = %s, expected %s", prefix, actual, expected)
		}
	}
}

func TestUnseenAlbumIsPredictedInTrackOrder(t *testing.T) {
	user, titles := newScriptedUser(nil), generateNames("a", 7)
	for _, trackNumber := range []int{5, 2, 6, 4, 1, 3} {
		user.catalog.AddToLibrary(&track.Track{Artist: "a", Title: titles[trackNumber], Album: "First", TrackNumber: trackNumber})
	}
	user.addListens("a1", "a2", "a3")
	if actual := user.predictTopTitle(); actual != "a4" {
		t.Errorf("top item = %s, expected a4", actual)
	}
}

func TestSharedTagsRankColdItems(t *testing.T) {
	user := newScriptedUser(nil)
	addPage := func(title string, tags ...string) catalog.Item {
		return user.catalog.AddToLibrary(&track.Track{Title: title, Tags: tags})
	}
	noMatch, oneMatch, twoMatches := addPage("Rye", "bread", "baking"), addPage("Tides", "sea", "maps"), addPage("Waders", "sea", "birds")
	user.model.Observe(catalog.Event{At: user.now, Item: addPage("Terns", "sea", "birds")})
	var actual []catalog.Item
	for _, prediction := range user.predictNow(model.Query{Count: 5, UnseenOnly: true}) {
		actual = append(actual, prediction.Item)
	}
	if expected := []catalog.Item{twoMatches, oneMatch, noMatch}; !slices.Equal(actual, expected) {
		t.Errorf("items = %v, expected %v", actual, expected)
	}
}

func TestFilterPreservesOrderAndProbability(t *testing.T) {
	c, events := simulateUser(t, 3000)
	m, at := observeEvents(c, events), events[len(events)-1].At
	isEven := func(item catalog.Item) bool { return item%2 == 0 }
	expected := slices.DeleteFunc(m.Predict(model.Query{At: at, Count: 20}), func(p model.Prediction) bool { return !isEven(p.Item) })
	if actual := m.Predict(model.Query{At: at, Count: len(expected), Filter: isEven}); len(actual) == 0 || !slices.Equal(actual, expected) {
		t.Errorf("filtered predictions = %v, expected %v", actual, expected)
	}
}

func TestFullRankingContainsEachItemOnce(t *testing.T) {
	c, events := simulateUser(t, 3000)
	predictions := observeEvents(c, events).Predict(model.Query{Count: 1 << 30})
	seen, total := map[catalog.Item]bool{}, 0.0
	for i, prediction := range predictions {
		if seen[prediction.Item] || prediction.Probability <= 0 || i > 0 && prediction.Probability > predictions[i-1].Probability {
			t.Fatalf("rank %d: %v is a duplicate, not positive, or out of order", i, prediction)
		}
		seen[prediction.Item] = true
		total += prediction.Probability
	}
	if len(predictions) != c.Len() || total > 1.001 {
		t.Errorf("%d items with total probability %v, expected %d with at most 1", len(predictions), total, c.Len())
	}
}

func TestRollbackRestoresPredictions(t *testing.T) {
	c, events := simulateUser(t, 2000)
	m, query := observeEvents(c, events[:1500]), model.Query{At: events[1500].At, Count: 30}
	expected := m.Predict(query)
	for _, event := range events[1500:] {
		m.ObserveTentative(event)
	}
	if slices.Equal(m.Predict(query), expected) {
		t.Error("tentative events did not change the predictions")
	}
	m.Rollback()
	if actual := m.Predict(query); !slices.Equal(actual, expected) {
		t.Errorf("predictions after Rollback = %v, expected %v", actual, expected)
	}
}

func TestBatchObserveEqualsIncrementalObserve(t *testing.T) {
	c, events := simulateUser(t, 6000)
	batch, query := ranker.New(userstate.New(c)), model.Query{At: events[len(events)-1].At, Count: 30}
	batch.Observe(events...)
	if actual, expected := batch.Predict(query), observeEvents(c, events).Predict(query); !slices.Equal(actual, expected) {
		t.Errorf("predictions after one Observe call = %v, expected %v", actual, expected)
	}
}

func TestUnorderedListensRankWithoutPlays(t *testing.T) {
	user := newScriptedUser(nil)
	for i, name := range generateNames("a", 300) {
		user.state.AddUnorderedListens(user.internItem(name), 1+i%150, 0)
	}
	if listenCount, _ := user.state.GetListenStats(user.predictNow(model.Query{Count: 1})[0].Item); listenCount < 100 {
		t.Errorf("the top item has %d listens, expected 100 to 150", listenCount)
	}
}

func TestChosenPlaysAddNoTransition(t *testing.T) {
	user := newScriptedUser(nil)
	for range 2 {
		user.addListens("a0", "b0")
		user.advanceDay()
	}
	for range 10 {
		user.addListens("a0")
		user.addPlays(catalog.Event{Chosen: true}, 3*decay.MinuteMs, "c0")
		user.advanceDay()
	}
	user.addListens("a0")
	if organic, chosen := user.predictProbability("b0"), user.predictProbability("c0"); organic < 2*chosen {
		t.Errorf("probability of the organic successor = %v, expected at least twice the chosen successor's %v", organic, chosen)
	}
}

func TestExplainReportsCauseAndSource(t *testing.T) {
	user := newScriptedUser(newSmallTable())
	for range 3 {
		user.addListens("x0", "y0", "z0")
		user.advanceDay()
	}
	for _, test := range []struct {
		source, item string
		cause        model.Cause
	}{{"y0", "z0", model.OwnSequence}, {"a0", "b0", model.CrowdSequence}} {
		user.addListens(test.source)
		user.predictNow(model.Query{Count: 1})
		actual := user.model.Explain(user.internItem(test.item))
		if len(actual) == 0 || actual[0].Cause != test.cause || actual[0].Source != user.internItem(test.source) {
			t.Errorf("Explain(%s) = %v, expected %v from %s first", test.item, actual, test.cause, test.source)
		}
	}
}

func TestRelatedRowYieldsUnseenItem(t *testing.T) {
	published := newSmallTable()
	for range 20 {
		published.Titles.Append(fmt.Sprint("popular", published.Len()))
		published.Artist, published.Popularity = append(published.Artist, 2), append(published.Popularity, 50)
	}
	published.Related.Append(nil)
	published.Related.Append([]table.Entry{{To: 2, Weight: 0.8}})
	user := newScriptedUser(published)
	user.addListens("a1")
	related := user.internItem("b0")
	isRelated := func(prediction model.Prediction) bool { return prediction.Item == related }
	if predictions := user.predictNow(model.Query{Count: 20, UnseenOnly: true, NoBackfill: true}); !slices.ContainsFunc(predictions, isRelated) {
		t.Errorf("predictions = %v, expected them to include item %d", predictions, related)
	}
}

func TestItemsOfOneArtistAreScoredByTheirOwnTags(t *testing.T) {
	user := newScriptedUser(nil)
	for _, item := range [][2]string{{"a0", "jazz"}, {"b0", "rock"}, {"b1", "jazz"}, {"b2", "rock"}} {
		user.catalog.AddToLibrary(&track.Track{Artist: item[0][:1], Title: item[0], Tags: item[1:]})
	}
	user.addListens("a0")
	// The extractor caches features by artist, which must not give b0, b1 and b2 one score.
	probabilities, query := map[string]float64{}, model.Query{Count: 4, ExtraCandidates: []catalog.Item{user.internItem("b0"), user.internItem("b2")}}
	for _, prediction := range user.predictNow(query) {
		probabilities[user.catalog.Track(prediction.Item).Title] = prediction.Probability
	}
	if probabilities["b1"] <= probabilities["b0"] || probabilities["b0"] != probabilities["b2"] {
		t.Errorf("probabilities = %v, expected b1 > b0 = b2", probabilities)
	}
}
