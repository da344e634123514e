package track

import (
	"testing"
	"unicode/utf8"
)

func TestFastPathsFoldAsTheGeneralRule(t *testing.T) {
	for char := rune(utf8.RuneSelf); char <= 0xd7ff; char++ {
		if actual, expected := appendFolded(nil, string(char)), appendFoldedRune(nil, char); string(actual) != string(expected) {
			t.Errorf("%U folds to %q, expected %q", char, actual, expected)
		}
	}
}
