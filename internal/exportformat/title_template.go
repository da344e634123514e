package exportformat

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A titleTemplate is the localized text, such as "Watched ", that Google Takeout adds around a title.
type titleTemplate struct{ prefix, suffix string }

var knownTemplates = []titleTemplate{
	{"Watched ", ""}, {"Vous avez regardé ", ""}, {"Has visto ", ""}, {"Hai guardato ", ""}, {"Assistiu a ", ""},
	{"Obejrzano: ", ""}, {"", " angesehen"}, {"", " を視聴しました"}, {"", " adlı videoyu izlediniz"},
}

func (t titleTemplate) matches(title string) bool {
	return len(title) > len(t.prefix)+len(t.suffix) && strings.HasPrefix(title, t.prefix) && strings.HasSuffix(title, t.suffix)
}

// extractTitle removes the template's text. It requires t.matches(title).
func (t titleTemplate) extractTitle(title string) string {
	return title[len(t.prefix) : len(title)-len(t.suffix)]
}

// inferTitleTemplate infers the template of a file, in any language, from its distinct titles.
func inferTitleTemplate(titles []string) titleTemplate {
	// The title of a removed video is its URL, which delimits the prefix and the suffix exactly.
	candidates := slices.Clone(knownTemplates)
	for _, title := range titles {
		if before, url, _ := strings.Cut(title, "https://"); strings.Contains(url, "youtube.com/watch?v=") {
			isURLRune := func(r rune) bool { return ' ' < r && r < utf8.RuneSelf }
			candidates = append(candidates, titleTemplate{before, strings.TrimLeftFunc(url, isURLRune)})
			break
		}
	}
	for _, template := range candidates {
		if countMatches(titles, template.matches)*2 > len(titles) {
			return template
		}
	}

	template := titleTemplate{findCommonAffix(titles, false), findCommonAffix(titles, true)}
	// A few titles may share a word by chance, so with fewer than 20 only the longer affix is used.
	switch {
	case len(titles) < 2:
		return titleTemplate{}
	case len(titles) >= 20:
		return template
	case len(template.prefix) >= len(template.suffix):
		return titleTemplate{prefix: template.prefix}
	}
	return titleTemplate{suffix: template.suffix}
}

// findCommonAffix returns the longest prefix or, if isSuffix is set, suffix that 90% of titles share.
func findCommonAffix(titles []string, isSuffix bool) string {
	const maxAffixBytes = 100
	getAffix := func(title string, size int) string {
		if isSuffix {
			return title[len(title)-size:]
		}
		return title[:size]
	}
	commonAffix := ""
	for size := 1; size <= maxAffixBytes; size++ {
		counts, best := map[string]int{}, ""
		for _, title := range titles {
			if len(title) > size {
				affix := getAffix(title, size)
				if counts[affix]++; counts[affix] > counts[best] {
					best = affix
				}
			}
		}
		if best == "" || counts[best]*10 < len(titles)*9 {
			break
		}
		if isAtWordBoundary(best, isSuffix) {
			commonAffix = best
		}
	}
	return commonAffix
}

// isAtWordBoundary reports whether the end of affix that adjoins the title can be a word boundary.
func isAtWordBoundary(affix string, isSuffix bool) bool {
	boundary, _ := utf8.DecodeLastRuneInString(affix)
	if isSuffix {
		boundary, _ = utf8.DecodeRuneInString(affix)
	}
	const firstUnspacedScript = 0x0E00 // Thai, followed by the East Asian scripts
	return unicode.IsSpace(boundary) || boundary >= firstUnspacedScript && boundary != utf8.RuneError ||
		boundary == '«' || boundary == '»' || boundary == '"'
}

func countMatches(titles []string, matches func(string) bool) (matchCount int) {
	for _, title := range titles {
		if matches(title) {
			matchCount++
		}
	}
	return matchCount
}
