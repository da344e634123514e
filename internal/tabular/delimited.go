package tabular

import (
	"cmp"
	"slices"
	"strings"
)

// maxQuotedBytes is the maximum size of a quoted cell. A quote that does not close within it is literal text.
const maxQuotedBytes = 64 << 10

// A delimitedReader reads CSV, TSV and similar formats. Unlike encoding/csv it does not allocate per row, and
// it treats a stray quote as text, so that other rows are unaffected.
type delimitedReader struct {
	streamBuffer
	separator     byte
	literalQuotes bool
	columnCount   int // of the header
	lineNumber    int
	cells         []string
	unescaped     []byte
}

func readDelimited(input streamBuffer, visitor Visitor) error {
	d := &delimitedReader{streamBuffer: input, lineNumber: 1}
	if err := d.findHeader(visitor); err != nil {
		return err
	}
	for {
		size, lineCount, err := d.peekRow()
		if err != nil || size == 0 {
			return err
		}
		if !IsBlank(d.cells) {
			if err := visitor.Row(d.lineNumber, d.cells); err != nil {
				return err
			}
		}
		d.remaining, d.lineNumber = d.remaining[size:], d.lineNumber+lineCount
	}
}

// findHeader passes each leading row to visitor, split at each candidate separator. The header thus determines
// the separator, and the data, which may contain many commas, does not.
func (d *delimitedReader) findHeader(visitor Visitor) error {
	errAtEOF := ErrEmpty
	for candidateCount := 0; candidateCount < maxRowsBeforeHeader; {
		d.separator = '\t'
		size, lineCount, err := d.peekRow()
		if err != nil || size == 0 {
			return cmp.Or(err, errAtEOF)
		}
		if !IsBlank(d.cells) {
			candidateCount, errAtEOF = candidateCount+1, ErrNoHeader
			if isAccepted, err := d.tryHeader(visitor, rankSeparators(d.remaining[:size])); isAccepted || err != nil {
				return err
			}
		}
		d.remaining, d.lineNumber = d.remaining[size:], d.lineNumber+lineCount
	}
	return errAtEOF
}

func (d *delimitedReader) tryHeader(visitor Visitor, separators []byte) (isAccepted bool, err error) {
	for _, d.separator = range separators {
		size, lineCount, err := d.peekRow()
		if err != nil {
			return false, err
		}
		kind := visitor.Header(d.cells)
		if kind == NotHeader {
			continue
		}
		d.columnCount, d.literalQuotes = len(d.cells), kind == LiteralDataRow
		if kind == HeaderRow {
			d.remaining, d.lineNumber = d.remaining[size:], d.lineNumber+lineCount
		}
		return true, nil
	}
	return false, nil
}

// rankSeparators returns the separators that occur in line, most frequent first. A colon separates only a row
// of the form "1:2:3:/path", which Rockbox writes.
func rankSeparators(line string) []byte {
	if numbers, _, found := strings.Cut(line, ":/"); found && strings.Count(numbers, ":") == 2 && strings.Trim(numbers, "0123456789:") == "" {
		return []byte{':'}
	}
	countInLine := func(separator byte) int { return strings.Count(line, string(separator)) }
	separators := slices.DeleteFunc([]byte("\t;,|"), func(separator byte) bool { return countInLine(separator) == 0 })
	if len(separators) == 0 {
		return []byte{'\t'}
	}
	slices.SortStableFunc(separators, func(a, b byte) int { return countInLine(b) - countInLine(a) })
	return separators
}

// peekRow splits the next row into d.cells without consuming it. Its size in bytes is 0 at the end of the
// input.
func (d *delimitedReader) peekRow() (size, lineCount int, err error) {
	for d.ensure(2 * maxQuotedBytes); ; {
		size, lineCount = d.splitRow()
		if size > MaxRowBytes {
			return 0, 0, ErrRowTooLong
		}
		// A row near the end of the buffer may contain a quote that closes beyond it.
		bytesLeft := len(d.remaining) - size
		if bytesLeft >= maxQuotedBytes || d.isAtEOF() {
			return size, lineCount, nil
		}
		if d.err != nil {
			return size, lineCount, d.getDeferredError(bytesLeft)
		}
		d.ensure(len(d.remaining) + maxQuotedBytes)
	}
}

