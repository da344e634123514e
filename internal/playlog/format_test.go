package playlog

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/container"
)

var freezeDirectory = flag.String("freeze", "", "write the sample in the current formats to a new directory of this name under testdata/frozen")

// createSampleLog writes a history that uses every stored field.
func createSampleLog(t testing.TB, store history.Store) *Log {
	log := must(Open(store))
	requireNoError(t, log.Record(fullPlay, newPlay("untimed", 0)))
	importPlays(t, log, "streams", newTimedPlay("twin", minute, 3*minute), newTimedPlay("skip", 4*minute, 0))
	importPlays(t, log, "scrobbles", newPlay("Twin", minute+second))
	for i, rule := range []history.Rule{
		{Subject: history.Subject{Track: &fullPlay.Track}, Verdict: history.Like}, {Subject: history.Subject{Artist: "Bo"}, Verdict: history.Block},
		{Subject: history.Subject{Tag: "folk"}, Verdict: history.Pin}, {Subject: history.Subject{Tag: "live"}, Verdict: history.Mute},
		{Subject: history.Subject{Artist: "Åsa"}, Verdict: history.Forget},
	} {
		rule.At = int64(i)
		requireNoError(t, log.SetRule(rule))
	}
	requireNoError(t, log.EditSettings(func(settings *history.Settings) {
		*settings = history.Settings{Paused: true, Novelty: new(0.3), NoRepeatHours: new(0.0), MaxPerArtist: new(2)}
	}))
	requireNoError(t, log.SetCache([]byte("a fit")))
	return log
}

// removedPlays are removed from the sample in version 2: by play, by track and by span.
var removedPlays = []history.Play{newPlay("Één", 100*minute), withArtist("The Bo & Li", newPlay("Two", 200*minute)), newPlay("three", 400*minute)}

// addVersion2Content adds every kind of removal, and a lifted rule, to the result of createSampleLog. It changes no visible content.
func addVersion2Content(t testing.TB, log *Log) *Log {
	log.Now = func() int64 { return 1_800_000_000_000 }
	importPlays(t, log, "removed", removedPlays...)
	must(log.RemovePlay(removedPlays[0].Play))
	must(log.RemoveTrack(removedPlays[1].Track))
	must(log.RemoveSpan(300*minute, 500*minute))
	for _, verdict := range []history.Verdict{history.Block, history.Lift} {
		requireNoError(t, log.SetRule(history.Rule{Subject: history.Subject{Artist: "Lifted"}, Verdict: verdict, At: log.Now()}))
	}
	log.TakeChanges()
	requireNoError(t, log.SetCache([]byte("a fit")))
	return log
}

// requireVersion2Content fails if the stored hashes no longer match those of the names.
func requireVersion2Content(t *testing.T, log *Log) {
	t.Helper()
	input := newImport("another", removedPlays...)
	input.Preferences = []Edits{NewEdits([]history.Rule{{Subject: history.Subject{Artist: "lifted"}, Verdict: history.Block, At: 5}})}
	if batchID, counts, err := log.Import(input); err != nil || batchID != 0 || counts[0].Removed != len(removedPlays) {
		t.Errorf("batch %d, counts %+v, error %v; expected no change", batchID, counts, err)
	}
}

func requireSampleContent(t *testing.T, log *Log) {
	t.Helper()
	requirePlays(t, log, "untimed@0", "twin@60", "skip@240", "夜の海 (Live)@1700000000")
	expected := createSampleLog(t, nil)
	if !reflect.DeepEqual(collectPlays(log), collectPlays(expected)) || len(log.entries) != len(expected.entries) {
		t.Errorf("actual %+v", collectPlays(log))
	}
	if !reflect.DeepEqual(log.Preferences(), expected.Preferences()) {
		t.Errorf("actual %+v", log.Preferences())
	}
}

func TestExportRoundTrip(t *testing.T) {
	export, other := must(createSampleLog(t, nil).Export()), must(Open(nil))
	if counts := restoreExport(t, other, export); counts != (ImportCounts{Added: 4, Duplicates: 1}) {
		t.Errorf("actual %+v", counts)
	}
	requireSampleContent(t, other)
	if counts := restoreExport(t, other, export); counts != (ImportCounts{Duplicates: 5}) {
		t.Errorf("the second time: actual %+v", counts)
	}
	requireSampleContent(t, other)
}

