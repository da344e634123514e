package engine

import (
	"maps"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/track"
)

func newLibraryTrack(id, artist, title string) LibraryTrack {
	return LibraryTrack{Track: track.Track{ID: track.ID{Text: id}, Artist: artist, Title: title}}
}

// listOfferedTitles returns the sorted titles of a list that has room for the whole library.
func listOfferedTitles(e *Engine) (titles []string) {
	for _, recommendation := range requireValue(e.Recommend(ListRequest{At: 1e12, Count: 100})) {
		titles = append(titles, recommendation.Title)
	}
	slices.Sort(titles)
	return slices.Compact(titles)
}

func TestArtistBlockCoversJointCreditsButNotSingleNames(t *testing.T) {
	e := openEngine(t, Options{})
	var tracks []LibraryTrack
	for _, credit := range []string{
		"Mara", "The Mára", "Mara & Umi", "Umi, Mara", "Umi x Mara", "Umi / Mara", "Umi • Mara", "Reed & Tern Roe",
		"Simon", "Simon & Garfunkel", "Ash & Elm", "AC", "AC/DC", "Marram",
	} {
		tracks = append(tracks, newLibraryTrack("NULL", credit, credit))
	}
	requireNoError(e.SetLibrary(tracks))
	for _, artist := range []string{"mara", "Tern Roe", "Simon", "Ash", "AC"} {
		requireNoError(e.SetRule(history.Rule{Subject: history.Subject{Artist: artist}, Verdict: history.Block}))
	}
	if actual, expected := listOfferedTitles(e), []string{"AC/DC", "Ash & Elm", "Marram", "Simon & Garfunkel"}; !slices.Equal(actual, expected) {
		t.Errorf("offered %q, expected %q", actual, expected)
	}
}

func TestTrackBlockSurvivesRenumbering(t *testing.T) {
	e := openEngine(t, Options{})
	blocked := newLibraryTrack("1", "Mara", "Neap")
	requireNoError(e.Record(Play{Play: track.Play{Track: blocked.Track, At: 1}}))
	requireNoError(e.SetRule(history.Rule{Subject: history.Subject{Track: &blocked.Track}, Verdict: history.Block}))
	for _, ids := range [][2]string{{"1", "2"}, {"2", "1"}, {"8", "9"}} {
		requireNoError(e.SetLibrary([]LibraryTrack{newLibraryTrack(ids[0], "Mara", "Neap"), newLibraryTrack(ids[1], "Mara", "Ford")}))
		if actual := listOfferedTitles(e); !slices.Equal(actual, []string{"Ford"}) {
			t.Errorf("with the IDs %q, offered %q, expected only Ford", ids, actual)
		}
	}
}

func TestBlocksOnTwoCopiesCoverBoth(t *testing.T) {
	e := openEngine(t, Options{})
	tracks := []LibraryTrack{newLibraryTrack("1", "Mara", "Neap"), newLibraryTrack("2", "Mara", "Neap"), newLibraryTrack("3", "Mara", "Ford")}
	requireNoError(e.SetLibrary(tracks))
	for i := range 2 {
		requireNoError(e.SetRule(history.Rule{Subject: history.Subject{Track: &tracks[i].Track}, Verdict: history.Block}))
	}
	if actual := listOfferedTitles(e); !slices.Equal(actual, []string{"Ford"}) {
		t.Errorf("offered %q, expected only Ford", actual)
	}
}

func TestAmbiguousPlayDoesNotDependOnArrivalOrder(t *testing.T) {
	var plays []Play
	for minute, album := range []string{"Shore", "Hill", ""} {
		plays = append(plays, newPlay("Intro", int64(minute)))
		plays[minute].Album = album
	}
	for _, order := range [][]int{{0, 1, 2}, {1, 2, 0}, {2, 1, 0}} {
		e := openEngine(t, Options{})
		for _, i := range order {
			requireNoError(e.Record(plays[i]))
			e.Profile(nil) // builds the catalog
		}
		timeline, playCounts := e.derived.GetTimeline(), map[string]int{}
		for _, event := range timeline.Events {
			playCounts[timeline.Catalog.Track(event.Item).Album]++
		}
		if expected := map[string]int{"Shore": 2, "Hill": 1}; !maps.Equal(playCounts, expected) {
			t.Errorf("in the order %v, plays by album = %v, expected %v", order, playCounts, expected)
		}
	}
}

func TestLibraryAdditionClaimsEarlierPlays(t *testing.T) {
	e := openEngine(t, Options{})
	played := newLibraryTrack("1", "Mara", "Neap")
	requireNoError(e.Record(Play{Play: track.Play{Track: played.Track, At: 1}}))
	e.Profile(nil) // builds the catalog
	requireNoError(e.AddToLibrary([]LibraryTrack{newLibraryTrack("7", "Mara", "Neap")}))
	if timeline := e.derived.GetTimeline(); !timeline.Catalog.InLibrary(timeline.Events[0].Item) {
		t.Error("the play under the old ID is not a play of the library's track")
	}
}