// getDeferredError returns the stream's read error only after all complete rows have been consumed.
func (d *delimitedReader) getDeferredError(bytesLeft int) error {
	if bytesLeft > 0 {
		return nil
	}
	return d.err
}

func (d *delimitedReader) splitRow() (size, lineCount int) {
	text, separator := d.remaining, d.separator
	cells, offset := d.cells[:0], 0
	d.unescaped = d.unescaped[:0]
	for lineCount = 1; ; offset++ {
		start := offset
		for offset < len(text) && text[offset] == ' ' {
			offset++
		}
		var cell string
		var quotedSize int
		if offset < len(text) && text[offset] == '"' && !d.literalQuotes {
			cell, quotedSize = d.unquote(offset)
		}
		if quotedSize > 0 {
			offset += quotedSize
			lineCount += strings.Count(cell, "\n")
		} else {
			for offset < len(text) && text[offset] != separator && (text[offset] > '\r' || !isLineEnd(text[offset])) {
				offset++
			}
			cell = text[start:offset]
		}
		if len(cells) < maxColumns {
			cells = append(cells, trimCell(cell))
		}
		if offset == len(text) || text[offset] != separator {
			break
		}
	}
	d.cells = cells
	if strings.HasPrefix(text[offset:], "\r\n") {
		offset++
	}
	return min(offset+1, len(text)), lineCount
}

func isLineEnd(char byte) bool { return char == '\n' || char == '\r' }

// unquote parses the cell whose opening quote is at offset start. It returns size 0 if the quotes do not
// enclose a whole cell, as in `"Heroes" (Live)`.
func (d *delimitedReader) unquote(start int) (cell string, size int) {
	text := d.remaining[start:min(start+maxQuotedBytes, len(d.remaining))]
	hasEscapes := false
	for size = 1; ; size++ {
		quoteOffset := strings.IndexByte(text[size:], '"')
		if quoteOffset < 0 {
			return "", 0
		}
		if size += quoteOffset + 1; size == len(text) || text[size] != '"' {
			break
		}
		hasEscapes = true
	}
	cell = text[1 : size-1]
	for size < len(text) && text[size] == ' ' {
		size++
	}
	end := start + size
	hasTrailingText := end < len(d.remaining) && d.remaining[end] != d.separator && !isLineEnd(d.remaining[end])
	if hasTrailingText || d.isUnclosedQuote(start, cell) {
		return "", 0
	}
	if hasEscapes {
		unescapedStart := len(d.unescaped)
		for part := range strings.SplitAfterSeq(cell, `""`) {
			d.unescaped = append(d.unescaped, strings.TrimSuffix(part, `"`)...)
		}
		cell = unsafeString(d.unescaped[unescapedStart:])
	}
	return cell, size
}

// isUnclosedQuote reports whether a multi-line cell results from an unclosed quote that matched a quote in a
// later row. In that case its first two lines are both full rows, with digits in the same column.
func (d *delimitedReader) isUnclosedQuote(start int, cell string) bool {
	lineEnd, separator := strings.IndexByte(cell, '\n'), string(d.separator)
	if lineEnd < 0 || strings.Count(cell, separator) < d.columnCount-1 {
		return false
	}
	lineEnd += start + 1
	nextLine, _, _ := strings.Cut(d.remaining[lineEnd+1:], "\n")
	firstRow, secondRow := strings.Split(d.remaining[:lineEnd], separator), strings.Split(nextLine, separator)
	if len(firstRow) != d.columnCount || len(secondRow) != d.columnCount {
		return false
	}
	for i := range firstRow {
		if firstRow[i] != "" && secondRow[i] != "" && firstRow[i][0]-'0' <= 9 && secondRow[i][0]-'0' <= 9 {
			return true
		}
	}
	return false
}
