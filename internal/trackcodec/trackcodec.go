// Package trackcodec converts between a [track.Track] and a byte string.
//
// An encoded track is a sequence of fields, each a tag byte, a uvarint length and
// the value. Integers are decimal strings. Zero values are omitted, including empty
// elements of Artists and Tags. Equal tracks have equal encodings, so an encoding
// can serve as a key.
//
// The encoding is part of the stored history (docs/storage.md): a new field takes the
// next tag and is written last, so that existing tracks keep their encodings.
package trackcodec

import (
	"encoding/binary"
	"strconv"

	"github.com/ebb/ebb/core/track"
)

// Field tags.
const (
	titleField byte = iota + 1
	artistField
	artistsField // repeated
	albumField
	trackNumberField
	stringIDField
	numericIDField
	urlField
	tagField // repeated
	durationField
	albumArtistField
	discNumberField
	yearField
	ratingField
	mbidField
)

// Append appends the encoding of t to buffer and returns the extended buffer.
func Append(buffer []byte, t *track.Track) []byte {
	buffer = appendString(buffer, titleField, t.Title)
	buffer = appendString(buffer, artistField, t.Artist)
	for _, artist := range t.Artists {
		buffer = appendString(buffer, artistsField, artist)
	}
	buffer = appendString(buffer, albumField, t.Album)
	buffer = appendInt(buffer, trackNumberField, int64(t.TrackNumber))
	idField := stringIDField
	if t.ID.Numeric {
		idField = numericIDField
	}
	buffer = appendString(buffer, idField, t.ID.Text)
	buffer = appendString(buffer, urlField, t.URL)
	for _, tag := range t.Tags {
		buffer = appendString(buffer, tagField, tag)
	}
	buffer = appendInt(buffer, durationField, t.DurationMs)
	buffer = appendString(buffer, albumArtistField, t.AlbumArtist)
	buffer = appendInt(buffer, discNumberField, int64(t.DiscNumber))
	buffer = appendInt(buffer, yearField, int64(t.Year))
	buffer = appendInt(buffer, ratingField, int64(t.Rating))
	return appendString(buffer, mbidField, t.MBID)
}

func appendString(buffer []byte, field byte, value string) []byte {
	if value == "" {
		return buffer
	}
	return append(binary.AppendUvarint(append(buffer, field), uint64(len(value))), value...)
}

func appendInt(buffer []byte, field byte, value int64) []byte {
	if value == 0 {
		return buffer
	}
	// An int64 has at most 20 characters, so its length is a one-byte uvarint.
	start := len(buffer) + 2
	buffer = strconv.AppendInt(append(buffer, field, 0), value, 10)
	buffer[start-1] = byte(len(buffer) - start)
	return buffer
}

// Decode returns the track in encoded. The track's strings share memory with encoded.
// Decode accepts any input: it skips unknown fields and stops at the first malformed one.
func Decode(encoded string) (t track.Track) {
	DecodeInto(&t, encoded, true)
	return t
}

// DecodeInto is [Decode] in place: it reuses the capacity of t.Tags. Unless hasTags is set, it omits the tags.
func DecodeInto(t *track.Track, encoded string, hasTags bool) {
	*t = track.Track{Tags: t.Tags[:0]}
	for encoded != "" {
		length, prefixLength := binary.Uvarint([]byte(encoded[1:min(len(encoded), 1+binary.MaxVarintLen32)]))
		start := 1 + prefixLength
		if prefixLength <= 0 || length > uint64(len(encoded)-start) {
			break
		}
		end := start + int(length)
		field, value := encoded[0], encoded[start:end]
		encoded = encoded[end:]
		switch field {
		case titleField:
			t.Title = value
		case artistField:
			t.Artist = value
		case artistsField:
			t.Artists = append(t.Artists, value)
		case albumField:
			t.Album = value
		case trackNumberField:
			t.TrackNumber, _ = strconv.Atoi(value)
		case stringIDField, numericIDField:
			t.ID = track.ID{Text: value, Numeric: field == numericIDField}
		case urlField:
			t.URL = value
		case tagField:
			if hasTags {
				t.Tags = append(t.Tags, value)
			}
		case durationField:
			t.DurationMs, _ = strconv.ParseInt(value, 10, 64)
		case albumArtistField:
			t.AlbumArtist = value
		case discNumberField:
			t.DiscNumber, _ = strconv.Atoi(value)
		case yearField:
			t.Year, _ = strconv.Atoi(value)
		case ratingField:
			t.Rating, _ = strconv.Atoi(value)
		case mbidField:
			t.MBID = value
		}
	}
}
