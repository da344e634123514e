package bridge

import (
	"github.com/go-faster/jx"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/profile"
)

func handleProfile(eng *engine.Engine, call *Call) error {
	var at *int64
	if err := call.decodeArgs(schema{"options": bindObject(schema{"at": bindOptional(&at, bindTimestamp)})}); err != nil {
		return err
	}
	encoder := &call.Response
	encoder.ObjStart()
	encoder.FieldStart("concepts")
	writeObjects(encoder, eng.Profile(at), writeInterestFields)
	encoder.ObjEnd()
	return nil
}

func writeInterestFields(encoder *jx.Encoder, interest *engine.Interest) {
	writeOptionalString(encoder, "kind", interest.Kind.String())
	writeOptionalString(encoder, "name", interest.Name)
	writeFloat32(encoder, "weight", interest.Weight)
	writeFloat32(encoder, "persistence", interest.Persistence)
	writeOptionalString(encoder, "trend", string(interest.Trend))
	writeOptionalString(encoder, "rule", string(interest.Verdict))
	encoder.FieldStart("timeline")
	writeObjects(encoder, interest.Timeline, func(encoder *jx.Encoder, point *profile.Point) {
		writeInt(encoder, "at", point.At)
		writeFloat32(encoder, "weight", point.Weight)
	})
}
