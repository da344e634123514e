package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/importer"
	"github.com/ebb/ebb/internal/archivetest"
)

// buildLargeWorkbook returns an .xlsx file of rowCount plays, with names in the shared string table as Excel stores them.
func buildLargeWorkbook(rowCount int) string {
	const trackCount = 10_000
	var sharedStrings strings.Builder
	for i := range trackCount {
		fmt.Fprintf(&sharedStrings, "<si><t>Simulated Name %d</t></si>", i)
	}
	rows := []string{buildInlineCells("time", "artist", "title", "played_ms")}
	for i := range rowCount {
		rows = append(rows, fmt.Sprintf(
			`<c r="A%[1]d"><v>%[2]d</v></c><c r="B%[1]d" t="s"><v>%[3]d</v></c><c r="C%[1]d" t="s"><v>%[4]d</v></c><c r="D%[1]d"><v>200000</v></c>`,
			i+2, baseUnixSeconds+200*i, i%trackCount/20, i%trackCount))
	}
	return archivetest.Zip("xl/workbook.xml", "<workbook/>",
		"xl/sharedStrings.xml", "<sst>"+sharedStrings.String()+"</sst>", "xl/worksheets/sheet1.xml", buildWorksheet(rows...))
}

func BenchmarkWorkbook(b *testing.B) {
	const rowCount = 100_000
	inputs := buildFiles("a.xlsx", buildLargeWorkbook(rowCount))
	for b.Loop() {
		result, err := importer.Read(b.Context(), inputs, importer.Options{})
		if err != nil {
			b.Fatal(err)
		}
		if len(result.Plays) != rowCount {
			b.Fatalf("read %d plays, expected %d", len(result.Plays), rowCount)
		}
	}
}
