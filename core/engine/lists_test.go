package engine

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/core/track"
)

const (
	minuteMs     = 60_000
	minutesInDay = 24 * 60
	startMinute  = 20_000 * minutesInDay
)

// newLibrary returns tracks of 3 to 5 minutes: 10 for each artist, whose albums are from 1980 on.
func newLibrary(count int) (library []LibraryTrack) {
	for i := range count {
		library = append(library, LibraryTrack{Track: track.Track{
			Title: fmt.Sprintf("Track %03d", i), Artist: fmt.Sprintf("Artist %02d", i/10), Album: fmt.Sprint("Album ", i/10),
			ID: track.ID{Text: fmt.Sprint("id", i)}, Year: 1980 + i/10, DurationMs: int64(3+i%3) * minuteMs,
		}})
	}
	return library
}

func openWithLibrary(t *testing.T, library []LibraryTrack) *Engine {
	e := openEngine(t, Options{ManualFit: true})
	requireNoError(e.SetLibrary(slices.Clone(library)))
	return e
}

// recordSession records tracks 4 minutes apart, and returns the time after the last.
func recordSession(e *Engine, minute int64, tracks []LibraryTrack) int64 {
	for i := range tracks {
		requireNoError(e.Record(Play{Play: track.Play{Track: tracks[i].Track, At: (minute + 4*int64(i)) * minuteMs}}))
	}
	return (minute + 4*int64(len(tracks))) * minuteMs
}

func listTitles(e *Engine, request ListRequest) (titles []string) {
	for _, r := range requireValue(e.Recommend(request)) {
		titles = append(titles, r.Title)
	}
	return titles
}

func countCommon(a, b []string) int {
	return len(slices.DeleteFunc(slices.Clone(a), func(title string) bool { return !slices.Contains(b, title) }))
}

// checkAutoDJNeverRepeats plays recommendations one at a time for five hours.
func checkAutoDJNeverRepeats(t *testing.T, e *Engine) {
	t.Helper()
	isPlayed := map[string]bool{}
	for i := range int64(75) {
		at := (startMinute + 4*i) * minuteMs
		next := requireValue(e.Recommend(ListRequest{At: at, Count: 1}))[0]
		if isPlayed[next.Title] {
			t.Fatalf("%q is repeated at index %d", next.Title, i)
		}
		isPlayed[next.Title] = true
		requireNoError(e.Record(Play{Play: track.Play{Track: next.Track, At: at, Chosen: true}}))
	}
}

func TestCopiesOfOneRecordingAreNotRepeated(t *testing.T) {
	library := newLibrary(80)
	for _, copied := range newLibrary(80) {
		copied.ID.Text += " copy"
		library = append(library, copied)
	}
	e := openWithLibrary(t, library)
	if titles := listTitles(e, ListRequest{Count: 200, Settings: history.Settings{MaxPerArtist: new(99)}}); len(titles) != 80 {
		t.Errorf("the list has %d tracks, expected each of the 80 recordings once", len(titles))
	}
	checkAutoDJNeverRepeats(t, e)
}

func TestFutureDatedPlayKeepsNoRepeatWindow(t *testing.T) {
	library := newLibrary(80)
	e := openWithLibrary(t, library)
	recordSession(e, startMinute-3*minutesInDay, library[:30])
	recordSession(e, startMinute+400*minutesInDay, library[:1])
	checkAutoDJNeverRepeats(t, e)
}

func TestLibraryWithoutTagsGetsItsShareOfUnplayedTracks(t *testing.T) {
	library := newLibrary(900)
	e := openWithLibrary(t, library)
	at := recordSession(e, startMinute, library[:200]) + 2*minutesInDay*minuteMs
	for _, kind := range []mix.Kind{mix.Next, mix.Daily} {
		titles := listTitles(e, ListRequest{At: at, Count: 20, Kind: kind})
		if unplayed := slices.DeleteFunc(titles, func(title string) bool { return title < library[200].Title }); len(unplayed) != 6 {
			t.Errorf("%s: unplayed tracks = %q, expected 6", kind, unplayed)
		}
	}
}

