package exportformat

import (
	"cmp"

	"github.com/ebb/ebb/internal/tabular"
)

const (
	maxSampleRows  = 2000
	maxSampleBytes = 16 << 20
)

// A sampleInspector is a visitor that infers the meaning of its columns from their first values.
type sampleInspector interface {
	tabular.Visitor
	// needsSample reports whether inspectSample needs more than the first row.
	needsSample() bool
	// inspectSample is called with the first rows, before any of them is passed to Row.
	inspectSample(rowSample) error
}

type numberedRow struct {
	rowNumber int
	cells     []string
}

// A rowBuffer contains copies of rows.
type rowBuffer struct {
	rows      rowSample
	byteCount int
}

func (b *rowBuffer) appendRow(rowNumber int, cells []string) {
	const cellOverheadBytes = 32
	b.rows = append(b.rows, numberedRow{rowNumber, cloneStrings(cells)})
	for _, cell := range cells {
		b.byteCount += len(cell) + cellOverheadBytes
	}
}

type rowSample []numberedRow

// collectValues returns the cells of column that have a value.
func (s rowSample) collectValues(column int) (values []string) {
	for _, row := range s {
		if cell := tabular.GetCell(row.cells, column); !tabular.IsNull(cell) {
			values = append(values, cell)
		}
	}
	return values
}

// A samplingVisitor delays the first rows of a source until its inspector has seen them all.
type samplingVisitor struct {
	sampleInspector
	buffer      rowBuffer
	isStreaming bool
}

// readSampled passes the rows of source to inspector.
func readSampled(source tabular.Source, inspector sampleInspector) error {
	visitor := &samplingVisitor{sampleInspector: inspector}
	err := source(visitor)
	return cmp.Or(visitor.flush(), err) // the rows before a truncation are valid
}

func (v *samplingVisitor) Row(rowNumber int, cells []string) error {
	if v.isStreaming || cells == nil {
		return v.sampleInspector.Row(rowNumber, cells)
	}
	v.buffer.appendRow(rowNumber, cells)
	if len(v.buffer.rows) < maxSampleRows && v.buffer.byteCount < maxSampleBytes && v.needsSample() {
		return nil
	}
	return v.flush()
}

func (v *samplingVisitor) flush() error {
	rows := v.buffer.rows
	if v.buffer, v.isStreaming = (rowBuffer{}), true; len(rows) == 0 {
		return nil
	}
	err := v.inspectSample(rows)
	for i := 0; i < len(rows) && err == nil; i++ {
		err = v.sampleInspector.Row(rows[i].rowNumber, rows[i].cells)
	}
	return err
}

// UsesColumn implements [tabular.ColumnSelector].
func (v *samplingVisitor) UsesColumn(column int) bool {
	selector, ok := v.sampleInspector.(tabular.ColumnSelector)
	return !ok || selector.UsesColumn(column)
}

// Use1904DateSystem implements [tabular.SerialDateReader].
func (v *samplingVisitor) Use1904DateSystem() {
	if dateReader, ok := v.sampleInspector.(tabular.SerialDateReader); ok {
		dateReader.Use1904DateSystem()
	}
}
