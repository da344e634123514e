package track

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
)

// splitTitle splits "Song (feat. X) - Live" at brackets, and at dashes that follow a space.
func splitTitle(title string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i, char := range title {
			isBracket := char == '(' || char == ')' || char == '[' || char == ']'
			isDash := (char == '-' || char == '–' || char == '—') && i > 0 && title[i-1] == ' '
			if !isBracket && !isDash {
				continue
			}
			if !yield(title[start:i]) {
				return
			}
			start = i + len(string(char))
		}
		yield(title[start:])
	}
}

// trimRemaster removes the remaster suffix from a version such as "2011 Remaster" or "Live / Remastered".
func trimRemaster(version string) string {
	start := strings.LastIndexAny(version, "/;") + 1
	isRemaster := false
	for word := range strings.FieldsFuncSeq(strings.ToLower(version[start:]), isWordSeparator) {
		switch strings.ReplaceAll(word, "-", "") {
		case "remaster", "remastered", "remastering":
			isRemaster = true
		case "digital", "digitally", "version", "edition", "in":
		default:
			if strings.TrimFunc(word, unicode.IsDigit) != "" {
				return version
			}
		}
	}
	if !isRemaster {
		return version
	}
	return version[:max(start-1, 0)]
}

// isEdition reports whether a part of an album's title names an edition of it.
func isEdition(part string) bool {
	return slices.ContainsFunc(splitWords(part), editionWords.contains)
}

var editionWords = newWordSet("anniversary bonus deluxe edition ep expanded explicit reissue single")

// isGenericTitle reports whether one artist may well have several tracks with the title:
// it names only a role or a tempo, with any numbers, as do "Intro", "Track 3" and "II. Adagio".
func isGenericTitle(title string) bool {
	var words []string
	for part := range splitTitle(title) {
		primary, _ := cutFeatured(part, false)
		words = append(words, splitWords(primary)...)
		// A number may precede the name of a movement, as in "II - Adagio". Other parts are versions.
		if slices.ContainsFunc(words, func(word string) bool { return !isNumeral(word) }) {
			break
		}
	}
	words = slices.DeleteFunc(words, isNumeral)
	if len(words) == 0 {
		return len(strings.Trim(title, " .")) <= len("III") // "II" and "07", but not "1979"
	}
	// Tempo markings have too many qualifiers to list: "Allegro ma non troppo, un poco maestoso".
	return tempoWords.contains(words[0]) || !slices.ContainsFunc(words, func(word string) bool {
		return !genericWords.contains(word) && !tempoWords.contains(word)
	})
}

var tempoWords = newWordSet(`adagietto adagio allegretto allegro andante andantino larghetto largo lento maestoso
	menuet menuetto minuet minuetto moderato prestissimo presto rondo scherzo vivace`)

var genericWords = newWordSet(`air allemande aria assai audio audiotrack bonus bourree chapter chorale chorus coda courante credits
	end ending entracte epilog epilogue episode finale fuga fugue gavotte gigue grave hidden improvisation instrumental
	interlude interludio intermezzo intermission intro introduction main molto movement no opening outro ouverture
	overture part piste pista poco postlude prelude preludio prolog prologue pt recitative recitativo reprise sarabande side
	sinfonia skit the theme titel title titles toccata track unknown untitled var variation`)

// isNumeral reports whether a folded word is a decimal number, or a Roman one below 40.
func isNumeral(word string) bool {
	return strings.Trim(word, "0123456789") == "" || strings.Trim(word, "ivx") == ""
}

// splitWords returns the folded words of text, without the digits that end a word of letters.
func splitWords(text string) (words []string) {
	for word := range strings.FieldsFuncSeq(text, func(char rune) bool { return !unicode.In(char, unicode.L, unicode.M, unicode.Nd) && char != '\'' }) {
		letters := strings.TrimRight(word, "0123456789") // "Track01"
		words = append(words, NameKey(cmp.Or(letters, word)))
	}
	return words
}

type wordSet map[string]bool

func newWordSet(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func (s wordSet) contains(word string) bool { return s[word] }

func isWordSeparator(char rune) bool { return char == ',' || unicode.IsSpace(char) }
