package importer_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/core/importer"
)

// buildFiles returns in-memory files from alternating names and contents.
func buildFiles(namesAndContents ...string) (inputs []importer.File) {
	for i := 0; i < len(namesAndContents); i += 2 {
		name, content := namesAndContents[i], namesAndContents[i+1]
		inputs = append(inputs, importer.File{Name: name, Size: int64(len(content)), ReaderAt: strings.NewReader(content)})
	}
	return inputs
}

func mustRead(t *testing.T, namesAndContents ...string) *importer.Result {
	t.Helper()
	result, err := importer.Read(t.Context(), buildFiles(namesAndContents...), importer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// formatPlays formats each play as "15:04:05 artist/title playedMs", with the date unless it is 14 March 2024.
func formatPlays(result *importer.Result) (descriptions []string) {
	for i := range result.Plays {
		play := result.Play(i)
		startTime := strings.TrimPrefix(time.UnixMilli(play.At).UTC().Format(time.DateTime), "2024-03-14 ")
		line := fmt.Sprintf("%s %s/%s", startTime, play.Artist, play.Title)
		if play.Timed {
			line += fmt.Sprint(" ", play.PlayedMs)
		}
		if play.IsSkip() {
			line += " skip"
		}
		descriptions = append(descriptions, line)
	}
	return descriptions
}

type countByReason = map[formats.Reason]int

type importCase struct {
	name        string
	files       []string
	format      string // of the last file
	expected    []string
	skippedRows countByReason
}

func (c importCase) run(t *testing.T) {
	result := mustRead(t, c.files...)
	if actual := formatPlays(result); !slices.Equal(actual, c.expected) {
		t.Errorf("plays:\n%s\nexpected:\n%s", strings.Join(actual, "\n"), strings.Join(c.expected, "\n"))
	}
	actual, playCount := countByReason{}, 0
	for _, file := range result.Files {
		if playCount += file.PlayCount; file.Err != nil {
			t.Errorf("%s: %v", file.Name, file.Err)
		}
		for reason, rowCount := range file.SkippedRows {
			actual[reason] += rowCount
		}
	}
	if !maps.Equal(actual, c.skippedRows) || playCount != len(c.expected) {
		t.Errorf("reported %d plays and skipped rows %v, expected %d and %v", playCount, actual, len(c.expected), c.skippedRows)
	}
	if format := result.Files[len(result.Files)-1].Format; c.format != "" && format != c.format {
		t.Errorf("format %q, expected %q", format, c.format)
	}
}

func runCases(t *testing.T, cases []importCase) {
	for _, testCase := range cases {
		t.Run(testCase.name, testCase.run)
	}
}

func joinJSONArray(records ...string) string { return "[\n" + strings.Join(records, ",\n") + "\n]" }

func joinLines(rows ...string) string { return strings.Join(rows, "\n") + "\n" }

// baseUnixSeconds is 2024-03-14 10:00:00 UTC.
const baseUnixSeconds = 1710410400
