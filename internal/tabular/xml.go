package tabular

import (
	"cmp"
	"io"
	"strconv"
	"strings"
)

// An xmlTag is a tag and the text that follows it. A self-closing tag is both a start and an end tag.
type xmlTag struct {
	name, attributes, text string
	isStart, isEnd         bool
}

// scanTags calls visit for each tag. With encoding/xml, BenchmarkWorkbook takes 3 times the user CPU time.
func (b *streamBuffer) scanTags(visit func(*xmlTag) error) error {
	for tag := new(xmlTag); ; {
		start := strings.IndexByte(b.remaining, '<')
		content, after, isClosed := strings.Cut(b.remaining[start+1:], ">")
		end := strings.IndexByte(after, '<')
		if end < 0 && b.isAtEOF() {
			if start < 0 {
				return nil
			}
			end = len(after)
		}
		if start < 0 || !isClosed || end < 0 {
			if err := b.grow(); err != nil {
				return err
			}
			continue
		}
		tag.text, b.remaining = after[:end], after[end:]
		tag.isStart, tag.isEnd = !strings.HasPrefix(content, "/"), strings.HasPrefix(content, "/") || strings.HasSuffix(content, "/")
		tag.name, tag.attributes, _ = strings.Cut(strings.Trim(content, "/"), " ")
		tag.name = trimCell(tag.name[strings.IndexByte(tag.name, ':')+1:])
		if err := visit(tag); err != nil {
			return err
		}
	}
}

func (t *xmlTag) getAttribute(name string) string {
	for remaining := t.attributes; ; {
		key, after, _ := strings.Cut(remaining, "=")
		if after == "" {
			return ""
		}
		var value string
		if value, remaining, _ = strings.Cut(after[1:], after[:1]); trimCell(key) == name {
			return value
		}
	}
}

var entities = map[string]string{"amp": "&", "lt": "<", "gt": ">", "quot": `"`, "apos": "'"}

// appendUnescaped appends text to buffer with its entity and character references decoded.
func appendUnescaped(buffer []byte, text string) []byte {
	for {
		before, after, found := strings.Cut(text, "&")
		if buffer = append(buffer, before...); !found {
			return buffer
		}
		name, _, isClosed := strings.Cut(after[:min(len(after), len("#x10FFFF;"))], ";")
		value := entities[name]
		if code, ok := strings.CutPrefix(name, "#"); ok {
			base := 10
			if code, ok = strings.CutPrefix(code, "x"); ok {
				base = 16
			}
			if codePoint, err := strconv.ParseInt(code, base, 32); err == nil {
				value = string(rune(codePoint))
			}
		}
		if text = after; isClosed && value != "" {
			text = after[len(name)+1:]
		}
		buffer = append(buffer, cmp.Or(value, "&")...)
	}
}

// scanXML calls visit for each tag in reader.
func scanXML(reader io.Reader, visit func(*xmlTag) error) error {
	return (&streamBuffer{reader: reader}).scanTags(visit)
}
