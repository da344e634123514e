package playlog

import (
	"errors"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/container"
)

func TestPausedAppliesToEveryLog(t *testing.T) {
	store := new(history.MemoryStore)
	first, other := must(Open(store)), must(Open(store))
	requireNoError(t, first.EditSettings(func(settings *history.Settings) { settings.Paused = true }))
	requireNoError(t, other.Record(newPlay("private", 0)))
	requireNoError(t, first.EditSettings(func(settings *history.Settings) { settings.Paused = false }))
	requireNoError(t, other.Record(newPlay("public", minute)))
	requirePlays(t, must(Open(store)), "public@60")
}

func TestSetRuleValidatesAndReplacesConflicts(t *testing.T) {
	log := must(Open(nil))
	newArtistRule := func(name string, verdict history.Verdict) history.Rule {
		return history.Rule{Subject: history.Subject{Artist: name}, Verdict: verdict}
	}
	trackRule := history.Rule{Subject: history.Subject{Track: &track.Track{Title: "Bo"}}, Verdict: history.Block}
	for _, rule := range []history.Rule{newArtistRule("Bo", history.Like), newArtistRule("Bo", history.Forget), trackRule, newArtistRule("BO", history.Mute), newArtistRule("Li", history.Pin), newArtistRule("li", history.Lift)} {
		requireNoError(t, log.SetRule(rule))
	}
	if actual, expected := log.Preferences().Rules, []history.Rule{newArtistRule("Bo", history.Forget), trackRule, newArtistRule("BO", history.Mute)}; !reflect.DeepEqual(actual, expected) {
		t.Errorf("actual %+v", actual)
	}
	for _, invalid := range []history.Rule{{}, newArtistRule("Bo", "adore"), {Subject: history.Subject{Artist: "a", Tag: "b"}}, {Subject: trackRule.Subject, Verdict: history.Pin}} {
		if err := log.SetRule(invalid); !errors.Is(err, history.ErrInvalid) {
			t.Errorf("%+v: actual %v", invalid, err)
		}
	}
}

func TestUnchangedPreferencesAreNotWritten(t *testing.T) {
	store := new(history.MemoryStore)
	export := must(createSampleLog(t, store).Export())
	log := must(Open(store))
	restoreExport(t, log, export)
	for name, write := range map[string]func() error{
		"settings": func() error {
			return log.EditSettings(func(settings *history.Settings) {
				settings.Novelty, settings.NoRepeatHours, settings.MaxPerArtist = new(0.3), new(0.0), new(2)
			})
		},
		"track rule": func() error {
			return log.SetRule(history.Rule{Subject: history.Subject{Track: new(fullPlay.Track)}, Verdict: history.Like, At: 100})
		},
		"artist rule": func() error {
			return log.SetRule(history.Rule{Subject: history.Subject{Artist: "Bo"}, Verdict: history.Block, At: 100})
		},
		"lift without a rule": func() error { return log.SetRule(history.Rule{Subject: history.Subject{Tag: "none"}}) },
		"restored export":     func() error { restoreExport(t, log, export); return nil },
	} {
		log.TakeChanges()
		expected := store.Version
		requireNoError(t, write())
		if changes := log.TakeChanges(); store.Version != expected || changes.Preferences {
			t.Errorf("%s: version %+v, expected %+v; changes %+v", name, store.Version, expected, changes)
		}
	}
}

func TestChangedPreferencesAreWritten(t *testing.T) {
	store := new(history.MemoryStore)
	log := createSampleLog(t, store)
	forgetRule := history.Rule{Subject: history.Subject{Artist: "Åsa"}, Verdict: history.Forget, At: 100}
	trackRule := history.Rule{Subject: history.Subject{Track: new(fullPlay.Track)}, Verdict: history.Like}
	// Modifications through a pointer must be detected too.
	for _, album := range []string{"First", "Second"} {
		trackRule.Track.Album = album
		requireNoError(t, log.SetRule(forgetRule))
		requireNoError(t, log.SetRule(trackRule))
	}
	requireNoError(t, log.EditSettings(func(settings *history.Settings) { *settings.MaxPerArtist = 7 }))

	actual := must(Open(store)).Preferences()
	if expected := []history.Rule{forgetRule, trackRule}; len(actual.Rules) != 5 || !reflect.DeepEqual(actual.Rules[3:], expected) {
		t.Errorf("rules %+v, expected 5 that end with %+v", actual.Rules, expected)
	}
	if *actual.Settings.MaxPerArtist != 7 {
		t.Errorf("MaxPerArtist = %d, expected 7", *actual.Settings.MaxPerArtist)
	}
}

func TestRuleLimitsApplyWithAndWithoutStore(t *testing.T) {
	for limit, testCase := range map[string]struct {
		ruleCount int // the largest number within the limit
		prefix    string
	}{
		"count": {history.MaxRules, ""},
		"bytes": {history.MaxPreferencesBytes/history.MaxTrackBytes - 2, strings.Repeat("x", history.MaxTrackBytes-4)},
	} {
		rules := make([]history.Rule, testCase.ruleCount+1)
		for i := range rules {
			rules[i] = history.Rule{Subject: history.Subject{Tag: testCase.prefix + strconv.Itoa(1000+i)}, Verdict: history.Like}
		}
		for storeName, store := range map[string]history.Store{"memory-only": nil, "MemoryStore": new(history.MemoryStore)} {
			log, input := must(Open(store)), newImport("export")
			input.Preferences = []Edits{NewEdits(rules[1:])}
			if _, _, err := log.Import(input); err != nil {
				t.Fatalf("%s, %s: at the limit: %v", limit, storeName, err)
			}
			if err := log.SetRule(rules[0]); !errors.Is(err, history.ErrInvalid) || len(log.Preferences().Rules) != testCase.ruleCount {
				t.Errorf("%s, %s: above the limit: error %v, %d rules", limit, storeName, err, len(log.Preferences().Rules))
			}
		}
	}
}

func TestStoredMaxPerArtistIsClamped(t *testing.T) {
	var writer container.Writer
	writer.WriteBytes("maxPerArtist", []byte("9.223372036854776e+18"))
	format := preferencesFormat
	format.Version = 1
	settings, _ := must(decodeEditChunk(must(format.Encode(&writer)))).settings.decodeValues()
	if actual := *settings.MaxPerArtist; actual != history.MaxPerArtistLimit {
		t.Errorf("MaxPerArtist = %d, expected %d", actual, history.MaxPerArtistLimit)
	}
}

func TestCorruptPreferencesAreReportedAndRetained(t *testing.T) {
	store := new(history.MemoryStore)
	requireNoError(t, must(Open(store)).EditSettings(func(settings *history.Settings) { settings.Paused = true }))
	store.Records[1][len(store.Records[1])-1] ^= 1
	requireNoError(t, must(Open(store)).SetRule(history.Rule{Subject: history.Subject{Tag: "folk"}, Verdict: history.Like}))
	log := must(Open(store))
	errs := log.CorruptionErrors()
	if len(errs) != 1 || !errors.Is(errs[0], container.ErrCorrupt) || !strings.Contains(errs[0].Error(), "rules, settings or removals are missing") {
		t.Errorf("errors %v, expected one that names what is missing", errs)
	}
	if rules := log.Preferences().Rules; len(rules) != 1 {
		t.Errorf("rules %+v, expected the one set after the corruption", rules)
	}
}
