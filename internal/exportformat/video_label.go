package exportformat

import (
	"slices"
	"strings"
	"unicode"
)

var (
	// A label has at least one of labelKeywords, and no words other than those and labelModifiers.
	labelKeywords = strings.Fields("official officiel oficial offizielles ufficiale video vídeo videoclip musikvideo clip audio áudio " +
		"lyric lyrics letra visualizer visualiser mv hd hq 4k 1080p")
	labelModifiers = strings.Fields("music musical with full only animated and")
)

// removeVideoLabels removes text such as "(Official Music Video)" or "| Lyrics" from title. It keeps a version
// such as "(Live)".
func removeVideoLabels(title string) string {
	for _, brackets := range [...][2]string{{"(", ")"}, {"[", "]"}, {"【", "】"}} {
		for offset := 0; ; {
			before, remaining, _ := strings.Cut(title[offset:], brackets[0])
			enclosed, after, isClosed := strings.Cut(remaining, brackets[1])
			if !isClosed {
				break
			}
			if trimmed := strings.TrimSpace(strings.TrimRight(title[:offset]+before, " ") + after); trimmed != "" && isVideoLabel(enclosed) {
				title, offset = trimmed, 0
			} else {
				offset = len(title) - len(after)
			}
		}
	}
	// After a dash, one word such as "Video" may be the title itself.
	if before, after, found := strings.CutLast(title, " - "); found && isVideoLabel(after) && strings.Contains(after, " ") {
		title = before
	}
	if before, after, found := strings.CutLast(title, " | "); found && isVideoLabel(after) {
		title = before
	}
	return title
}

func isVideoLabel(text string) bool {
	text = strings.ReplaceAll(strings.ToLower(text), "m/v", "mv")
	hasKeyword := false
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if slices.Contains(labelKeywords, word) {
			hasKeyword = true
		} else if !slices.Contains(labelModifiers, word) {
			return false
		}
	}
	return hasKeyword
}