// Users have stored data in each of these formats. Never modify or delete a directory: add one.
func TestFrozenFormatsOpen(t *testing.T) {
	if *freezeDirectory != "" {
		writeSample(t, filepath.Join("testdata/frozen", *freezeDirectory))
	}
	directories := must(filepath.Glob("testdata/frozen/*"))
	if len(directories) == 0 {
		t.Fatal("no frozen samples")
	}
	for _, directory := range directories {
		store := &history.MemoryStore{Version: history.Version{Epoch: "frozen", Last: 100}, Records: map[int64][]byte{}}
		for i, name := range must(filepath.Glob(directory + "/*.record")) {
			store.Records[int64(i)] = must(os.ReadFile(name))
		}
		log := must(Open(store))
		requireSampleContent(t, log)
		if expected := createSampleLog(t, nil).Batches(); !reflect.DeepEqual(log.Batches(), expected) || string(log.Cache()) != "a fit" {
			t.Errorf("%s: batches %+v, cache %q", directory, log.Batches(), log.Cache())
		}
		restored := must(Open(nil))
		restoreExport(t, restored, must(os.ReadFile(directory+"/export.ebbx")))
		requireSampleContent(t, restored)
		if filepath.Base(directory) != "1" {
			requireVersion2Content(t, log)
			requireVersion2Content(t, restored)
		}

		// Writes migrate the preferences, and the export must not revert them.
		requireNoError(t, log.SetRule(history.Rule{Subject: history.Subject{Artist: "Bo"}}))
		requireNoError(t, log.EditSettings(func(settings *history.Settings) { settings.Paused = false }))
		log = must(Open(store))
		restoreExport(t, log, must(os.ReadFile(directory+"/export.ebbx")))
		expected := createSampleLog(t, nil).Preferences()
		expected.Rules, expected.Settings.Paused = slices.Delete(expected.Rules, 1, 2), false
		if actual := log.Preferences(); !reflect.DeepEqual(actual, expected) {
			t.Errorf("%s: preferences %+v, expected %+v", directory, actual, expected)
		}
	}
}

func writeSample(t *testing.T, directory string) {
	requireNoError(t, os.Mkdir(directory, 0o755))
	store := new(history.MemoryStore)
	requireNoError(t, os.WriteFile(directory+"/export.ebbx", must(addVersion2Content(t, createSampleLog(t, store)).Export()), 0o644))
	for key, data := range store.Records {
		requireNoError(t, os.WriteFile(fmt.Sprintf("%s/%02d.record", directory, key), data, 0o644))
	}
}

func TestRewritePreservesUnknownFields(t *testing.T) {
	log := must(Open(new(history.MemoryStore)))
	const unknownField, unknownFlag = "\x63\x03new", 0x80
	requireNoError(t, log.runTransaction(func(tx *transaction) error {
		variantID := log.variants.InternBytes(append(log.variants.encodeTrack(&track.Track{Title: "a"}), unknownField...))
		tx.addChunks([]Entry{{Variant: variantID, attributes: attributes{sourceID: uint16(log.sources.Intern("")), flags: unknownFlag}}}, origin{})
		return nil
	}))
	requireNoError(t, must(Open(log.store)).Record(newPlay("b", minute)))
	log = must(Open(log.store))
	requirePlays(t, log, "a@0", "b@60")
	if first := log.entries[0]; first.flags != unknownFlag || !bytes.HasSuffix([]byte(log.variants.At(first.Variant)), []byte(unknownField)) {
		t.Errorf("actual flags %x and variant %q", first.flags, log.variants.At(first.Variant))
	}
}

// The checksum would reject nearly every mutation, so this replaces one column
// of a valid record and encodes the record again.
func FuzzRecords(f *testing.F) {
	columns := []string{
		"batch", "files", "files.lengths", "serial", "at", "tracks", "tracks.lengths", "track", "sources", "sources.lengths",
		"source", "playedMs", "flags", "rule.track", "rule.track.lengths", "rule.artist", "rule.artist.lengths", "rule.tag",
		"rule.tag.lengths", "rule.verdict", "rule.verdict.lengths", "rule.at", "paused", "novelty", "noRepeatHours", "maxPerArtist",
		"app", "settings.time", "rule.time", "lifted.key", "lifted.time", "suppresses", "removal.kind", "removal.time", "removal.from",
		"removal.length", "removal.fingerprint", "removal.qualifier",
	}
	validStore := new(history.MemoryStore)
	export := must(addVersion2Content(f, createSampleLog(f, validStore)).Export())
	for i, name := range columns {
		f.Add(uint8(i), must(history.ExportFormat.Decode(export)).ReadBytes(name))
	}
	replaceColumn := func(format container.Format, document []byte, column uint8, data []byte) []byte {
		var writer container.Writer
		reader := must(format.Decode(document))
		for i, name := range columns {
			if i == int(column)%len(columns) {
				writer.WriteBytes(name, data)
			} else {
				writer.WriteBytes(name, reader.ReadBytes(name))
			}
		}
		return must(format.Encode(&writer))
	}
	f.Fuzz(func(t *testing.T, column uint8, data []byte) {
		store := &history.MemoryStore{Version: validStore.Version, Records: map[int64][]byte{0: data}}
		for key, record := range validStore.Records {
			for _, format := range []container.Format{chunkFormat, preferencesFormat} {
				if format.Matches(record) {
					store.Records[key] = replaceColumn(format, record, column, data)
				}
			}
		}
		mutated := replaceColumn(history.ExportFormat, export, column, data)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		log := must(Open(store))
		_, _, exportErr := ReadExport(mutated)
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 4<<20+uint64(len(data))*2048 {
			t.Errorf("an input of %d bytes caused %d bytes of allocation", len(data), after.TotalAlloc-before.TotalAlloc)
		}

		// Any data that decoded must be usable.
		if exportErr == nil {
			restoreExport(t, must(Open(nil)), mutated)
		}
		must(log.RemoveSpan(0, 2*minute))
		if actual, expected := collectPlays(must(Open(store))), collectPlays(log); len(actual) < len(expected) {
			t.Errorf("%d plays became %d on reopening", len(expected), len(actual))
		}
	})
}
