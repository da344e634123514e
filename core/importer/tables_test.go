package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/internal/archivetest"
)

const canonicalCSV = "time,artist,title,played_ms\n2024-03-02 09:05:00,Zoë,\"Salt, \"\"Live\"\"\",200000\n2024-03-14 22:00:00,Vela,1987,1500\n"

func encodeUTF16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func buildWorksheet(rows ...string) string {
	return "<worksheet><sheetData><row>" + strings.Join(rows, "</row>\n<row>") + "</row></sheetData></worksheet>"
}

func buildInlineCells(cells ...string) (row string) {
	for _, cell := range cells {
		row += fmt.Sprintf(`<c t="inlineStr"><is><t>%s</t></is></c>`, cell)
	}
	return row
}

var equivalentTables = map[string]string{
	"clean":         canonicalCSV,
	"gzip":          archivetest.Gzip(canonicalCSV),
	"gzip in a zip": archivetest.Zip("README", "Hello", "a.csv.gz", archivetest.Gzip(canonicalCSV)),
	"UTF-16":        encodeUTF16(strings.ReplaceAll(canonicalCSV, "\n", "\r\n")),
	"old Mac":       "\ufeff" + strings.ReplaceAll(canonicalCSV, "\n", "\r"),
	"decomposed":    strings.ReplaceAll(canonicalCSV, "ë", "e\u0308"),
	"German Excel": "sep=;\nMeine Musik, 2024;;;\n;;;\nDatum;Interpret;Titel;Played MS;\n" +
		"02.03.2024 09:05;Zoë;\"Salt, \"\"Live\"\"\";200.000;\n;;;;\n14.03.2024 22:00;Vela;1987;1.500;\n",
	"American Excel": "Song\tPlayed At\tArtist Name\tms played\nSalt, \"Live\"\t3/2/24 9:05 AM\tZoë\t200,000\n1987\t3/14/24 10:00 PM\tVela\t1.5E+03\n",
	"day numbers":    "Timestamp,Artist,Track,seconds played\n45353.3784722222,Zoë,\"Salt, \"\"Live\"\"\",200\n45365.9166666667,Vela,1987,1.5\n",
	"typed": "My plays\n\n Date , Time , Artist , Title , Played (ms), Duration (ms)\n2 March 2024, 9:05am, Zoë, \"Salt, \"\"Live\"\"\" , 3:20, 200000\n   \n" +
		"\"Mar 14, 2024\", 10pm, Vela, 1987, 1.5 s, 200000",
	"JSON": `{"plays": [{"at": "2024-03-02T10:05:00+01:00", "artist": "Zo\u00eb", "title": "Salt, \"Live\"", "playedMs": 200000},
		{"playedMs": "1500", "title": 1987, "artist": "Vela", "at": 1710453600000}]}`,
	"workbook": archivetest.Zip("xl/workbook.xml", "<workbook/>",
		"xl/worksheets/sheet1.xml", buildWorksheet(buildInlineCells("Notes")),
		"xl/worksheets/sheet2.xml", buildWorksheet(buildInlineCells("Date", "Time", "", "Artist", "Title", "played_ms"),
			`<c r="A2"><v>45353</v></c><c r="B2"><v>0.3784722222</v></c><c r="D2" t="s"><v>0</v></c><c r="E2" t="s"><v>2</v></c><c><f>A1</f><v>200000</v></c>`,
			`<c><v>45365</v></c><c><v>0.9166666667</v></c><c s="1"/>`+buildInlineCells("Vela")+`<c><v>1987</v></c><c><v>1500</v></c>`),
		"xl/sharedStrings.xml", `<sst><si><t>Zoë</t><rPh><t>reading</t></rPh></si><si/>
			<si><r><t xml:space="preserve">Salt, </t></r><r><t>&quot;Live&quot;</t></r></si></sst>`),
}

func TestEquivalentTablesYieldSamePlays(t *testing.T) {
	for name, content := range equivalentTables {
		expected := []string{`2024-03-02 09:05:00 Zoë/Salt, "Live" 200000`, "22:00:00 Vela/1987 1500 skip"}
		t.Run(name, importCase{files: []string{"file", content}, format: "table", expected: expected}.run)
	}
}

