package engine

import (
	"testing"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/track"
)

func TestGetFeedbackMatchesNameVariants(t *testing.T) {
	newSubject := func(artist, title string) history.Subject {
		return history.Subject{Track: &track.Track{Artist: artist, Title: title}}
	}
	e := openEngine(t, Options{ManualFit: true})
	requireNoError(e.Record(newPlay("Kiln", 0), newPlay("Neap", 4)))
	requireNoError(e.SetRule(history.Rule{Subject: newSubject("MARA VOSS", "Kiln (2011 Remaster)"), Verdict: history.Like}))
	requireNoError(e.SetRule(history.Rule{Subject: newSubject("Tern", "Shingle"), Verdict: history.Like}))
	requireNoError(e.SetRule(history.Rule{Subject: history.Subject{Artist: "osier"}, Verdict: history.Block}))
	requireNoError(e.SetRule(history.Rule{Subject: history.Subject{Artist: "mara voss"}, Verdict: history.Forget}))

	for _, test := range []struct {
		subject            history.Subject
		verdict            history.Verdict
		isBlocked, isHeard bool
	}{
		{newSubject("Mara Voss", "Kiln"), history.Like, false, true},
		{newSubject("Mara Voss", "Neap"), "", false, true},
		{newSubject("TERN", "shingle"), history.Like, false, false},
		{newSubject("Tern feat. Osier", "Withy"), "", true, false},
		{history.Subject{Artist: "Osier"}, history.Block, true, false},
		{history.Subject{Tag: "Osier"}, "", false, false},
		{history.Subject{Artist: "Mara Voss"}, "", false, false},
	} {
		actual := e.GetFeedback([]history.Subject{test.subject})[0]
		var verdict history.Verdict
		if actual.Rule != nil {
			verdict = actual.Rule.Verdict
		}
		if verdict != test.verdict || actual.IsBlocked != test.isBlocked || actual.IsHeard != test.isHeard {
			t.Errorf("GetFeedback(%+v, track %+v) = %+v with verdict %q, expected %+v", test.subject, test.subject.Track, actual, verdict, test)
		}
	}
}
