package search

import (
	"bytes"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/ebb/ebb/core/track"
)

// Terms are the normalized words of a query.
type Terms [][]byte

// ParseTerms splits query into terms. It drops a lone dash, so that "Artist - Title" can be pasted.
func ParseTerms(query string) Terms {
	terms := bytes.Fields(appendNormalized(nil, query))
	return slices.DeleteFunc(terms, func(term []byte) bool { return string(term) == "-" || string(term) == "–" })
}

// MatchTrack reports whether every term occurs in the title, artists or album of t.
func (terms Terms) MatchTrack(t *track.Track) bool {
	return terms.matchDocument(appendDocument(nil, t))
}

func (terms Terms) matchDocument(document []byte) bool {
	for _, term := range terms {
		if !bytes.Contains(document, term) {
			return false
		}
	}
	return true
}

// appendDocument appends the normalized names of t, one on each line, the title first.
func appendDocument(dst []byte, t *track.Track) []byte {
	for _, names := range [...][]string{{t.Title, t.Artist, t.Album}, t.Artists} {
		for _, name := range names {
			dst = append(appendNormalized(dst, name), '\n')
		}
	}
	return dst
}

// appendNormalized appends text in lower case, without accents and apostrophes.
func appendNormalized(dst []byte, text string) []byte {
	for {
		if dst, text = appendASCIIPrefix(dst, text); text == "" {
			return dst
		}
		r, size := utf8.DecodeRuneInString(text)
		if r >= latinLimit {
			return appendDecomposed(dst, text)
		}
		dst, text = append(dst, getNormalizedLatin()[r]...), text[size:]
	}
}

// appendASCIIPrefix is appendNormalized up to the first byte of text that is not ASCII. It returns the rest.
func appendASCIIPrefix(dst []byte, text string) (_ []byte, rest string) {
	dst = slices.Grow(dst, len(text))
	end, i := len(dst), 0
	for dst = dst[:end+len(text)]; i < len(text) && text[i] < utf8.RuneSelf; i++ {
		if dst[end] = lowerASCII[text[i]]; text[i] != '\'' {
			end++
		}
	}
	return dst[:end], text[i:]
}

// appendDecomposed is appendNormalized without its lookup tables.
func appendDecomposed(dst []byte, text string) []byte {
	for _, r := range norm.NFKD.String(text) {
		if isAccent := 0x300 <= r && r <= 0x36f; !isAccent && r != '\'' && r != '’' {
			dst = utf8.AppendRune(dst, unicode.ToLower(unicode.ToUpper(r)))
		}
	}
	return dst
}

// latinLimit is the end of Unicode's Latin Extended-B block.
const latinLimit = 0x250

var getNormalizedLatin = sync.OnceValue(func() *[latinLimit][]byte {
	var normalized [latinLimit][]byte
	for r := range rune(latinLimit) {
		normalized[r] = appendDecomposed(nil, string(r))
	}
	return &normalized
})

var lowerASCII = func() (lower [utf8.RuneSelf]byte) {
	for b := range lower {
		lower[b] = byte(unicode.ToLower(rune(b)))
	}
	return lower
}()
