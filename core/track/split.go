package track

import (
	"slices"
	"strings"
)

var (
	// listSeparators always separate two artists.
	listSeparators = []string{"; ", " • ", " / "}
	// ambiguousSeparators also occur within names. Of two that start alike, the longer is first.
	ambiguousSeparators = []string{", and ", ", & ", ", ", " & ", " and ", " + ", " x ", " × ", " · ", " with ", " vs. ", " vs ", ";", "/", "、"}
	allSeparators       = slices.Concat(listSeparators, ambiguousSeparators)
)

// isSeparatorStart has the first byte of each separator, and isSeparatorWordStart the byte after a leading space.
var isSeparatorStart, isSeparatorWordStart = func() (first, second [256]bool) {
	for _, separator := range allSeparators {
		first[separator[0]] = true
		if separator[0] == ' ' {
			second[separator[1]], second[strings.ToUpper(separator)[1]] = true, true
		}
	}
	return first, second
}()

// cutSeparator cuts text around its first separator that has a name on both sides.
func cutSeparator(text string, separators []string) (before, after string, found bool) {
	for i := 1; i < len(text)-1; i++ {
		// Most spaces are excluded by the next byte, without a comparison with each separator.
		if !isSeparatorStart[text[i]] || text[i] == ' ' && !isSeparatorWordStart[text[i+1]] {
			continue
		}
		length := matchSeparator(text[i:], separators)
		switch separator := text[i : i+length]; {
		case length == 0:
		case separator == "/" && !strings.Contains(text, " "): // "AC/DC"
		case separator == " X " && matchSeparator(text[i+2:], separators) > 0: // "Malcolm X & B"
		case separator == ", " && isNameSuffix(text[i+length:]):
		default:
			return text[:i], text[i+length:], true
		}
	}
	return text, "", false
}

func matchSeparator(text string, separators []string) (length int) {
	for _, separator := range separators {
		if len(text) > len(separator) && text[len(separator)-1] == separator[len(separator)-1] && hasPrefixFold(text, separator) {
			return len(separator)
		}
	}
	return 0
}

// isNameSuffix reports whether text, which follows a comma, continues a name: "Band, The" or "Davis, Jr.".
func isNameSuffix(text string) bool {
	word, _, _ := strings.Cut(text, " ")
	return strings.EqualFold(text, "the") || nameSuffixes.contains(strings.ToLower(strings.TrimRight(word, ".,")))
}

var nameSuffixes = newWordSet("jr sr ii iii inc ltd")

// splitList splits a credit at its unambiguous separators.
func splitList(credit string) (names []string) {
	for found := true; found && len(names) < maxCredits; {
		var name string
		name, credit, found = cutSeparator(credit, listSeparators)
		names = append(names, name)
	}
	return names
}

// A span is the range of one name's bytes in a credit.
type span struct{ start, end int }

// maxNameSpans is the most parts that the name of one artist has: "Crosby, Stills, Nash & Young".
const maxNameSpans = 4

// findSpans returns the parts of credit between ambiguous separators, with well-known names left whole.
func findSpans(credit string) (spans []span) {
	for rest, found := credit, true; found && len(spans) < maxCredits; {
		start := len(credit) - len(rest)
		var name string
		name, rest, found = cutSeparator(rest, ambiguousSeparators)
		spans = append(spans, span{start, start + len(name)})
	}
	return joinSpans(credit, spans, maxNameSpans, isWellKnownName)
}

// joinSpans joins, in place, each longest run of up to maxCount spans that isName accepts.
func joinSpans(credit string, spans []span, maxCount int, isName func(string) bool) []span {
	joined := spans[:0]
	for len(spans) > 0 {
		count := min(maxCount, len(spans))
		for count > 1 && !isName(credit[spans[0].start:spans[count-1].end]) {
			count--
		}
		joined, spans = append(joined, span{spans[0].start, spans[count-1].end}), spans[count:]
	}
	return joined
}

// CanSplitCredit reports whether credit contains a separator of artists. It does not allocate.
func CanSplitCredit(credit string) bool {
	_, _, found := cutSeparator(credit, allSeparators)
	return found
}

// SplitCredit returns the names that a credit such as "A, B & C" lists, if it is not one name.
func SplitCredit(credit string) (names []string) {
	for _, part := range findSpans(credit) {
		names = append(names, credit[part.start:part.end])
	}
	return names
}

// DivideCredit returns credit, followed by the artists that it lists. It lists
// none unless isArtist accepts one of them, which shows that it is not one name.
func DivideCredit(credit string, isArtist func(name string) bool) []string {
	names := []string{credit}
	if !CanSplitCredit(credit) {
		return names
	}
	spans := findSpans(credit)
	if len(spans) == 1 {
		return names
	}
	var parts []string
	for _, part := range joinSpans(credit, spans, min(maxNameSpans, len(spans)-1), isArtist) {
		parts = append(parts, credit[part.start:part.end])
	}
	if slices.ContainsFunc(parts, isArtist) {
		for _, part := range parts {
			names = append(names, DivideCredit(part, isArtist)...)
		}
	}
	return names
}

// isWellKnownName reports whether name is one artist, although a part of it is often another's name.
func isWellKnownName(name string) bool { return wellKnownNames.contains(ArtistKey(name)) }

// wellKnownNames contains values of [ArtistKey].
var wellKnownNames = newWordSet(`aboveandbeyond ac/dc belleandsebastian blackcountrynewroad bloodsweatandtears brooksanddunn
	chaseandstatus chloexhalle christineandthequeens coheedandcambria crosbystillsandnash crosbystillsnashandyoung danandshay
	earthwindandfire echoandthebunnymen emersonlakeandpalmer florenceandthemachine hallandoates ironandwine jananddean
	jesusandmarychain koolandthegang loveandrockets mamasandthepapas mattandkim mumfordandsons ofmiceandmen ofmonstersandmen
	peterbjornandjohn peterpaulandmary samanddave sheandhim simonandgarfunkel slyandthefamilystone sonnyandcher
	teganandsara tonesandi tylerthecreator yearsandyears`)
