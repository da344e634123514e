package playlog

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/track"
)

func TestRemovalOutlastsImportsAndRetainsNoName(t *testing.T) {
	const start = 10 * hour
	secret := withArtist("Hidden Name", newTimedPlay("Secret", start, 200*second))
	streams := []history.Play{newTimedPlay("a", 0, 200*second), secret, newTimedPlay("b", 20*hour, 200*second)}
	for name, remove := range map[string]func(*Log) (int, error){
		"play":  func(log *Log) (int, error) { return log.RemovePlay(secret.Play) },
		"track": func(log *Log) (int, error) { return log.RemoveTrack(secret.Track) },
		"span":  func(log *Log) (int, error) { return log.RemoveSpan(start, start+1) },
	} {
		t.Run(name, func(t *testing.T) {
			store := new(history.MemoryStore)
			log := openWithClock(store, new(int64(100*hour)))
			importPlays(t, log, "streams", streams...)
			olderExport := must(log.Export())
			must(remove(log))
			newerExport := must(log.Export())

			log = must(Open(store))
			if _, counts := importPlays(t, log, "streams", streams...); counts != (ImportCounts{Duplicates: 2, Removed: 1}) {
				t.Errorf("counts %+v", counts)
			}
			importPlays(t, log, "end times", withArtist("The Hidden Name & Guest", newPlay("Sécret", start+200*second)))
			importPlays(t, log, "before a pause", withArtist("Hidden Name", newPlay("Secret", start-20*minute)))
			restoreExport(t, log, olderExport)
			requirePlays(t, log, "a@0", "b@72000")
			store.Records[0] = newerExport
			for key, data := range store.Records {
				if containsText(data, "secret") || containsText(data, "hidden") {
					t.Errorf("record %d contains a removed name", key)
				}
			}
			delete(store.Records, 0)

			requireNoError(t, log.Record(secret))
			other := must(Open(nil))
			restoreExport(t, other, newerExport)
			restoreExport(t, other, must(log.Export()))
			requirePlays(t, other, "a@0", "Secret@36000", "b@72000")
		})
	}
}

func TestListensAfterRemovalAreImported(t *testing.T) {
	for name, remove := range map[string]func(*Log) (int, error){
		"track":     func(log *Log) (int, error) { return log.RemoveTrack(newPlay("a", 0).Track) },
		"open span": func(log *Log) (int, error) { return log.RemoveSpan(0, history.MaxTime) },
	} {
		t.Run(name, func(t *testing.T) {
			log := openWithClock(nil, new(int64(5*hour)))
			importPlays(t, log, "scrobbles", newPlay("a", 0), newPlay("a", 50*hour)) // the second had a wrong clock
			must(remove(log))
			importPlays(t, log, "scrobbles", newPlay("a", 0), newPlay("a", 3*hour), newPlay("a", 10*hour), newPlay("a", 50*hour))
			requirePlays(t, log, "a@36000")
		})
	}
}

func TestRecordingAllRemovedPlaysRevokesRemoval(t *testing.T) {
	plays := []history.Play{newPlay("a", 0), newPlay("a", 4*hour)}
	for recordedCount, expected := range map[int][]string{1: {"a@0"}, 2: {"a@0", "a@7200", "a@14400"}} {
		log := openWithClock(new(history.MemoryStore), new(int64(100*hour)))
		importPlays(t, log, "streams", plays...)
		must(log.RemoveTrack(plays[0].Track))
		requireNoError(t, log.Record(plays[:recordedCount]...))
		log = must(Open(log.store))
		importPlays(t, log, "scrobbles", newPlay("a", 2*hour))
		requirePlays(t, log, expected...)
	}
}

