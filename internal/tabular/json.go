package tabular

import (
	"strings"
	"unsafe"

	"github.com/go-faster/jx"
)

// listKeys are the keys of record lists inside an envelope object, as in {"scrobbles": [...]}.
var listKeys = []string{
	`"track"`, `"scrobbles"`, `"listens"`, `"plays"`, `"history"`, `"tracks"`, `"items"`, `"data"`, `"rows"`, `"records"`, `"results"`,
}

// A jsonReader finds the end of each record before parsing it, so that a file of any size streams and a
// malformed record does not affect the others.
type jsonReader struct {
	streamBuffer
	flattener
	decoder jx.Decoder
	// predictedEnd is the byte that is likely to end the next record, or 0.
	predictedEnd byte
}

func readJSON(input streamBuffer, visitor Visitor) error {
	j := &jsonReader{streamBuffer: input, flattener: flattener{visitor: visitor}}
	return j.resolveError(j.readList(0))
}

// readList reads records up to a closing bracket or, at depth 0, the end of the input.
func (j *jsonReader) readList(depth int) error {
	if depth > maxDepth {
		return ErrTooDeep
	}
	for hasRecord := false; ; {
		offset := strings.IndexAny(j.remaining, "{[]")
		if offset < 0 {
			if j.remaining = ""; depth == 0 && j.isAtEOF() {
				return nil
			}
			if err := j.grow(); err != nil {
				return err
			}
			continue
		}
		var err error
		switch j.remaining = j.remaining[offset:]; j.remaining[0] {
		case '{':
			hasRecord, err = j.readObject(depth, !hasRecord || !j.hasHeader)
		case '[':
			j.remaining = j.remaining[1:]
			err = j.readList(depth + 1)
		default:
			if j.remaining = j.remaining[1:]; depth > 0 {
				return nil
			}
		}
		if err != nil {
			return err
		}
	}
}

// readObject reads a record or, if mayBeEnvelope is set, possibly an envelope that contains records.
func (j *jsonReader) readObject(depth int, mayBeEnvelope bool) (isRecord bool, err error) {
	if !mayBeEnvelope && j.parseToPredictedEnd() {
		return true, j.emitRecord(true)
	}
	for openCount, isEnvelope := 0, false; ; isEnvelope = true {
		size, remainingOpenCount := findRecordEnd(j.remaining, openCount, mayBeEnvelope, depth == 0 && !isEnvelope)
		for size < 0 {
			if depth == 0 && !isEnvelope && j.hasHeader && j.isAtEOF() {
				j.remaining = "" // the last line of a log that is still being written
				return true, j.emitRecord(false)
			}
			if err := j.grow(); err != nil {
				return false, err
			}
			size, remainingOpenCount = findRecordEnd(j.remaining, openCount, mayBeEnvelope, depth == 0 && !isEnvelope)
		}
		if size > MaxRowBytes {
			return false, ErrRowTooLong
		}
		text := j.remaining[:size]
		j.remaining, openCount = j.remaining[size:], remainingOpenCount
		switch {
		case openCount == 0 && isEnvelope:
			return false, nil
		case openCount == 0:
			j.updatePredictedEnd(text)
			return true, j.emitRecord(j.parseRecord(text))
		}
		// The list's key becomes a column, because it may be the only difference between two formats.
		j.getOrAddChild(&j.root, nil, "list of "+matchListKey(text[:size-1]))
		if err := j.readList(depth + 1); err != nil {
			return false, err
		}
	}
}

func (j *jsonReader) parseRecord(text string) bool {
	j.decoder.ResetBytes(unsafe.Slice(unsafe.StringData(text), len(text)))
	return j.parseValue(&j.root, 0) == nil
}

// parseToPredictedEnd avoids findRecordEnd for a record that is flat or occupies one line. If the prediction
// is wrong, it consumes nothing and returns false.
func (j *jsonReader) parseToPredictedEnd() bool {
	if j.predictedEnd == 0 {
		return false
	}
	size := strings.IndexByte(j.remaining, j.predictedEnd) + 1
	if size > 0 && j.parseRecord(j.remaining[:size]) && j.decoder.Next() == jx.Invalid {
		j.remaining = j.remaining[size:]
		return true
	}
	j.clearCells()
	return false
}

// updatePredictedEnd predicts that the next record ends in the same way as record.
func (j *jsonReader) updatePredictedEnd(record string) {
	switch after := strings.TrimPrefix(j.remaining, "\r"); {
	case strings.IndexByte(record, '}') == len(record)-1:
		j.predictedEnd = '}'
	case strings.HasPrefix(after, "\n{") && !strings.Contains(record, "\n"):
		j.predictedEnd = '\n'
	default:
		j.predictedEnd = 0
	}
}

// findRecordEnd returns the size of text up to the brace that closes the openCount open objects or, if
// stopAtList is set, up to a list of records. The size is -1 if text contains neither. If isJSONLines is set,
// a line that starts a record also ends a malformed one.
func findRecordEnd(text string, openCount int, stopAtList, isJSONLines bool) (size, remainingOpenCount int) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"' && text[i] != '\n'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{':
			if isJSONLines && i > 0 && text[i-1] == '\n' {
				return i, 0
			}
			openCount++
		case '}':
			if openCount--; openCount == 0 {
				return i + 1, 0
			}
		case '[':
			if stopAtList && openCount <= 2 && matchListKey(text[:i]) != "" {
				return i + 1, openCount
			}
		}
	}
	return -1, openCount
}

// matchListKey returns the element of listKeys that text ends with, or "".
func matchListKey(text string) string {
	text = strings.TrimRight(text, ": \t\r\n")
	for _, key := range listKeys {
		if len(text) >= len(key) && strings.EqualFold(text[len(text)-len(key):], key) {
			return key
		}
	}
	return ""
}

func (j *jsonReader) parseValue(node *pathNode, depth int) error {
	decoder := &j.decoder
	if node == nil || depth > maxDepth {
		return decoder.Skip()
	}
	switch decoder.Next() {
	case jx.Object:
		var childNode *pathNode
		return decoder.ObjBytes(func(_ *jx.Decoder, key []byte) error {
			childNode = j.getOrAddChild(node, childNode, unsafeString(key))
			return j.parseValue(childNode, depth+1)
		})
	case jx.Array:
		return decoder.Arr(func(*jx.Decoder) error { return j.parseValue(node, depth+1) })
	case jx.Null:
		return decoder.Null()
	case jx.String:
		text, err := decoder.StrBytes()
		j.setCell(node, unsafeString(text))
		return err
	}
	text, err := decoder.Raw()
	j.setCell(node, unsafeString(text))
	return err
}
