package siteindex

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ebb/ebb/internal/intern"
)

// isStopWord supplements IDF, which suppresses the function words of any language only on a site with many pages.
var isStopWord = func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`the and for are but not you all any can had has have her his its our out was were will with that this
these those they them then than their there from into over what when where which while who why how been being also just more
most some such very your would could should about after before because each other only does did one two get use
an as at be by do he if in is it me my no of on or so to up us we`) {
		words[word] = true
	}
	return words
}()

// wordCounts counts words, in order of first occurrence.
type wordCounts struct {
	words       []string
	counts      []float32
	indexByWord map[string]int
}

func (c *wordCounts) addText(text string) {
	const minWordRunes, maxWordRunes = 2, 30
	start, isUnsegmented := 0, false
	text = strings.ToLower(text)
	addRun := func(end int) {
		if run := text[start:end]; isUnsegmented {
			c.addBigrams(run)
		} else if length := utf8.RuneCountInString(run); minWordRunes <= length && length <= maxWordRunes {
			c.addWord(run)
		}
	}
	for offset, r := range text {
		isLetter := unicode.IsLetter(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
		if !isLetter || isUnsegmentedScript(r) != isUnsegmented {
			addRun(offset)
			start, isUnsegmented = offset, isUnsegmentedScript(r)
		}
		if !isLetter {
			_, size := utf8.DecodeRuneInString(text[offset:])
			start += size
		}
	}
	addRun(len(text))
}

// addBigrams adds each pair of adjacent characters, as a substitute for words.
// A pair of hiragana is an inflection or a particle, and is omitted.
func (c *wordCounts) addBigrams(run string) {
	previousOffset, previous := -1, rune(0)
	for offset, r := range run {
		if previousOffset >= 0 && (!unicode.Is(unicode.Hiragana, previous) || !unicode.Is(unicode.Hiragana, r)) {
			c.addWord(run[previousOffset : offset+utf8.RuneLen(r)])
		}
		previousOffset, previous = offset, r
	}
}

// isUnsegmentedScript reports whether r is in a script without word separators, or in Hangul, which attaches particles to words.
func isUnsegmentedScript(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer))
}

func (c *wordCounts) addWord(word string) {
	if index, exists := c.indexByWord[word]; exists {
		c.counts[index]++
	} else if !isStopWord[word] {
		if c.indexByWord == nil {
			c.indexByWord = map[string]int{}
		}
		c.indexByWord[word], c.words, c.counts = len(c.words), append(c.words, word), append(c.counts, 1)
	}
}

// intern returns one feature per word, with its ID in pool and its count as the weight.
func (c *wordCounts) intern(pool *intern.Pool) []feature {
	terms := make([]feature, len(c.words))
	for i, word := range c.words {
		terms[i] = feature{pool.Intern(word), c.counts[i]}
	}
	return terms
}
