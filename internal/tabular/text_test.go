package tabular

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// A rowCollector copies every row. It accepts the row whose first cell is "a" as the header.
type rowCollector struct{ rows [][]string }

func (c *rowCollector) Header(cells []string) HeaderKind {
	if cells[0] == "a" {
		return HeaderRow
	}
	return NotHeader
}

func (c *rowCollector) Row(_ int, cells []string) error {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = strings.Clone(cell)
	}
	c.rows = append(c.rows, row)
	return nil
}

// generateEdgeCaseRows returns enough rows to cross the end of the stream buffer many times.
func generateEdgeCaseRows() (rows [][]string) {
	rng := rand.New(rand.NewPCG(1, 2))
	fragments := []string{"word", "é", `"`, `""`, ",", ";", "\t", " ", "}", "{", "[", `\`, "夜"}
	for i := range 30_000 {
		row := make([]string, 3)
		for j := range row {
			row[j] = "<"
			for range rng.IntN(8) {
				row[j] += fragments[rng.IntN(len(fragments))]
			}
			row[j] += ">"
		}
		if i%100 == 0 {
			row[1] = "two\nlines"
		}
		if i%10_000 == 1 {
			row[2] = strings.Repeat("x", 400_000)
		}
		rows = append(rows, row)
	}
	return rows
}

func TestTextSourceReadsStandardLibraryOutput(t *testing.T) {
	rows := generateEdgeCaseRows()
	inputs := map[string]string{}
	for _, separator := range ",;\t" {
		var text strings.Builder
		writer := csv.NewWriter(&text)
		writer.Comma = separator
		if err := writer.WriteAll(append([][]string{{"a", "b", "c"}}, rows...)); err != nil {
			t.Fatal(err)
		}
		inputs[string(separator)] = text.String()
	}
	var records []map[string]string
	for _, row := range rows {
		records = append(records, map[string]string{"a": row[0], "b": row[1], "c": row[2]})
	}
	indented, _ := json.MarshalIndent(records, "", " ")
	inputs["JSON"] = string(indented)
	var jsonLines strings.Builder
	for _, record := range records {
		_ = json.NewEncoder(&jsonLines).Encode(record)
	}
	inputs["JSON Lines"] = jsonLines.String()

	for name, text := range inputs {
		var actual rowCollector
		if err := NewTextSource(iotest.HalfReader(strings.NewReader(text)))(&actual); err != nil || !slices.EqualFunc(actual.rows, rows, slices.Equal) {
			t.Errorf("%q: %d rows of %d, or they differ: %v", name, len(actual.rows), len(rows), err)
		}
	}
}

func TestReadErrorYieldsNoPartialRow(t *testing.T) {
	var actual rowCollector
	err := NewTextSource(io.MultiReader(strings.NewReader("a,b\n1,2\n3,4\n5,6"), iotest.ErrReader(io.ErrClosedPipe)))(&actual)
	if !errors.Is(err, io.ErrClosedPipe) || len(actual.rows) != 2 {
		t.Errorf("rows = %v, err = %v; expected 2 rows and io.ErrClosedPipe", actual.rows, err)
	}
}

type rowDiscarder struct{ rowCollector }

func (*rowDiscarder) Row(int, []string) error { return nil }

func TestRowsDoNotAllocate(t *testing.T) {
	for _, text := range []string{"a,b\n" + strings.Repeat("1,\"x \"\"y\"\"\"\n", 10_000), strings.Repeat(`{"a": 1, "b": {"c": "x"}}`+"\n", 10_000)} {
		if allocationCount := testing.AllocsPerRun(1, func() { _ = NewTextSource(strings.NewReader(text))(&rowDiscarder{}) }); allocationCount > 100 {
			t.Errorf("%v allocations for %.20q", allocationCount, text)
		}
	}
}
