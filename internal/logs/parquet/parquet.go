// Package parquet reads Parquet files. Add [Open] to logs.Options.Openers.
package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unsafe"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/ebb/ebb/internal/archive"
	"github.com/ebb/ebb/internal/tabular"
)

const batchSize = 1024

var errCorrupt = errors.New("the Parquet file is corrupt or truncated")

// Open returns the rows of file, or nil if it is not a Parquet file.
func Open(file *archive.File, _ string, _ bool) tabular.Source {
	if !bytes.HasPrefix(file.Head(), []byte("PAR1")) {
		return nil
	}
	return func(visitor tabular.Visitor) error {
		content, err := file.OpenRandomAccess()
		if err != nil {
			return err
		}
		var opened *parquet.File
		err = callRecovering(func() (err error) {
			opened, err = parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
			return err
		})
		if err != nil {
			return err
		}
		return visitRows(opened, visitor, file.ReportProgress)
	}
}

// callRecovering wraps an error or a panic from call in errCorrupt. The Parquet library panics on some corrupt files.
func callRecovering(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w (%v)", errCorrupt, cause)
		}
	}()
	if err := call(); err != nil {
		return fmt.Errorf("%w (%w)", errCorrupt, err)
	}
	return nil
}

func visitRows(file *parquet.File, visitor tabular.Visitor, reportProgress func(fraction float64) error) error {
	names := listColumnNames(file.Root(), "", false)
	if visitor.Header(names) != tabular.HeaderRow {
		return tabular.ErrNoHeader
	}
	cells, rowNumber := make([]string, len(names)), 0
	for _, group := range file.RowGroups() {
		columns := openColumns(group, visitor, cells)
		for range group.NumRows() {
			for _, c := range columns {
				if err := c.readCell(); err != nil {
					return err
				}
			}
			if rowNumber++; rowNumber%(16*batchSize) == 0 {
				if err := reportProgress(float64(rowNumber) / float64(file.NumRows())); err != nil {
					return err
				}
			}
			if err := visitor.Row(rowNumber, cells); err != nil {
				return err
			}
		}
		for _, c := range columns {
			c.values.Close()
		}
	}
	return nil
}

// listColumnNames returns the JSON-style path of each leaf below node. It omits the
// levels that wrap a list's elements, because their names differ between writers.
func listColumnNames(node *parquet.Column, path string, wrapsElement bool) (names []string) {
	if node.Leaf() {
		return []string{path}
	}
	isList := false
	if logical := node.Type().LogicalType(); logical != nil {
		_, isList = logical.Value.(*format.ListType)
	}
	for _, child := range node.Columns() {
		name := path
		if !isList && !wrapsElement {
			name = strings.TrimPrefix(path+"."+child.Name(), ".")
		}
		// Parquet's backward-compatibility rules: in a legacy list, the repeated group is itself the element.
		isElement := len(child.Columns()) != 1 || child.Name() == "array" || child.Name() == node.Name()+"_tuple"
		names = append(names, listColumnNames(child, name, isList && !isElement)...)
	}
	return names
}

// openColumns opens only the columns that visitor uses: most of a dump's bytes are unused IDs.
func openColumns(group parquet.RowGroup, visitor tabular.Visitor, cells []string) (columns []*columnReader) {
	for i, chunk := range group.ColumnChunks() {
		if selector, ok := visitor.(tabular.ColumnSelector); i < len(cells) && (!ok || selector.UsesColumn(i)) {
			columns = append(columns, newColumnReader(chunk, &cells[i]))
		}
	}
	return columns
}

// A columnReader formats one column's values into cell, one row at a time.
type columnReader struct {
	values        parquet.ColumnChunkValueReader
	batch, unread []parquet.Value
	isExhausted   bool
	appendValue   valueFormatter
	buffer        []byte
	cell          *string
}

func newColumnReader(chunk parquet.ColumnChunk, cell *string) *columnReader {
	return &columnReader{
		values: parquet.NewColumnChunkValueReader(chunk), batch: make([]parquet.Value, batchSize),
		appendValue: selectFormatter(chunk.Type()), cell: cell,
	}
}

func (c *columnReader) readCell() error {
	c.buffer = c.buffer[:0]
	for valueCount := 0; ; valueCount++ {
		if len(c.unread) == 0 && !c.isExhausted {
			if err := callRecovering(c.readBatch); err != nil {
				return err
			}
		}
		switch {
		case len(c.unread) == 0 && valueCount == 0:
			return errCorrupt
		case len(c.buffer) > tabular.MaxRowBytes:
			return tabular.ErrRowTooLong
		case len(c.unread) == 0, valueCount > 0 && c.unread[0].RepetitionLevel() == 0:
			*c.cell = strings.TrimSpace(unsafe.String(unsafe.SliceData(c.buffer), len(c.buffer)))
			return nil
		case valueCount > 0:
			c.buffer = append(c.buffer, tabular.ListSeparator...)
		}
		if value := &c.unread[0]; !value.IsNull() {
			c.buffer = c.appendValue(c.buffer, value)
		}
		c.unread = c.unread[1:]
	}
}

func (c *columnReader) readBatch() error {
	count, err := c.values.ReadValues(c.batch)
	if c.unread, c.isExhausted = c.batch[:count], errors.Is(err, io.EOF); c.isExhausted {
		return nil
	}
	return err
}