func TestFirstListIsVariedSample(t *testing.T) {
	e := openWithLibrary(t, newLibrary(900))
	titles := listTitles(e, ListRequest{At: startMinute * minuteMs, Count: 30})
	ascendingCount, countsByThird := 0, map[byte]int{}
	for i, title := range titles[1:] {
		if titles[i] < title {
			ascendingCount++
		}
		countsByThird[(title[len("Track ")]-'0')/3]++
	}
	if ascendingCount < 8 || ascendingCount > 21 || min(countsByThird[0], countsByThird[1], countsByThird[2]) < 3 {
		t.Errorf("the list is ordered, or is not spread over the library: %q", titles)
	}
}

func TestNewSessionDoesNotReplayLastSession(t *testing.T) {
	library := newLibrary(300)
	var lastTitles []string
	e, shuffled := openWithLibrary(t, library), make([]LibraryTrack, 100)
	for i := range shuffled {
		shuffled[i] = library[i*31%300]
	}
	for day := range int64(10) {
		recordSession(e, startMinute+day*minutesInDay, shuffled[day%5*20:][:20])
	}
	for _, played := range shuffled[80:] {
		lastTitles = append(lastTitles, played.Title)
	}
	titles := listTitles(e, ListRequest{At: (startMinute + 10*minutesInDay) * minuteMs, Count: 20, Settings: history.Settings{Novelty: new(0.0)}})
	if commonCount := countCommon(titles, lastTitles); len(titles) != 20 || commonCount > 4 {
		t.Errorf("%d of %d tracks are from the last session, expected at most its share of 4", commonCount, len(titles))
	}
}

func TestListIsSameBeforeAndAfterFitAndReload(t *testing.T) {
	source, store, plays := openEngine(t, Options{ManualFit: true}), new(history.MemoryStore), getSimulatedPlays()
	requireNoError(source.Record(plays...))
	e := openEngine(t, Options{Store: store, ManualFit: true})
	requireValue(e.Import(t.Context(), newTextFile("export", string(requireValue(source.Export()))), ImportOptions{}))
	request := ListRequest{At: plays[len(plays)-1].At + minuteMs, Count: 20}
	expected := requireValue(e.Recommend(request))
	requireValue(e.Fit())
	if actual := requireValue(openEngine(t, Options{Store: store}).Recommend(request)); len(actual) != 20 || !reflect.DeepEqual(actual, expected) {
		t.Errorf("after a fit and a reload, the list is %v, expected %v", actual, expected)
	}
}

func TestLongSpeechIsLeftOutUnlessRequested(t *testing.T) {
	e, minute := openEngine(t, Options{ManualFit: true}), int64(startMinute)
	record := func(artist, title string, playedMinutes int64) {
		play := track.Play{Track: track.Track{Artist: artist, Title: title}, At: minute * minuteMs, PlayedMs: playedMinutes * minuteMs, Timed: true}
		requireNoError(e.Record(Play{Play: play}))
		minute += playedMinutes
	}
	for i := range 12 {
		record(fmt.Sprint("Band ", i/4), fmt.Sprint("Song ", i), 4)
	}
	record("Band 0", "Song of a whole side", 23)
	record("Talk Show", "Episode 1", 55)
	record("Talk Show", "Episode 2", 48)
	record("Talk Show", "Episode 3, abandoned", 6)
	record("Lecturer", "Episode on tides", 90)

	request := ListRequest{At: (minute + minutesInDay) * minuteMs, Count: 50, Settings: history.Settings{MaxPerArtist: new(50)}}
	titles := listTitles(e, request)
	if len(titles) != 13 || slices.ContainsFunc(titles, func(title string) bool { return strings.HasPrefix(title, "Episode") }) {
		t.Errorf("list = %q, expected the 13 songs", titles)
	}
	request.Filter.Artists = []string{"talk show"}
	if titles := listTitles(e, request); len(titles) != 3 {
		t.Errorf("list for the show = %q, expected its 3 episodes", titles)
	}
}

