package playlist

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/ebb/ebb/core/track"
)

func encodeM3U8(tracks []track.Track) (string, error) {
	var output strings.Builder
	output.WriteString("#EXTM3U\n")
	hasLocation := len(tracks) == 0
	for _, t := range tracks {
		name := joinLines(t.Title)
		if artist := formatArtist(&t); artist != "" {
			name = joinLines(artist) + " - " + name
		}
		location := percentEncode(strings.TrimSpace(t.URL), isLineBreak)
		if location == "" {
			fmt.Fprintf(&output, "# No location: %s\n", name)
			continue
		}
		if location[0] == '#' {
			location = "./" + location // a line that starts with "#" is a directive
		}
		fmt.Fprintf(&output, "#EXTINF:%d,%s\n%s\n", cmp.Or((t.DurationMs+500)/1000, -1), name, location)
		hasLocation = true
	}
	if !hasLocation {
		return "", ErrNoLocations
	}
	return output.String(), nil
}

func isLineBreak(r rune) bool {
	return unicode.IsControl(r) || isTerminalControl(r) || r == '\u2028' || r == '\u2029'
}

func joinLines(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), isLineBreak), " ")
}
