package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/ebb/ebb/core/track"
)

// escapeControls escapes the characters of text that a terminal would interpret: controls,
// bidirectional controls and line separators. All text from a file must pass through it.
func escapeControls(text string) string {
	var escaped strings.Builder
	for _, char := range text {
		if unicode.In(char, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(char), "'"))
		} else {
			escaped.WriteRune(char)
		}
	}
	return escaped.String()
}

// logf prints one escaped line to standard error.
func logf(format string, args ...any) {
	fmt.Fprintln(os.Stderr, escapeControls(fmt.Sprintf(format, args...)))
}

// formatTrack returns "Artist - Title", escaped.
func formatTrack(metadata track.Track) string {
	if metadata.Artist == "" {
		return escapeControls(metadata.Title)
	}
	return escapeControls(metadata.Artist + " - " + metadata.Title)
}

// formatCount returns "1 play" or "2,000 plays".
func formatCount[N int | int32 | int64](count N, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(count)) + " " + noun
}

func formatPercent[N int | int64](numerator, denominator N) string {
	return fmt.Sprintf("%.1f%%", 100*float64(numerator)/float64(max(denominator, 1)))
}