func TestDurationLimitsList(t *testing.T) {
	e := openWithLibrary(t, newLibrary(300))
	for _, durationMs := range []int64{2 * minuteMs, 45 * minuteMs, 300 * minuteMs} {
		var totalMs int64
		for _, r := range requireValue(e.Recommend(ListRequest{DurationMs: durationMs})) {
			totalMs += r.DurationMs
		}
		if totalMs > durationMs || totalMs <= durationMs-3*minuteMs {
			t.Errorf("DurationMs %d: total = %d, expected less than one track below it", durationMs, totalMs)
		}
	}
	if titles := listTitles(e, ListRequest{DurationMs: 300 * minuteMs, Count: 4}); len(titles) != 4 {
		t.Errorf("with a Count of 4, the list is %q", titles)
	}
}

func TestFilterAndExcludeRestrictList(t *testing.T) {
	library := newLibrary(300)
	library[25].Tags, library[125].Tags, library[7].Artist = []string{"Dub"}, []string{"dub"}, "Artist 00 feat. Guest"
	e := openWithLibrary(t, library)
	for name, test := range map[string]struct {
		request  ListRequest
		expected []int // indexes in library
	}{
		"artist":          {ListRequest{Filter: Filter{Artists: []string{"ARTIST 01"}}}, []int{10, 11, 12, 13, 14, 15, 16, 17, 18, 19}},
		"featured artist": {ListRequest{Filter: Filter{Artists: []string{"guest", "Unknown"}}}, []int{7}},
		"tag":             {ListRequest{Filter: Filter{Tags: []string{"DUB"}}}, []int{25, 125}},
		"unknown tag":     {ListRequest{Filter: Filter{Tags: []string{"ska"}}}, nil},
		"tag and years":   {ListRequest{Filter: Filter{Tags: []string{"dub"}, Years: []mix.YearRange{{From: 1990, To: 1992}}}}, []int{125}},
		"tag and exclude": {ListRequest{Filter: Filter{Tags: []string{"dub"}}, Exclude: []track.Track{library[125].Track}}, []int{25}},
	} {
		var expected []string
		for _, index := range test.expected {
			expected = append(expected, library[index].Title)
		}
		test.request.Count = 20
		if actual := slices.Sorted(slices.Values(listTitles(e, test.request))); !slices.Equal(actual, expected) {
			t.Errorf("%s: list = %q, expected %q", name, actual, expected)
		}
	}
}

func TestAnotherSeedGivesAnotherList(t *testing.T) {
	e, plays := openEngine(t, Options{ManualFit: true}), getSimulatedPlays()
	requireNoError(e.Record(plays...))
	for _, kind := range []mix.Kind{mix.Next, mix.Daily} {
		request := ListRequest{At: plays[len(plays)-1].At + minuteMs, Count: 20, Kind: kind, Seed: 1}
		first, repeated := listTitles(e, request), listTitles(e, request)
		request.Seed = 2
		if commonCount := countCommon(first, listTitles(e, request)); !slices.Equal(first, repeated) || commonCount > 10 {
			t.Errorf("%s: one seed gives %q and %q, and the next seed has %d tracks in common", kind, first, repeated, commonCount)
		}
	}
}

func TestArtistRadioOpensWithItsArtistAndVariesByDay(t *testing.T) {
	e, plays := openEngine(t, Options{ManualFit: true}), getSimulatedPlays()
	requireNoError(e.Record(plays...))
	commonCount, totalCount := 0, 0
	for _, play := range slices.DeleteFunc(slices.Clone(plays[:40]), func(p Play) bool { return p.IsSkip() }) {
		request := ListRequest{At: plays[len(plays)-1].At + minutesInDay*minuteMs, Count: 10, Radio: &Radio{Artist: play.FirstArtist()}}
		if first := requireValue(e.Recommend(request))[0]; first.FirstArtist() != play.FirstArtist() {
			t.Errorf("the radio of %q opens with %q", play.FirstArtist(), first.Artist)
		}
		today := listTitles(e, request)
		request.At += minutesInDay * minuteMs
		commonCount, totalCount = commonCount+countCommon(today, listTitles(e, request)), totalCount+len(today)
	}
	if commonCount > totalCount/2 {
		t.Errorf("%d of %d tracks return the next day, expected at most half", commonCount, totalCount)
	}
}
