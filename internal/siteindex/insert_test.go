package siteindex

import (
	"bytes"
	"errors"
	"testing"

	"github.com/ebb/ebb/core/track"
)

var exampleLinks = []*Article{{Track: track.Track{Title: "<b>&", URL: "/a"}}, {Track: track.Track{Title: "B", URL: "/b"}}}

func TestInsertLinks(t *testing.T) {
	const list = `<ol data-related><li><a href="/a" dir="auto">&lt;b&gt;&amp;</a></li></ol>`
	const prefix = "\uFEFF<P CLASS=x>\r\n&amp;\xff<!-- <ebb-next></ebb-next> --><script>'<ebb-next>'</script><EBB-next title='>' count=1>"
	for _, test := range []struct {
		content, expected string
		related           []*Article
	}{{"fallback", list, exampleLinks}, {list, list, exampleLinks}, {"fallback", "fallback", nil}, {list, "", nil}} {
		actual, count, err := InsertLinks([]byte(prefix+test.content+"</ebb-next ><p"), test.related, 3)
		if expected := prefix + test.expected + "</ebb-next ><p"; string(actual) != expected || count != 1 || err != nil {
			t.Errorf("result %q, %d, %v, expected %q, 1, nil", actual, count, err, expected)
		}
	}
}

func TestInsertLinksRejectsUnclosedElement(t *testing.T) {
	if _, _, err := InsertLinks([]byte("<ebb-next/><p>Text"), exampleLinks, 3); !errors.Is(err, errUnclosedElement) {
		t.Errorf("error = %v, expected %v", err, errUnclosedElement)
	}
}

func FuzzInsertLinksIsIdempotent(f *testing.F) {
	f.Add([]byte("<p><ebb-next count=1>x</ebb-next><ebb-next></ebb-next>"))
	f.Fuzz(func(t *testing.T, source []byte) {
		first, _, _ := InsertLinks(source, exampleLinks, 3)
		if second, _, _ := InsertLinks(first, exampleLinks, 3); !bytes.Equal(first, second) {
			t.Errorf("the second result is %q, expected %q", second, first)
		}
	})
}
