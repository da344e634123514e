package siteindex

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var regionalTagPattern = regexp.MustCompile(`^[a-z]{2,3}-([a-z]{2}|han[st])$`)

// normalizeLanguage returns tag in lower case with hyphens, or "" if it names no language.
func normalizeLanguage(tag string) string {
	tag = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(tag)), "_", "-")
	if tag == "x-default" || strings.Trim(tag, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return ""
	}
	return tag
}

func getPrimarySubtag(language string) string {
	primary, _, _ := strings.Cut(language, "-")
	return primary
}

func getTopDirectory(p *page) string {
	directory, _, _ := strings.Cut(p.path[1:], "/")
	return normalizeLanguage(directory)
}

// getDeclaredLanguage prefers the hreflang of a page's link to itself, because some themes hard-code <html lang>.
func (s *site) getDeclaredLanguage(p *page) string {
	var ownLanguages []string
	for _, translation := range p.translations {
		if s.findPage(translation.link) == p {
			ownLanguages = append(ownLanguages, translation.label)
		}
	}
	if len(ownLanguages) == 1 {
		return ownLanguages[0]
	}
	return cmp.Or(append([]string{p.language}, ownLanguages...)...)
}

// isLanguageHome reports whether p is a translation of the home page, such as "/fr/".
func (s *site) isLanguageHome(p *page) bool {
	name, language := normalizeLanguage(strings.TrimPrefix(strings.TrimSuffix(strings.Trim(p.path, "/"), ".html"), "index.")), s.getDeclaredLanguage(p)
	isNamedAsLanguage := name != "" && (name == language || name == getPrimarySubtag(language) ||
		strings.HasSuffix(p.path, "/") && regionalTagPattern.MatchString(name) && getPrimarySubtag(name) == getPrimarySubtag(language))
	home := s.pageByPath["/"]
	return isNamedAsLanguage || home != nil && slices.ContainsFunc(home.translations, func(t labeledLink) bool { return s.findPage(t.link) == p })
}

// groupByLanguage partitions articles, and sets each one's language to that of its group, or to "" if there is one group.
func (s *site) groupByLanguage(articles []*page) (groups [][]*page) {
	// "en" and "en-US" are one language, unless the site has separate editions, as for "zh-CN" and "zh-TW".
	hasEditions := map[string]bool{}
	for _, p := range articles {
		p.language = s.getDeclaredLanguage(p)
		primary, directory := getPrimarySubtag(p.language), getTopDirectory(p)
		isEdition := func(t labeledLink) bool {
			return getPrimarySubtag(t.label) == primary && t.label != p.language && s.findPage(t.link) != p
		}
		if directory == p.language && directory != primary || slices.ContainsFunc(p.translations, isEdition) {
			hasEditions[primary] = true
		}
	}
	pagesByLanguage := map[string][]*page{}
	for _, p := range articles {
		if primary := getPrimarySubtag(p.language); !hasEditions[primary] {
			p.language = primary
		}
		pagesByLanguage[p.language] = append(pagesByLanguage[p.language], p)
	}
	undeclared := pagesByLanguage[""]
	delete(pagesByLanguage, "")
	if len(pagesByLanguage) <= 1 {
		for _, p := range articles {
			p.language = ""
		}
		return [][]*page{articles}
	}

	languages := slices.Sorted(maps.Keys(pagesByLanguage))
	mainLanguage := slices.MaxFunc(languages, func(a, b string) int { return len(pagesByLanguage[a]) - len(pagesByLanguage[b]) })
	for _, p := range undeclared {
		if p.language = getTopDirectory(p); pagesByLanguage[p.language] == nil {
			p.language = mainLanguage
		}
		pagesByLanguage[p.language] = append(pagesByLanguage[p.language], p)
	}
	for _, language := range languages {
		groups = append(groups, pagesByLanguage[language])
	}
	return groups
}