func TestRemovalCoversNoOtherPlay(t *testing.T) {
	log := openWithClock(nil, new(int64(100*hour)))
	plays := []history.Play{newTimedPlay("a", 0, 200*second), newTimedPlay("a", 200*second, 200*second), newPlay("Intro", hour), newPlay("Intro", 3*hour)}
	plays[2].Album, plays[3].Album = "Tides", "Kiln"
	importPlays(t, log, "streams", plays...)
	importPlays(t, log, "scrobbles", newPlay("a", second), newPlay("a", 201*second))
	must(log.RemovePlay(plays[0].Play))
	must(log.RemoveTrack(plays[2].Track))
	restored := must(Open(nil))
	if counts := restoreExport(t, restored, must(log.Export())); counts.Removed != 0 {
		t.Errorf("counts %+v", counts)
	}
	importPlays(t, restored, "streams", plays...)
	requirePlays(t, restored, "a@200", "Intro@10800")
}

func TestUndoImportRevertsRemovalsAndPreferences(t *testing.T) {
	now, store := int64(100*hour), new(history.MemoryStore)
	log, other := openWithClock(store, &now), openWithClock(nil, &now)
	requireNoError(t, log.Record(newPlay("a", 0)))
	requireNoError(t, log.SetRule(history.Rule{Subject: history.Subject{Tag: "folk"}, Verdict: history.Like, At: 1}))
	requireNoError(t, other.SetRule(history.Rule{Subject: history.Subject{Tag: "Folk"}, Verdict: history.Block, At: now}))
	requireNoError(t, other.EditSettings(func(settings *history.Settings) { settings.Paused, settings.App = true, "{}" }))
	must(other.RemoveSpan(0, hour))
	expected := log.Preferences()

	restoreExport(t, log, must(other.Export()))
	requirePlays(t, log)
	if !log.TakeChanges().Removed || !reflect.DeepEqual(log.Preferences(), other.Preferences()) || containsText(must(log.Export()), "mara") {
		t.Errorf("after the import: preferences %+v", log.Preferences())
	}
	log = must(Open(store))
	requireNoError(t, log.UndoImport(log.Batches()[0].ID))
	requirePlays(t, log, "a@0")
	if actual := log.Preferences(); !reflect.DeepEqual(actual, expected) || len(log.Batches()) != 0 {
		t.Errorf("after the undo: preferences %+v, expected %+v", actual, expected)
	}
}

func TestLiftedRuleOutlastsImportsAndRetainsNoName(t *testing.T) {
	store := new(history.MemoryStore)
	log, liked := must(Open(store)), track.Track{Title: "Secret", Artist: "Bo", Album: "Tides"}
	input := newImport("library")
	input.Preferences = []Edits{NewEdits([]history.Rule{{Subject: history.Subject{Track: &liked}, Verdict: history.Like, At: history.MaxTime}})}
	_, _, err := log.Import(input)
	requireNoError(t, err)
	olderExport := must(log.Export())
	requireNoError(t, log.SetRule(history.Rule{Subject: history.Subject{Track: &track.Track{Title: "secret", Artist: "Bo & Li"}}, At: 1}))
	restoreExport(t, log, olderExport)
	for _, data := range store.Records {
		if rules := must(Open(store)).Preferences().Rules; len(rules) != 0 || containsText(data, "secret") {
			t.Errorf("rules %+v, expected none and no name", rules)
		}
	}
}

func TestSetRuleWritesBoundedBytes(t *testing.T) {
	store := new(faultyStore)
	log := must(Open(store))
	const ruleCount = 3000
	var expected []string
	for i := range ruleCount {
		rule := history.Rule{Subject: history.Subject{Track: &track.Track{Title: fmt.Sprint("Track ", i)}}, Verdict: history.Like}
		requireNoError(t, log.SetRule(rule))
		expected = append(expected, rule.Track.Title)
	}
	var actual []string
	for _, rule := range must(Open(store)).Preferences().Rules {
		actual = append(actual, rule.Track.Title)
	}
	if !slices.Equal(actual, expected) || len(store.Records) > 20 || store.writtenBytes/ruleCount > 400 {
		t.Errorf("%d rules in %d records, %d bytes written for each", len(actual), len(store.Records), store.writtenBytes/ruleCount)
	}
}
