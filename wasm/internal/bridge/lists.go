package bridge

import (
	"cmp"
	"maps"
	"math"
	"time"

	"github.com/go-faster/jx"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/playlist"
)

func handleRecommend(eng *engine.Engine, call *Call) error {
	var request engine.ListRequest
	err := decodeListRequest(call, &request, defaultResultCount, schema{
		"kind":  bindEnum(&request.Kind, mix.Next, mix.Daily, mix.Forgotten),
		"queue": bindTracks(&request.Queue),
		"radio": bindOptional(&request.Radio, bindRadio),
	})
	if err != nil {
		return err
	}
	recommendations, err := eng.Recommend(request)
	writeObjects(&call.Response, recommendations, writeRecommendationFields)
	return err
}

func handleGetMixes(eng *engine.Engine, call *Call) error {
	var request engine.ListRequest
	if err := decodeListRequest(call, &request, mix.DefaultMixLength, nil); err != nil {
		return err
	}
	mixes, err := eng.GetMixes(request)
	writeObjects(&call.Response, mixes, writeMixFields)
	return err
}

// decodeListRequest decodes the options that all lists have, and extraOptions, into request.
func decodeListRequest(call *Call, request *engine.ListRequest, defaultCount int, extraOptions schema) error {
	var count *int
	var seed int
	request.At = call.Now
	options := newListSettingsSchema(&request.Settings)
	maps.Copy(options, extraOptions)
	options["count"] = bindOptional(&count, func(target *int) binding { return bindIntInRange(target, 0, mix.MaxCount) })
	options["durationMs"] = bindMilliseconds(&request.DurationMs, 1)
	options["at"] = bindTimestamp(&request.At)
	options["seed"] = bindInt(&seed)
	options["exclude"] = bindTracks(&request.Exclude)
	options["libraryOnly"] = bindOptional(&request.LibraryOnly, bindBool)
	options["filter"] = bindObject(schema{
		"artists": bindStrings(&request.Filter.Artists),
		"tags":    bindStrings(&request.Filter.Tags),
		"years":   bindYears(&request.Filter.Years),
	})
	if err := call.decodeArgs(schema{"options": bindObject(options)}); err != nil {
		return err
	}
	if request.DurationMs > 0 {
		defaultCount = 0 // no limit
	}
	_, offsetSeconds := time.UnixMilli(request.At).Zone()
	request.Count, request.Seed, request.UTCOffsetMs = *cmp.Or(count, &defaultCount), int64(seed), int64(offsetSeconds)*1000
	return nil
}

// bindYears binds a range { from, to }, or an array of years and ranges.
func bindYears(target *[]mix.YearRange) binding {
	return func(decoder *jx.Decoder) error {
		if decoder.Next() != jx.Object {
			return bindSlice(target, bindYearRange)(decoder)
		}
		*target = make([]mix.YearRange, 1)
		return bindYearRange(&(*target)[0])(decoder)
	}
}

func bindYearRange(target *mix.YearRange) binding {
	return func(decoder *jx.Decoder) error {
		if *target = (mix.YearRange{From: 1, To: math.MaxInt32}); decoder.Next() == jx.Object {
			return bindObject(schema{"from": bindCount(&target.From), "to": bindCount(&target.To)})(decoder)
		}
		err := bindCount(&target.From)(decoder)
		target.To = target.From
		return err
	}
}

func writeMixFields(encoder *jx.Encoder, m *engine.Mix) {
	writeOptionalString(encoder, "id", m.ID)
	writeOptionalString(encoder, "name", m.Name)
	encoder.FieldStart("artists")
	encoder.Arr(func(encoder *jx.Encoder) {
		for _, artist := range m.Artists {
			encoder.Str(artist)
		}
	})
	encoder.FieldStart("tracks")
	writeObjects(encoder, m.Tracks, writeRecommendationFields)
}

func bindRadio(target *engine.Radio) binding {
	var seed track.Track
	return bindObject(schema{
		"track":  bindTrack(&seed).afterDecode(func() error { target.Tracks = append(target.Tracks, seed); return nil }),
		"tracks": bindTracks(&target.Tracks),
		"artist": bindString(&target.Artist),
		"tag":    bindString(&target.Tag),
	})
}

func writeRecommendationFields(encoder *jx.Encoder, recommendation *engine.Recommendation) {
	writeTrackFields(encoder, &recommendation.Track)
	writeFloat32(encoder, "probability", float32(recommendation.Probability))
	writeBool(encoder, "weak", recommendation.Weak)
	writeBool(encoder, "chosen", true) // marks the play if the caller passes this object to record
	encoder.FieldStart("reasons")
	writeObjects(encoder, recommendation.Reasons, writeReasonFields)
}

func writeReasonFields(encoder *jx.Encoder, reason *engine.Reason) {
	writeOptionalString(encoder, "kind", string(reason.Cause))
	writeSubjectFields(encoder, reason.Track, reason.Artist, reason.Tag)
	writeFloat32(encoder, "share", float32(reason.Share))
}

func handlePlaylist(_ *engine.Engine, call *Call) error {
	var tracks []track.Track
	var format playlist.Format
	bindEntry := func(target *track.Track) binding { return bindTitledTrack(target, nil) }
	if err := call.decodeArgs(schema{"tracks": bindSlice(&tracks, bindEntry), "format": bindString(&format)}); err != nil {
		return err
	}
	contents, err := format.Encode(tracks)
	if err != nil {
		return &Error{Code: "invalid", Err: err}
	}
	call.Response.Str(contents)
	return nil
}
