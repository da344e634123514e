package siteindex

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// A link is the target of a URL. The zero link has no target.
type link struct {
	host       string // lower case, without "www."; empty if the URL has none
	path       string // absolute and unescaped
	isRelative bool   // path was resolved against a page's path, and so lacks the site's base path
}

type labeledLink struct {
	link
	label string
}

// parseLink parses href, which occurs in the page at pagePath.
func parseLink(pagePath, href string) link {
	parsed, err := url.Parse(strings.TrimSpace(href))
	switch {
	case err != nil, parsed.Host == "" && parsed.Path == "":
		return link{}
	case parsed.Host != "" || strings.HasPrefix(parsed.Path, "/"):
		return link{host: strings.TrimPrefix(strings.ToLower(parsed.Host), "www."), path: cmp.Or(parsed.Path, "/")}
	}
	return link{path: (&url.URL{Path: pagePath}).ResolveReference(parsed).Path, isRelative: true}
}

// A linkPool interns links, which repeat on every page of a site.
type linkPool struct {
	links  []link // by ID
	counts []int  // by ID: the number of occurrences that were passed to countLinks
	ids    map[link]int32
}

func (p *linkPool) intern(target link) int32 {
	id, exists := p.ids[target]
	if !exists {
		if p.ids == nil {
			p.ids = map[link]int32{}
		}
		id = int32(len(p.links))
		p.ids[target], p.links, p.counts = id, append(p.links, target), append(p.counts, 0)
	}
	return id
}

func (p *linkPool) countLinks(targets []link) {
	for _, target := range targets {
		id := p.intern(target)
		p.counts[id]++
	}
}

// findPage returns the page at the path of target, whatever its host, or nil.
func (s *site) findPage(target link) *page {
	if target.isRelative {
		return s.findPageUnder("", target.path)
	}
	return s.findPageUnder(s.basePath, target.path)
}

func (s *site) findPageUnder(basePath, urlPath string) *page {
	relativePath, ok := strings.CutPrefix(strings.TrimSuffix(urlPath, "index.html"), basePath)
	if !ok || urlPath == "" {
		return nil
	}
	if p := s.pageByPath[relativePath]; p != nil {
		return p
	}
	return cmp.Or(s.pageByPath[relativePath+"/"], s.pageByPath[strings.TrimSuffix(relativePath, "/")+".html"])
}

func (s *site) isInternal(target link) bool { return target.host == "" || s.isOwnHost[target.host] }

// getURLPath returns the unescaped path at which p is served.
func (s *site) getURLPath(p *page) string {
	if !p.canonical.isRelative && s.findPage(p.canonical) == p {
		return p.canonical.path // as in "/about" for about.html
	}
	return s.basePath + p.path
}

// inferAddress sets s.basePath and s.isOwnHost.
func (s *site) inferAddress(sitemaps []sitemap) {
	s.isOwnHost = map[string]bool{}
	for _, p := range s.pages {
		s.isOwnHost[p.canonical.host] = s.isOwnHost[p.canonical.host] || strings.HasSuffix(trimPageSuffix(p.canonical.path), trimPageSuffix(p.path))
	}
	for _, sitemap := range sitemaps {
		s.links.countLinks(sitemap.links)
		for _, target := range sitemap.links {
			s.isOwnHost[target.host] = true
		}
	}
	s.basePath = s.inferBasePath()

	// A site may name its host only in its navigation, which links to its own pages from every page.
	linkCounts := map[string]int{}
	for id, target := range s.links.links {
		if p := s.findPage(target); p != nil && p.path != "/" {
			linkCounts[target.host] += s.links.counts[id]
		}
	}
	for host, linkCount := range linkCounts {
		s.isOwnHost[host] = s.isOwnHost[host] || linkCount >= len(s.pages)
	}
}

func trimPageSuffix(urlPath string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(urlPath, "index.html"), ".html"), "/")
}

// inferBasePath returns the most frequent prefix that internal links add to the paths of their target pages.
func (s *site) inferBasePath() string {
	linkCounts := map[string]int{"": 0}
	for id, target := range s.links.links {
		if target.isRelative || !s.isInternal(target) {
			continue
		}
		for offset := range len(target.path) - 1 {
			if target.path[offset] == '/' && s.findPageUnder(target.path[:offset], target.path) != nil {
				linkCounts[target.path[:offset]] += s.links.counts[id]
				break
			}
		}
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(linkCounts)), func(a, b string) int { return linkCounts[a] - linkCounts[b] })
}
