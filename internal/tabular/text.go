package tabular

import (
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const sniffBytes = 1024

// NewTextSource returns a source that detects whether reader contains delimited text, JSON, JSON Lines or XML.
// The encoding is UTF-8 or, after a byte-order mark, UTF-16.
func NewTextSource(reader io.Reader) Source {
	return func(visitor Visitor) error {
		input := streamBuffer{reader: transform.NewReader(reader, unicode.BOMOverride(transform.Nop))}
		input.ensure(sniffBytes)
		start := input.remaining[:min(len(input.remaining), sniffBytes)]
		head := strings.ToLower(trimCell(start))
		switch {
		case isBinary(start):
			return ErrNotText
		case strings.HasPrefix(head, "<") && (strings.Contains(head, "<html") || strings.Contains(head, "<!doctype html")):
			return ErrHTML
		case strings.HasPrefix(head, "<?xml"), strings.HasPrefix(head, "<lfm"), strings.HasPrefix(head, "<plist"), strings.HasPrefix(head, "<rhythmdb"):
			return readXML(input, visitor)
		case isJSON(head):
			return readJSON(input, visitor)
		}
		return readDelimited(input, visitor)
	}
}

func isBinary(head string) bool {
	controlCount := 0
	for i := range len(head) {
		if head[i] < '\t' {
			controlCount++
		}
	}
	return controlCount > 2+len(head)/100
}

// isJSON reports whether head starts a JSON document. It distinguishes "[{" from a row that starts with a name
// such as "[unknown]".
func isJSON(head string) bool {
	if strings.HasPrefix(head, "```") || strings.HasPrefix(head, "//") { // a code fence or a comment
		_, head, _ = strings.Cut(head, "\n")
	}
	content := strings.TrimLeft(head, "[{ \t\r\n")
	return len(content) < len(head) && (content == "" || strings.Contains(`"]}`, content[:1]))
}
