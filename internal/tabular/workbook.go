package tabular

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/ebb/ebb/internal/container"
)

const (
	maxSharedStringBytes = 256 << 20 // total size of the shared string table
	maxSheets            = 1000
)

var (
	errTooManySheets         = errors.New("the workbook has more than 1,000 sheets; save the one with the plays as CSV UTF-8")
	errSharedStringsTooLarge = errors.New("the workbook contains more than 256 MB of text; save it as CSV UTF-8")
)

// NewWorkbookSources returns a source for each sheet of an .xlsx file. readPart calls consume with the content
// of one of partNames.
func NewWorkbookSources(partNames []string, readPart func(partName string, consume func(io.Reader) error) error) (sheets []Source, err error) {
	sharedStrings, styles := new(container.StringColumn), new(numberFormats)
	is1904 := false
	for _, partName := range partNames {
		switch {
		case partName == "xl/workbook.xml":
			err = readPart(partName, func(reader io.Reader) error { return readDateSystem(reader, &is1904) })
		case strings.EqualFold(partName, "xl/sharedStrings.xml"):
			err = readPart(partName, func(reader io.Reader) error { return readSharedStrings(reader, sharedStrings) })
		case partName == "xl/styles.xml":
			err = readPart(partName, styles.readStyles)
		case len(sheets) > maxSheets:
			err = errTooManySheets
		case strings.HasPrefix(partName, "xl/worksheets/") && strings.HasSuffix(partName, ".xml"):
			sheets = append(sheets, func(visitor Visitor) error {
				if dateReader, ok := visitor.(SerialDateReader); ok && is1904 {
					dateReader.Use1904DateSystem()
				}
				return readPart(partName, (&worksheetReader{visitor: visitor, sharedStrings: sharedStrings, styles: styles}).readRows)
			})
		}
		if err != nil {
			return nil, err
		}
	}
	return sheets, nil
}

func readDateSystem(reader io.Reader, is1904 *bool) error {
	return scanXML(reader, func(tag *xmlTag) error {
		if tag.name == "workbookPr" && tag.isStart {
			*is1904 = IsTrue(tag.getAttribute("date1904"))
		}
		return nil
	})
}

// A textAccumulator concatenates the text runs of a string, without the phonetic runs that Japanese Excel
// adds.
type textAccumulator struct {
	text       []byte
	isPhonetic bool
}

func (a *textAccumulator) consumeTag(tag *xmlTag) error {
	switch {
	case tag.name == "rPh":
		a.isPhonetic = !tag.isEnd
	case (tag.name == "t" || tag.name == "v") && !tag.isEnd && !a.isPhonetic:
		if a.text = appendUnescaped(a.text, tag.text); len(a.text) > MaxRowBytes {
			return ErrRowTooLong
		}
	}
	return nil
}

func readSharedStrings(reader io.Reader, sharedStrings *container.StringColumn) error {
	var accumulator textAccumulator
	size := 0
	return scanXML(reader, func(tag *xmlTag) error {
		if tag.name == "si" && tag.isEnd {
			if size += len(accumulator.text) + 4; size > maxSharedStringBytes {
				return errSharedStringsTooLarge
			}
			sharedStrings.Append(unsafeString(accumulator.text))
			accumulator.text = accumulator.text[:0]
		}
		return accumulator.consumeTag(tag)
	})
}

type worksheetReader struct {
	textAccumulator
	visitor        Visitor
	sharedStrings  *container.StringColumn
	styles         *numberFormats
	cells          []string
	cellStart      int    // offset of the current cell in text
	cellType       string // of the current cell: "s" is a shared string, and "n" or "" a number
	styleIndex     int64  // of the current cell
	rowNumber      int
	candidateCount int
	hasHeader      bool
}

func (w *worksheetReader) readRows(reader io.Reader) error {
	err := scanXML(reader, func(tag *xmlTag) error {
		switch tag.name {
		case "c":
			w.handleCellTag(tag)
		case "row":
			return w.handleRowTag(tag)
		}
		return w.consumeTag(tag)
	})
	switch {
	case err != nil, w.hasHeader:
		return err
	case w.candidateCount == 0:
		return ErrEmpty
	}
	return ErrNoHeader
}

func (w *worksheetReader) handleCellTag(tag *xmlTag) {
	if tag.isStart {
		column := 0
		for _, letter := range strings.TrimRight(tag.getAttribute("r"), "0123456789") {
			column = min(column*26+int(letter-'A')+1, maxColumns)
		}
		for len(w.cells) < column-1 {
			w.cells = append(w.cells, "")
		}
		w.cellStart, w.cellType = len(w.text), strings.Clone(tag.getAttribute("t"))
		w.styleIndex, _ = parseDigits(tag.getAttribute("s"))
	}
	if tag.isEnd && len(w.cells) < maxColumns {
		w.cells = append(w.cells, trimCell(w.formatValue(unsafeString(w.text[w.cellStart:]))))
	}
}

// Excel escapes a carriage return, and so also an underscore that would look like an escape.
var excelUnescaper = strings.NewReplacer("_x000D_", "\r", "_x005F_", "_")

// formatValue converts the stored value of the current cell to its displayed text.
func (w *worksheetReader) formatValue(stored string) string {
	switch w.cellType {
	case "s":
		if i, ok := parseDigits(stored); ok {
			stored = w.sharedStrings.At(int(i))
			stored = stored[:min(len(stored), maxCellBytes)]
		}
	case "", "n": // 1.1 is stored as 1.1000000000000001
		if !strings.Contains(stored, ".") {
			break
		}
		if value, err := strconv.ParseFloat(stored, 64); err == nil {
			return w.styles.formatNumber(value, w.styleIndex)
		}
	}
	if strings.Contains(stored, "_x") {
		return excelUnescaper.Replace(stored)
	}
	return stored
}

func (w *worksheetReader) handleRowTag(tag *xmlTag) error {
	if tag.isStart {
		rowNumber, _ := parseDigits(tag.getAttribute("r"))
		w.rowNumber, w.cells, w.text, w.cellStart = max(int(rowNumber), w.rowNumber+1), w.cells[:0], w.text[:0], 0
	}
	if !tag.isEnd || IsBlank(w.cells) {
		return nil
	}
	if !w.hasHeader {
		if w.candidateCount++; w.candidateCount > maxRowsBeforeHeader {
			return ErrNoHeader
		}
		kind := w.visitor.Header(w.cells)
		if w.hasHeader = kind != NotHeader; kind == NotHeader || kind == HeaderRow {
			return nil
		}
	}
	return w.visitor.Row(w.rowNumber, w.cells)
}
