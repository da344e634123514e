package bridge

import (
	"slices"

	"github.com/go-faster/jx"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/history"
)

func newSubjectSchema(target *history.Subject) schema {
	return schema{
		"track":  bindOptional(&target.Track, bindTrack),
		"artist": bindString(&target.Artist),
		"tag":    bindString(&target.Tag),
	}
}

func handleSetRule(eng *engine.Engine, call *Call) error {
	rule := history.Rule{At: call.Now}
	subjectFields := newSubjectSchema(&rule.Subject)
	subjectFields["rule"] = nil // so that an element of rules() is a valid subject
	err := call.decodeArgs(schema{
		"subject": bindObject(subjectFields),
		"rule":    bindEnum(&rule.Verdict, history.Like, history.Block, history.Pin, history.Mute),
	})
	if err != nil {
		return err
	}
	return eng.SetRule(rule)
}

// newForgetHandler returns the handler for verdict, which is Forget or Unforget.
func newForgetHandler(verdict history.Verdict) handler {
	return func(eng *engine.Engine, call *Call) error {
		rule := history.Rule{Verdict: verdict, At: call.Now}
		if err := call.decodeArgs(schema{"concept": bindObject(newSubjectSchema(&rule.Subject))}); err != nil {
			return err
		}
		return eng.SetRule(rule)
	}
}

func handleGetForgotten(eng *engine.Engine, call *Call) error {
	rules := slices.DeleteFunc(slices.Clone(eng.Preferences().Rules), func(rule history.Rule) bool { return rule.Verdict != history.Forget })
	writeObjects(&call.Response, rules, func(encoder *jx.Encoder, rule *history.Rule) {
		writeSubjectFields(encoder, nil, rule.Artist, rule.Tag)
	})
	return nil
}

func handleRules(eng *engine.Engine, call *Call) error {
	isForget := func(rule history.Rule) bool { return rule.Verdict == history.Forget }
	rules := slices.DeleteFunc(slices.Clone(eng.Preferences().Rules), isForget)
	writeObjects(&call.Response, rules, func(encoder *jx.Encoder, rule *history.Rule) {
		writeSubjectFields(encoder, rule.Track, rule.Artist, rule.Tag)
		writeOptionalString(encoder, "rule", string(rule.Verdict))
	})
	return nil
}

// newListSettingsSchema binds the settings that one list can override.
// It checks only their types: [history.Settings.Validate] checks their ranges.
func newListSettingsSchema(target *history.Settings) schema {
	return schema{
		"novelty":       bindOptional(&target.Novelty, bindFloat),
		"noRepeatHours": bindOptional(&target.NoRepeatHours, bindFloat),
		"maxPerArtist":  bindOptional(&target.MaxPerArtist, bindInt),
	}
}

func handleSettings(eng *engine.Engine, call *Call) error {
	// Decode once into a scratch value, because the callback of EditSettings cannot return an error.
	if err := applySettingsChanges(call, new(history.Settings)); err != nil {
		return err
	}
	if err := eng.EditSettings(func(settings *history.Settings) { _ = applySettingsChanges(call, settings) }); err != nil {
		return err
	}
	writeSettings(&call.Response, eng.Settings())
	return nil
}

// applySettingsChanges decodes the arguments of call into settings. The argument
// "reset" lists the changes that are null, which a schema treats as absent.
func applySettingsChanges(call *Call, settings *history.Settings) error {
	var resetNames []string
	changes := newListSettingsSchema(settings)
	changes["paused"] = bindBool(&settings.Paused)
	changes["app"] = bindString(&settings.App)
	if err := call.decodeArgs(schema{"changes": bindObject(changes), "reset": bindStrings(&resetNames)}); err != nil {
		return err
	}
	for _, name := range resetNames {
		switch name {
		case "paused":
			settings.Paused = false
		case "app":
			settings.App = ""
		case "novelty":
			settings.Novelty = nil
		case "noRepeatHours":
			settings.NoRepeatHours = nil
		case "maxPerArtist":
			settings.MaxPerArtist = nil
		}
	}
	return nil
}

func writeSettings(encoder *jx.Encoder, settings history.Settings) {
	encoder.ObjStart()
	writeBool(encoder, "paused", settings.Paused)
	writeOptionalString(encoder, "app", settings.App)
	if settings.Novelty != nil {
		writeFloat64(encoder, "novelty", *settings.Novelty)
	}
	if settings.NoRepeatHours != nil {
		writeFloat64(encoder, "noRepeatHours", *settings.NoRepeatHours)
	}
	if settings.MaxPerArtist != nil {
		writeInt(encoder, "maxPerArtist", *settings.MaxPerArtist)
	}
	encoder.ObjEnd()
}