var tableCases = []importCase{{
	name: "an invalid row does not affect other rows",
	files: []string{"a.csv", joinLines("time,title,played_ms",
		`1710410400,"Unclosed,`, "1710410401,Between,n/a", `1710410402,7",`, "soon,Late,", ",None,", "1710410403,,", "1710410404,Wait, No,60000",
		"1710410405,Caf\xe9,", "1710410406,Odd,long", "1.71041E+12,Rounded,", "1710410407,"+strings.Repeat("x", 5000)+",", "1710410408,\"Two\nlines\",",
	)},
	expected: []string{`10:00:00 /"Unclosed`, "10:00:01 /Between", `10:00:02 /7"`, "10:00:08 /Two\nlines"},
	skippedRows: countByReason{
		formats.BadTime: 1, formats.NoTime: 1, formats.NoTitle: 1, formats.ExtraCells: 1, formats.BadText: 1,
		formats.BadPlayedTime: 1, formats.RoundedTime: 1, formats.LongName: 1,
	},
}, {
	name:     "a duration is not a played time, and dates in the 1990s are valid",
	files:    []string{"a.csv", joinLines("date,title,duration,length_ms", "1996-05-01,One,5,5000")},
	expected: []string{"1996-05-01 00:00:00 /One"},
}, {
	name: "separate date and time columns",
	files: []string{"a.csv", joinLines("date,time,title",
		"45365,01:00,Day number", "20240314,2am,Digits", `2024-03-14,"0,125",Fraction`, "2024-03-14 00:00:00,04:00,Midnight",
		"2024-03-14,00:00:00-05:00,Zone", "2024-03-14 06:00,3:34,Length", "2024-03-13,2024-03-14 07:00,Whole", "2024-03-15,,Alone",
	)},
	expected: []string{
		"01:00:00 /Day number", "02:00:00 /Digits", "03:00:00 /Fraction", "04:00:00 /Midnight", "05:00:00 /Zone", "06:00:00 /Length", "07:00:00 /Whole",
		"2024-03-15 00:00:00 /Alone",
	},
}, {
	name: "cells as Excel stores them",
	files: []string{"a.xlsx", archivetest.Zip("xl/workbook.xml", "<workbook/>",
		"xl/worksheets/sheet1.xml", buildWorksheet(buildInlineCells("Date", "Time", "Title", "played_ms"),
			`<c><v>45365</v></c><c><v>4.1666666666666664E-2</v></c><c><v>1.1000000000000001</v></c>`,
			`<c><v>45365</v></c><c><v>0.125</v></c>`+buildInlineCells("1.10"),
			`<c><v>45365</v></c><c><v>0.25</v></c>`+buildInlineCells("a_x005F_x000D_b_x000D_"),
			`<c><v>45365</v></c><c><v>0.5</v></c>`+buildInlineCells("Typed as 3:34")+`<c><v>0.14861111111111111</v></c>`),
	)},
	expected:    []string{"01:00:00 /1.1", "03:00:00 /1.10", "06:00:00 /a_x000D_b"},
	skippedRows: countByReason{formats.BadPlayedTime: 1},
}, {
	name: "durations entered in Excel",
	files: []string{"a.xlsx", archivetest.Zip("xl/workbook.xml", "<workbook/>",
		"xl/styles.xml", `<styleSheet><cellStyleXfs><xf numFmtId="20"/></cellStyleXfs>
			<cellXfs><xf numFmtId="0"/><xf numFmtId="20"><alignment/></xf><xf numFmtId="21"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
		"xl/worksheets/sheet1.xml", buildWorksheet(buildInlineCells("Date", "Time", "Title", "Played seconds"),
			`<c><v>45365</v></c><c s="1"><v>0.125</v></c>`+buildInlineCells("3:00")+`<c s="1"><v>0.125</v></c>`,
			`<c><v>45365</v></c><c s="2"><v>0.25</v></c>`+buildInlineCells("0:03:34")+`<c s="2"><v>2.476851851851852E-3</v></c>`,
			`<c><v>45365</v></c><c><v>0.5</v></c>`+buildInlineCells("0.125")+`<c><v>0.125</v></c>`,
			`<c><v>45365</v></c><c><v>0.75</v></c>`+buildInlineCells("Unknown style")+`<c s="3"><v>0.14861111111111111</v></c>`),
	)},
	expected:    []string{"03:00:00 /3:00 180000", "06:00:00 /0:03:34 214000", "12:00:00 /0.125 125 skip"},
	skippedRows: countByReason{formats.BadPlayedTime: 1},
}, {
	name: "Deezer",
	files: []string{"deezer-data.xlsx", archivetest.Zip("xl/workbook.xml", "<workbook/>",
		"xl/worksheets/sheet1.xml", buildWorksheet(buildInlineCells("Song Title", "Artist", "Date"), buildInlineCells("A favourite", "Vela", "2024-01-01")),
		"xl/worksheets/sheet10.xml", buildWorksheet(buildInlineCells("Song Title", "Artist", "IP Address", "Listening Time", "Date"),
			buildInlineCells("Two", "Vela", "192.0.2.1", "-1", "2024-03-14 10:05:00"),
			buildInlineCells("One", "Vela", "192.0.2.1", "180", "2024-03-14 10:03:00"), buildInlineCells("One", "Vela", "192.0.2.1", "180", "2024-03-14 10:03:00")),
	)},
	format: "Deezer", expected: []string{"10:00:00 Vela/One 180000", "10:05:00 Vela/Two"}, skippedRows: countByReason{formats.Duplicate: 1},
}}

func TestTables(t *testing.T) { runCases(t, tableCases) }
