package playlist

import (
	"encoding/csv"
	"strconv"
	"strings"
	"unicode"

	"github.com/ebb/ebb/core/track"
)

func encodeCSV(tracks []track.Track) (string, error) {
	rows := [][]string{{"title", "artist", "album", "duration_ms", "url", "id"}}
	for _, t := range tracks {
		rows = append(rows, []string{
			escapeFormula(t.Title), escapeFormula(formatArtist(&t)), escapeFormula(t.Album),
			formatDurationMs(t.DurationMs), escapeFormula(t.URL), escapeFormula(t.ID.Text),
		})
	}
	var output strings.Builder
	output.WriteString("\uFEFF") // without it, Excel assumes a legacy encoding
	err := csv.NewWriter(&output).WriteAll(rows)
	return output.String(), err
}

// formatDurationMs returns "" for an unknown duration.
func formatDurationMs(durationMs int64) string {
	if durationMs <= 0 {
		return ""
	}
	return strconv.FormatInt(durationMs, 10)
}

// escapeFormula inserts an apostrophe before any text that a spreadsheet could evaluate as a formula. In
// locales whose list separator is a semicolon, a semicolon, tab or line break can also start a cell.
func escapeFormula(text string) string {
	var output strings.Builder
	isCellStart := true
	// A carriage return would let the rest of the cell overwrite its line in a terminal.
	for _, r := range strings.ReplaceAll(strings.ReplaceAll(removeControls(text), "\r\n", "\n"), "\r", "\n") {
		if isCellStart && strings.ContainsRune("=+-@＝＋－＠", r) {
			output.WriteByte('\'')
		}
		output.WriteRune(r)
		isCellStart = strings.ContainsRune(";\t\n", r) || isCellStart && (unicode.IsSpace(r) || r == '"')
	}
	return output.String()
}
