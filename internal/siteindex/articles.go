package siteindex

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// selectArticles returns the pages that have a title and are not lists, duplicates, redirects or marked noindex.
func (s *site) selectArticles() (articles []*page) {
	hasChildren, hasArticleType := map[string]bool{}, false
	for _, p := range s.pages {
		hasArticleType = hasArticleType || p.openGraphType == "article"
		for directory := path.Dir(strings.TrimSuffix(p.path, "/")); len(directory) > 1; directory = path.Dir(directory) {
			hasChildren[directory+"/"] = true
		}
	}
	for _, p := range s.pages {
		original := s.findPage(p.canonical)
		isDuplicate := original != nil && original != p && original.path != "/"
		isList := p.hasFeed && p.openGraphType != "article" || hasArticleType && p.openGraphType == "website" && hasChildren[p.path] ||
			hasChildren[p.path] && p.isMostlyLinks || isListPath(p.path) || s.isLanguageHome(p)
		if p.title != "" && !p.isExcluded && !isDuplicate && !isList {
			articles = append(articles, p)
		}
	}
	return articles
}

var (
	tagDirectories  = []string{"tags", "tag", "categories", "category", "topics", "series"}
	listDirectories = append([]string{"archive", "archives", "authors", "search"}, tagDirectories...)
)

// isListPath reports whether name is the home page or a path such as "/tags/", "/tags/go/" or "/page/2/".
func isListPath(name string) bool {
	segments := strings.Split(strings.TrimSuffix(strings.Trim(name, "/"), ".html"), "/")
	last, parent := segments[len(segments)-1], ""
	if len(segments) > 1 {
		parent = segments[len(segments)-2]
	}
	return last == "" || last == "404" || slices.Contains(listDirectories, last) || slices.Contains(tagDirectories, parent) ||
		parent == "page" && strings.Trim(last, "0123456789") == ""
}

// trimSiteName removes a " | Site" suffix or "Site - " prefix that all titles share.
func trimSiteName(articles []*page) {
	allTitlesMatch := func(matches func(title, affix string) bool, affix string) bool {
		return len(articles) > 1 && !slices.ContainsFunc(articles, func(p *page) bool { return !matches(p.title, affix) })
	}
	first, prefix, suffix := articles[0].title, "", ""
	for _, separator := range []string{" | ", " · ", " - ", " – ", " — ", " :: ", " • "} {
		if offset := strings.LastIndex(first, separator); offset > 0 && allTitlesMatch(strings.HasSuffix, first[offset:]) {
			suffix = first[offset:]
		} else if offset := strings.Index(first, separator); offset > 0 && allTitlesMatch(strings.HasPrefix, first[:offset+len(separator)]) {
			prefix = first[:offset+len(separator)]
		}
	}
	for _, p := range articles {
		p.title = cmp.Or(strings.TrimPrefix(strings.TrimSuffix(cmp.Or(p.bareTitle, p.title), suffix), prefix), p.title)
	}
}

// resolveTags adds the labels of links to the site's own tag pages, and
// removes site-wide keywords, which a theme adds to every page.
func (s *site) resolveTags(articles []*page) {
	documentFrequency := map[string]int{}
	for _, p := range articles {
		for _, tagLink := range p.tagLinks {
			if s.isInternal(tagLink.link) {
				p.addTag(tagLink.label)
			}
		}
		for _, tag := range p.tags {
			documentFrequency[tag]++
		}
	}
	for _, p := range articles {
		p.tags = slices.DeleteFunc(p.tags, func(tag string) bool { return len(articles) > 3 && documentFrequency[tag] == len(articles) })
	}
}
