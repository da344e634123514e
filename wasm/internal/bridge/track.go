package bridge

import (
	"maps"
	"strings"

	"github.com/go-faster/jx"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/track"
)

// bindExtendedTrack binds a track's fields and extraFields. It skips the fields
// that Ebb adds to tracks, so that a result is valid as an argument.
func bindExtendedTrack(target *track.Track, extraFields schema) binding {
	fields := schema{
		"title":       bindString(&target.Title),
		"artist":      bindString(&target.Artist),
		"artists":     bindStrings(&target.Artists),
		"album":       bindString(&target.Album),
		"albumArtist": bindString(&target.AlbumArtist),
		"trackNumber": bindCount(&target.TrackNumber),
		"discNumber":  bindCount(&target.DiscNumber),
		"year":        bindIntInRange(&target.Year, 0, track.MaxYear),
		"id":          bindTrackID(&target.ID),
		"mbid":        bindString(&target.MBID),
		"url":         bindString(&target.URL),
		"tags":        bindStrings(&target.Tags),
		"durationMs":  bindDuration(&target.DurationMs),
		"rating":      bindIntInRange(&target.Rating, 0, track.MaxRating),

		"at": nil, "playedMs": nil, "skipped": nil, "chosen": nil, "playing": nil,
		"probability": nil, "weak": nil, "reasons": nil, "playCount": nil, "lastPlayedAt": nil, "favorite": nil,
		"listenCount": nil,
	}
	maps.Copy(fields, extraFields)
	return bindObject(fields).afterDecode(func() error {
		if target.Title == "" && target.ID.Text != "" {
			return nil // the engine finds it in the library
		}
		return requireTitle(target)
	})
}

func requireTitle(target *track.Track) error {
	if strings.TrimSpace(target.Title) == "" {
		return newMissingFieldError("title")
	}
	return nil
}

// bindTitledTrack is bindExtendedTrack where an id alone is not enough.
func bindTitledTrack(target *track.Track, extraFields schema) binding {
	return bindExtendedTrack(target, extraFields).afterDecode(func() error { return requireTitle(target) })
}

func bindTrack(target *track.Track) binding { return bindExtendedTrack(target, nil) }

func bindTracks(target *[]track.Track) binding { return bindSlice(target, bindTrack) }

func bindPlay(target *engine.Play) binding {
	hasTimestamp := false
	return bindExtendedTrack(&target.Track, schema{
		"at":       bindTimestamp(&target.At).trackPresence(&hasTimestamp),
		"playedMs": bindDuration(&target.PlayedMs).trackPresence(&target.Timed),
		"skipped":  bindBool(&target.Skipped),
		"chosen":   bindBool(&target.Chosen),
		"playing":  bindBool(&target.Playing),
	}).afterDecode(func() error {
		if !hasTimestamp {
			return newMissingFieldError("at")
		}
		hasTimestamp = false // the binding is reused for each element of an array
		return nil
	})
}

func bindTrackID(target *track.ID) binding {
	return func(decoder *jx.Decoder) error {
		switch decoder.Next() {
		case jx.String:
			return bindString(&target.Text)(decoder)
		case jx.Number:
			digits, err := decoder.Num()
			*target = track.ID{Text: digits.String(), Numeric: true}
			return err
		}
		return newValueError("a string or a number")
	}
}

// writeTrackFields writes the fields of item into the open object. Tracks are most of
// every response, so it appends them to the buffer, which is faster than the encoder.
func writeTrackFields(encoder *jx.Encoder, item *track.Track) {
	encoder.FieldStart("title")
	encoder.Raw(nil) // the encoder then expects a comma before its next field
	buffer := appendQuoted(encoder.Bytes(), item.Title)
	buffer = appendOptionalString(buffer, `,"artist":`, item.Artist)
	buffer = appendOptionalStrings(buffer, `,"artists":`, item.Artists)
	buffer = appendOptionalString(buffer, `,"album":`, item.Album)
	buffer = appendOptionalString(buffer, `,"albumArtist":`, item.AlbumArtist)
	buffer = appendOptionalInt(buffer, `,"trackNumber":`, int64(item.TrackNumber))
	buffer = appendOptionalInt(buffer, `,"discNumber":`, int64(item.DiscNumber))
	buffer = appendOptionalInt(buffer, `,"year":`, int64(item.Year))
	buffer = appendOptionalID(buffer, `,"id":`, item.ID)
	buffer = appendOptionalString(buffer, `,"mbid":`, item.MBID)
	buffer = appendOptionalString(buffer, `,"url":`, item.URL)
	buffer = appendOptionalStrings(buffer, `,"tags":`, item.Tags)
	buffer = appendOptionalInt(buffer, `,"durationMs":`, item.DurationMs)
	encoder.SetBytes(appendOptionalInt(buffer, `,"rating":`, int64(item.Rating)))
}

func appendOptionalID(buffer []byte, prefix string, id track.ID) []byte {
	if id.Numeric {
		// A numeric ID may come from an imported file, so it is validated.
		extended := append(append(buffer, prefix...), id.Text...)
		if digits := extended[len(buffer)+len(prefix):]; jx.DecodeBytes(digits).Next() == jx.Number && jx.Valid(digits) {
			return extended
		}
	}
	return appendOptionalString(buffer, prefix, id.Text)
}

// writeSubjectFields writes what a rule or a reason refers to, omitting the empty fields.
func writeSubjectFields(encoder *jx.Encoder, item *track.Track, artist, tag string) {
	if item != nil {
		encoder.FieldStart("track")
		encoder.ObjStart()
		writeTrackFields(encoder, item)
		encoder.ObjEnd()
	}
	writeOptionalString(encoder, "artist", artist)
	writeOptionalString(encoder, "tag", tag)
}
