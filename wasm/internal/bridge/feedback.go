package bridge

import (
	"github.com/go-faster/jx"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/history"
)

func handleGetFeedback(eng *engine.Engine, call *Call) error {
	var subjects []history.Subject
	bindSubject := func(target *history.Subject) binding { return bindObject(newSubjectSchema(target)) }
	if err := call.decodeArgs(schema{"subjects": call.bindChunkedElements(bindAppend(&subjects, bindSubject))}); err != nil {
		return err
	}
	writeObjects(&call.Response, eng.GetFeedback(subjects), func(encoder *jx.Encoder, feedback *engine.Feedback) {
		if rule := feedback.Rule; rule != nil {
			encoder.FieldStart("rule")
			encoder.ObjStart()
			writeSubjectFields(encoder, rule.Track, rule.Artist, rule.Tag)
			writeString(encoder, "rule", string(rule.Verdict))
			encoder.ObjEnd()
		}
		writeBool(encoder, "blocked", feedback.IsBlocked)
		writeBool(encoder, "heard", feedback.IsHeard)
	})
	return nil
}
