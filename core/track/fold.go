package track

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// appendFolded appends name, case-folded, with "and" for "&", and without accents, whitespace, commas and quotes.
func appendFolded(buffer []byte, name string) []byte {
	if folded, classUnion := appendFoldedASCII(buffer, name); classUnion&multibyteBit == 0 {
		return folded
	}
	for i, char := range name {
		switch {
		case char == '&', char == '+' && i > 0 && strings.HasPrefix(name[i-1:], " + "):
			buffer = append(buffer, "and"...)
		case char >= utf8.RuneSelf && char < alphabetsEnd:
			buffer = append(buffer, getFoldedAlphabets()[char]...)
		case isSyllableOrIdeograph(char):
			buffer = utf8.AppendRune(buffer, char)
		case char >= utf8.RuneSelf, char == '+':
			buffer = appendFoldedRune(buffer, char)
		case byteClasses[char]&retainedBit != 0:
			buffer = append(buffer, byte(byteClasses[char]))
		}
	}
	return buffer
}

// isSyllableOrIdeograph reports whether char is in the main range of kana, Han or Hangul, which folding leaves unchanged.
func isSyllableOrIdeograph(char rune) bool {
	return 'ぁ' <= char && char <= 'ゖ' || 'ァ' <= char && char <= 'ヺ' || '一' <= char && char <= '鿿' || '가' <= char && char <= '힣'
}

// alphabetsEnd follows the main blocks of Latin, Greek, Cyrillic, Hebrew and Arabic, which are folded by table.
const alphabetsEnd = 0x700

var getFoldedAlphabets = sync.OnceValue(func() *[alphabetsEnd]string {
	var folded [alphabetsEnd]string
	for char := rune(utf8.RuneSelf); char < alphabetsEnd; char++ {
		folded[char] = string(appendFoldedRune(nil, char))
	}
	return &folded
})

func appendFoldedRune(buffer []byte, char rune) []byte {
	switch {
	case '\u0300' <= char && char <= '\u036f': // an accent that has no precomposed form
		return buffer
	case strings.ContainsRune(",'\"`ʼ′、", char), unicode.IsSpace(char), unicode.In(char, unicode.Quotation_Mark, unicode.Cf):
		return buffer
	case unicode.Is(unicode.Pd, char):
		return append(buffer, '-')
	}
	// Converting to upper case first unifies forms such as σ and ς.
	char = unicode.ToLower(unicode.ToUpper(removeAccents(char)))
	if letters, found := transliterations[char]; found {
		return append(buffer, letters...)
	}
	return utf8.AppendRune(buffer, char)
}

// removeAccents returns the base of a Latin or Greek letter. In other scripts
// a mark makes another letter, as in й and ガ.
func removeAccents(char rune) rune {
	if unicode.In(char, unicode.Latin, unicode.Greek) {
		if decomposed := norm.NFD.PropertiesString(string(char)).Decomposition(); len(decomposed) > 0 {
			char, _ = utf8.DecodeRune(decomposed)
		}
	}
	return char
}

// transliterations has the lower-case letters that removeAccents leaves, but that sources often replace.
var transliterations = map[rune]string{
	'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'þ': "th", 'ħ': "h", 'ё': "е",
}

// A byteClass contains a byte's folded value in its low 8 bits, and these flags above them.
type byteClass uint16

const (
	retainedBit  byteClass = 1 << (8 + iota) // folding does not delete the byte
	multibyteBit                             // the byte is not ASCII, or may fold to several bytes
	separatorBit                             // the byte may separate the parts of a title
	featuredBit                              // the byte may start "feat."
	listBit                                  // the byte may be part of one of listSeparators
)

var byteClasses = func() (classes [256]byteClass) {
	for char := range classes {
		if char >= utf8.RuneSelf || char == '&' || char == '+' {
			classes[char] = multibyteBit
		} else if folded := appendFoldedRune(nil, rune(char)); len(folded) > 0 {
			classes[char] = retainedBit | byteClass(folded[0])
		}
	}
	for _, char := range "()[]-" {
		classes[char] |= separatorBit
	}
	for _, char := range "fF" {
		classes[char] |= featuredBit
	}
	for _, separator := range listSeparators {
		classes[strings.TrimSpace(separator)[0]] |= listBit
	}
	return classes
}()

// appendFoldedASCII is appendFolded for bytes without multibyteBit, and also returns the union of the bytes' classes.
// Loading a table folds every title, so it makes one pass with no data-dependent branch.
func appendFoldedASCII(buffer []byte, name string) (folded []byte, classUnion byteClass) {
	end := len(buffer)
	folded = slices.Grow(buffer, len(name))[:end+len(name)]
	for i := range len(name) {
		class := byteClasses[name[i]]
		folded[end] = byte(class)
		end += int(class & retainedBit / retainedBit)
		classUnion |= class
	}
	return folded[:end], classUnion
}
