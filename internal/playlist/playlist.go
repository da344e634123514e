// Package playlist encodes tracks as M3U8, XSPF or CSV; see [Format.Encode]. Names are escaped, so that the
// program that opens the file never interprets them as markup, directives or formulas.
package playlist

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/ebb/ebb/core/track"
)

// A Format is a playlist format, identified by its file extension.
type Format string

// The supported formats.
const (
	M3U8 Format = "m3u8"
	XSPF Format = "xspf"
	CSV  Format = "csv"
)

// ErrNoLocations is returned for a non-empty M3U8 playlist in which no track has a URL.
var ErrNoLocations = errors.New("an M3U8 playlist needs each track's url, and none of these has one: use xspf or csv")

// Encode returns the content of a playlist file that lists tracks.
func (f Format) Encode(tracks []track.Track) (string, error) {
	switch f {
	case M3U8:
		return encodeM3U8(tracks)
	case XSPF:
		return encodeXSPF(tracks), nil
	case CSV:
		return encodeCSV(tracks)
	}
	return "", fmt.Errorf("unknown playlist format %q: use m3u8, xspf or csv", string(f))
}

// isTerminalControl reports whether a terminal may interpret r as a command or reorder the text around it. Tabs
// and line breaks are not included, because each format has an encoding for them.
func isTerminalControl(r rune) bool {
	isOverride := '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
	return isOverride || unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
}

// removeControls makes text safe to print, because a playlist may be written to a terminal.
func removeControls(text string) string {
	return strings.Map(func(r rune) rune {
		if isTerminalControl(r) {
			return -1
		}
		return r
	}, text)
}

func formatArtist(t *track.Track) string { return cmp.Or(t.Artist, strings.Join(t.Artists, "; ")) }
