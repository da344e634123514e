package siteindex

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	"golang.org/x/net/html"
)

const (
	elementName = "ebb-next"
	// listStartTag marks a list that was computed at build time. wasm/src/element.ts looks for its attribute.
	listStartTag = "<ol data-related>"
)

var errUnclosedElement = errors.New("<ebb-next> has no end tag; write <ebb-next></ebb-next>")

// InsertLinks returns source with a list of links to related as the content of each <ebb-next>, and the number
// of those elements. All other bytes are unchanged. An element's count attribute overrides defaultCount.
// If related is empty, it removes the list of an earlier call, and retains any other content.
func InsertLinks(source []byte, related []*Article, defaultCount int) (result []byte, elementCount int, err error) {
	tokenizer := html.NewTokenizer(bytes.NewReader(source))
	offset, copiedOffset, count, isInElement := 0, 0, 0, false
	for tokenType := tokenizer.Next(); tokenType != html.ErrorToken; tokenType = tokenizer.Next() {
		tokenOffset := offset
		offset += len(tokenizer.Raw())
		if tokenType != html.StartTagToken && tokenType != html.SelfClosingTagToken && tokenType != html.EndTagToken {
			continue
		}
		switch name, _ := tokenizer.TagName(); {
		case string(name) != elementName:
		case tokenType != html.EndTagToken && isInElement:
			return nil, 0, errUnclosedElement
		case tokenType != html.EndTagToken: // HTML ignores the slash of <ebb-next/>
			result = append(result, source[copiedOffset:offset]...)
			copiedOffset, count, isInElement = offset, readCountAttribute(tokenizer, defaultCount), true
		case isInElement:
			links := related[:min(count, len(related))]
			if len(links) > 0 || bytes.HasPrefix(source[copiedOffset:], []byte(listStartTag)) {
				result, copiedOffset = appendList(result, links), tokenOffset
			}
			elementCount, isInElement = elementCount+1, false
		}
	}
	if isInElement {
		return nil, 0, errUnclosedElement
	}
	return append(result, source[copiedOffset:]...), elementCount, nil
}

func readCountAttribute(tokenizer *html.Tokenizer, defaultCount int) int {
	for key, value, _ := tokenizer.TagAttr(); key != nil; key, value, _ = tokenizer.TagAttr() {
		if count, err := strconv.Atoi(string(value)); string(key) == "count" && err == nil && count >= 0 {
			return count
		}
	}
	return defaultCount
}

func appendList(buffer []byte, articles []*Article) []byte {
	if len(articles) == 0 {
		return buffer
	}
	buffer = append(buffer, listStartTag...)
	for _, article := range articles {
		buffer = fmt.Appendf(buffer, `<li><a href="%s" dir="auto">%s</a></li>`, html.EscapeString(article.URL), html.EscapeString(article.Title))
	}
	return append(buffer, "</ol>"...)
}
