// Package tabular streams rows of named cells from delimited text, JSON, XML and .xlsx workbooks. Create a
// [Source] with [NewTextSource] or [NewWorkbookSources] and call it with a [Visitor]. [TimeParser] and
// [ParseDurationMs] parse the cells that contain times.
package tabular

import (
	"errors"
	"strings"
	"unicode"
	"unsafe"
)

const (
	// MaxRowBytes is the maximum size of a row.
	MaxRowBytes = 1 << 20
	// ListSeparator joins the values of a multi-valued cell.
	ListSeparator = "\x1f"

	maxRowsBeforeHeader = 100
	maxColumns          = 2048
	maxKeyBytes         = 256
	maxDepth            = 32
)

// Errors that a [Source] returns. The messages are shown to end users.
var (
	ErrEmpty      = errors.New("the file is empty; download or export it again")
	ErrNoHeader   = errors.New("no header row has the required columns")
	ErrNotText    = errors.New("the file is not a table")
	ErrUnknownXML = errors.New("the XML is not a Last.fm page or an iTunes or Rhythmbox library")
	ErrHTML       = errors.New("the file is a web page (HTML)")
	ErrBadJSON    = errors.New("the JSON is malformed; use the file as it was downloaded, or check its quotes and commas")
	ErrTruncated  = errors.New("the file is truncated; download or export it again")
	ErrTooDeep    = errors.New("records are nested more than 32 deep; check that this is the right file")
	ErrRowTooLong = errors.New("a row is longer than the limit of 1 MB; check that this is the right file")
)

// A Source passes its rows to a visitor, in file order.
type Source func(Visitor) error

// A Visitor receives the rows of a [Source]. Cells are trimmed, and are valid only during the call.
type Visitor interface {
	// Header is called with each row until it returns a kind other than [NotHeader]. A source of
	// self-describing records, such as JSON, calls it again whenever new column names appear.
	Header(cells []string) HeaderKind
	// Row is called with each non-blank data row. An error stops the source. For a malformed record cells is
	// nil, and the call may precede the header.
	Row(rowNumber int, cells []string) error
}

// A ColumnSelector is a [Visitor] that reads only some columns, so that a source may leave the others empty.
type ColumnSelector interface{ UsesColumn(column int) bool }

// A SerialDateReader is a [Visitor] that parses a spreadsheet's serial day numbers. A workbook that counts
// days from 1904 calls Use1904DateSystem before it passes any row.
type SerialDateReader interface{ Use1904DateSystem() }

// A HeaderKind classifies a row that was passed to [Visitor.Header].
type HeaderKind int

// The header kinds.
const (
	NotHeader      HeaderKind = iota // a title or a note before the table
	HeaderRow                        // the header, which contains the column names
	DataRow                          // the first row of a headerless table
	LiteralDataRow                   // like DataRow, in a table whose quotes are literal text
)

// A Header maps column names to indexes, ignoring case, spacing and punctuation.
type Header map[string]int

// NewHeader indexes a row of column names. A duplicate name maps to its first column.
func NewHeader(names []string) Header {
	header := make(Header, len(names))
	for i := len(names) - 1; i >= 0; i-- {
		header[FoldName(names[i])] = i
		if name, _, found := strings.Cut(names[i], "#"); found && !strings.HasSuffix(name, ".") {
			header[FoldName(name)] = i // "Date#listener"
		}
	}
	delete(header, "")
	return header
}

// Find returns the index of the first column in names, a |-separated list, that is present, or -1.
func (h Header) Find(names string) int {
	for name := range strings.SplitSeq(names, "|") {
		if column, ok := h[FoldName(name)]; ok {
			return column
		}
	}
	return -1
}

// FoldName returns the letters and digits of a column name, in lower case.
func FoldName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// GetCell returns cells[column], or "" if column is out of range.
func GetCell(cells []string, column int) string {
	if uint(column) < uint(len(cells)) {
		return cells[column]
	}
	return ""
}

// IsBlank reports whether all cells are empty.
func IsBlank(cells []string) bool {
	for _, cell := range cells {
		if cell != "" {
			return false
		}
	}
	return true
}

// unsafeString returns a string that aliases buffer, so that reading a row does not allocate.
func unsafeString(buffer []byte) string { return unsafe.String(unsafe.SliceData(buffer), len(buffer)) }

// trimCell removes padding. The fast path covers a cell whose first and last bytes are printable ASCII.
func trimCell(cell string) string {
	if size := len(cell); size > 0 && cell[0]-'!' < 0x5e && cell[size-1]-'!' < 0x5e {
		return cell
	}
	return strings.TrimFunc(cell, isPadding)
}

func isPadding(r rune) bool { return unicode.IsSpace(r) || r == 0 || r == '\ufeff' }
