package playlog

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/history"
)

type sourceFile struct {
	source string
	plays  []history.Play
}

// createDay returns 8 plays of distinct tracks, 4 minutes apart, from startTime.
func createDay(startTime int64) (plays []history.Play) {
	for i := range int64(8) {
		plays = append(plays, newPlay(fmt.Sprint("t", i), startTime+i*4*minute))
	}
	return plays
}

func TestEachListenCountsOnceInAnyOrder(t *testing.T) {
	const length, day = 200 * second, 24 * hour
	type plays = []history.Play
	inProgress := newTimedPlay("a", 0, 10*second)
	inProgress.Playing = true
	parts := plays{newTimedPlay("a", 0, 20*second), newTimedPlay("a", 10*minute, 80*second), newTimedPlay("a", 30*minute, 100*second)}
	for name, testCase := range map[string]struct {
		files    []sourceFile
		expected []string
	}{
		"paused": {[]sourceFile{{"streams", plays{newTimedPlay("a", 20*minute, length)}}, {"scrobbles", plays{newPlay("a", 0)}}}, []string{"a@1200"}},
		"paused, in two formats": {
			[]sourceFile{{"account", plays{newTimedPlay("a", 20*minute, length)}}, {"streams", plays{newTimedPlay("a", 0, length)}}}, []string{"a@0"},
		},
		"played again on another service": {
			[]sourceFile{{"account", plays{newTimedPlay("a", 20*minute, length+1)}}, {"streams", plays{newTimedPlay("a", 0, length)}}}, []string{"a@0", "a@1200"},
		},
		"rounded to the hour": {
			[]sourceFile{{"Apple Music daily tracks", plays{newTimedPlay("a", 0, length), newTimedPlay("a", hour, length)}}, {"scrobbles", plays{newPlay("a", 40*minute)}}},
			[]string{"a@2400", "a@3600"},
		},
		"played again after another track": {
			[]sourceFile{{"streams", plays{newTimedPlay("a", 20*minute, length)}}, {"scrobbles", plays{newPlay("a", 0), newPlay("b", 4*minute)}}},
			[]string{"a@0", "b@240", "a@1200"},
		},
		"resumed after an older download": {[]sourceFile{{"streams", parts[:1]}, {"streams", plays{newTimedPlay("a", 0, length)}}}, []string{"a@0"}},
		"resumed, and stored in parts":    {[]sourceFile{{"streams", parts}, {"streams", plays{newTimedPlay("a", 0, length)}}}, []string{"a@0"}},
		"resumed, in parts in another format": {
			[]sourceFile{{"account", parts}, {"streams", plays{newTimedPlay("a", second, length)}}, {"scrobbles", plays{newPlay("a", 0)}}}, []string{"a@1"},
		},
		"in progress, then ended": {[]sourceFile{{"", plays{inProgress}}, {"", plays{newTimedPlay("a", 0, length)}}}, []string{"a@0"}},
		"two scrobblers": {
			[]sourceFile{{"scrobbles", plays{newPlay("a", 0), newPlay("a", length)}}, {"scrobbles", plays{newPlay("a", 2*second)}}}, []string{"a@0", "a@200"},
		},
		"the better spelling": {
			[]sourceFile{{"exporter 1", plays{newPlay("Hush, Tidé", 0)}}, {"exporter 2", plays{newPlay("Hush Tide", 0)}}}, []string{"Hush, Tidé@0"},
		},
		"two tables": {
			[]sourceFile{{tableFormat, plays{newPlay("a", 17*second), newPlay("a", 217*second)}}, {tableFormat, plays{newPlay("a", 0), newPlay("a", 3*minute)}}},
			[]string{"a@17", "a@217"},
		},
		"a table that has grown": {
			[]sourceFile{{tableFormat, plays{newPlay("a", 0)}}, {tableFormat, plays{newPlay("a", 0), newPlay("a", length)}}}, []string{"a@0", "a@200"},
		},
		"consecutive tables": {[]sourceFile{{tableFormat, plays{newPlay("a", 0)}}, {tableFormat, plays{newPlay("a", length)}}}, []string{"a@0", "a@200"}},
		"local time, with a partial overlap": {
			[]sourceFile{{".scrobbler.log", createDay(-330 * minute)}, {"scrobbles", createDay(0)[2:5]}}, formatPlays(createDay(0)),
		},
		"local time, across a change of offset": {
			[]sourceFile{
				{".scrobbler.log", slices.Concat(createDay(hour+70*second), createDay(9*day+2*hour+70*second))},
				{"scrobbles", slices.Concat(createDay(second), createDay(9*day+second))},
			},
			formatPlays(slices.Concat(createDay(second), createDay(9*day+second))),
		},
		"local time, with one track in common": {
			[]sourceFile{{".scrobbler.log", createDay(2 * hour)}, {"scrobbles", createDay(0)[:1]}}, formatPlays(append(createDay(0)[:1], createDay(2*hour)...)),
		},
	} {
		t.Run(name, func(t *testing.T) {
			var previous plays
			for range 2 {
				log := must(Open(new(history.MemoryStore)))
				for _, file := range slices.Concat(testCase.files, testCase.files) {
					importPlays(t, log, file.source, file.plays...)
				}
				restored := must(Open(nil))
				restoreExport(t, restored, must(log.Export()))
				for _, log := range []*Log{log, must(Open(log.store)), restored} {
					requirePlays(t, log, testCase.expected...)
				}
				if actual := collectPlays(log); previous != nil && actual[0].PlayedMs != previous[0].PlayedMs {
					t.Errorf("PlayedMs is %d or %d, depending on the order", actual[0].PlayedMs, previous[0].PlayedMs)
				}
				previous = collectPlays(log)
				slices.Reverse(testCase.files)
			}
		})
	}
}

func TestLocalTimesAfterUndoAndRemoval(t *testing.T) {
	log, local := openWithClock(new(history.MemoryStore), new(int64(100*hour))), createDay(2*hour)
	importPlays(t, log, ".scrobbler.log", local...)
	batchID, counts := importPlays(t, log, "scrobbles", createDay(0)[:4]...)
	if counts != (ImportCounts{Duplicates: 4}) {
		t.Errorf("counts %+v", counts)
	}
	requireNoError(t, log.UndoImport(batchID))
	requirePlays(t, log, formatPlays(local)...)

	importPlays(t, log, "scrobbles", createDay(0)[:4]...)
	if removedCount := must(log.RemoveSpan(0, hour)); removedCount != len(local) {
		t.Errorf("removed %d plays, expected %d", removedCount, len(local))
	}
	importPlays(t, log, ".scrobbler.log", local...)
	requirePlays(t, must(Open(log.store)))
}
