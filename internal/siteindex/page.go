package siteindex

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/ebb/ebb/core/track"
)

const (
	maxPageBytes = 16 << 20
	maxTags      = 32
)

var errNotUTF8 = errors.New("the page is not in UTF-8; convert it to UTF-8, or list your pages in a catalog")

// crawlerNames are the names of the meta elements whose noindex directive excludes a page.
var crawlerNames = []string{"robots", "googlebot", "bingbot"}

type page struct {
	fileName             string
	path                 string // relative to the site root, such as "/posts/first/"
	title, openGraphType string
	bareTitle            string // without the site name, if the page provides such a title
	language             string // a lower-case BCP 47 tag, or ""
	canonical            link
	translations         []labeledLink // labeled with their hreflang
	tags                 []string
	tagLinks             []labeledLink
	contentLinkIDs       []int32   // IDs in site.links
	bodyTerms            []feature // weighted by count
	headingTerms         []feature
	isExcluded           bool
	hasFeed              bool
	isMostlyLinks        bool
}

// A parsedPage also has the strings that [site.addPage] interns.
type parsedPage struct {
	*page
	bodyWords, headingWords wordCounts
	links, contentLinks     []link
}

func readPage(files fs.FS, name string) (*parsedPage, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	p := &parsedPage{page: &page{fileName: name, path: "/" + name}}
	if path.Base(name) == "index.html" {
		p.path = strings.TrimSuffix(p.path, "index.html")
		_, err := fs.Stat(files, path.Join(path.Dir(name), "index.xml"))
		p.hasFeed = err == nil // Hugo generates a feed for every list page
	}
	document, err := html.Parse(io.LimitReader(file, maxPageBytes))
	if err != nil {
		return nil, err
	}
	removeSuggestions(document)
	p.readMetadata(document)
	p.readContent(findMainContent(document))
	if !utf8.ValidString(p.title + p.bareTitle + strings.Join(p.tags, " ")) {
		return nil, errNotUTF8
	}
	return p, nil
}

// removeSuggestions empties every <ebb-next>, so that the output of one run is not the input of the next.
func removeSuggestions(document *html.Node) {
	for node := range document.Descendants() {
		for node.Type == html.ElementNode && node.Data == elementName && node.FirstChild != nil {
			node.RemoveChild(node.FirstChild)
		}
	}
}

func (p *parsedPage) readMetadata(document *html.Node) {
	const maxLinks = 64 // a sample is enough to infer the site's address
	var title, heading string
	for node := range document.Descendants() {
		if node.Type != html.ElementNode || node.Namespace != "" {
			continue
		}
		switch href := getAttribute(node, "href"); {
		case node.Data == "html":
			p.language = normalizeLanguage(cmp.Or(getAttribute(node, "lang"), getAttribute(node, "xml:lang")))
		case node.Data == "title":
			title = cmp.Or(title, extractText(node))
		case node.Data == "h1":
			heading = extractText(node) // the last one wins: a theme's banner precedes the article's heading
		case node.Data == "a" && len(p.links) < maxLinks && (strings.HasPrefix(href, "/") || strings.HasPrefix(href, "http")):
			p.links = append(p.links, parseLink(p.path, href))
		case node.Data == "link" && hasRelation(node, "canonical"):
			p.canonical = parseLink(p.path, href)
		case node.Data == "link" && hasRelation(node, "alternate"):
			if language := normalizeLanguage(getAttribute(node, "hreflang")); language != "" {
				p.translations = append(p.translations, labeledLink{parseLink(p.path, href), language})
			}
		case node.Data == "meta":
			p.readMetaElement(node)
		}
	}
	if heading != "" && p.bareTitle == "" && strings.HasPrefix(title, heading+" ") && strings.ContainsAny(title[len(heading):], "|·–—•") {
		p.bareTitle = heading
	}
	p.title = cmp.Or(title, p.bareTitle, heading)
}

func (p *page) readMetaElement(node *html.Node) {
	value := getAttribute(node, "content")
	key := strings.ToLower(strings.TrimSpace(cmp.Or(getAttribute(node, "property"), getAttribute(node, "name"), getAttribute(node, "http-equiv"))))
	switch {
	case key == "og:url" && p.canonical.path == "":
		p.canonical = parseLink(p.path, value)
	case key == "og:title":
		p.bareTitle = strings.Join(strings.Fields(value), " ")
	case key == "og:type":
		p.openGraphType = value
	case key == "og:locale", key == "content-language":
		p.language = cmp.Or(p.language, normalizeLanguage(value))
	case key == "article:tag":
		p.addTag(value)
	case key == "keywords":
		for tag := range strings.SplitSeq(value, ",") {
			p.addTag(tag)
		}
	case key == "refresh" && isRedirect(value), slices.Contains(crawlerNames, key) && forbidsIndexing(value):
		p.isExcluded = true
	}
}

// isRedirect distinguishes "0; url=/new/" and "0, /new/" from a bare delay, which reloads the page.
func isRedirect(refresh string) bool { return strings.Trim(refresh, "0123456789.;, ") != "" }

func forbidsIndexing(robots string) bool {
	// A directive's value is not a directive: "max-image-preview: none".
	directives := strings.Fields(strings.NewReplacer(",", " ", ";", " ", ": ", ":").Replace(strings.ToLower(robots)))
	return slices.Contains(directives, "noindex") || slices.Contains(directives, "none")
}

func (p *page) addTag(tag string) {
	tag = strings.TrimPrefix(strings.TrimSpace(tag), "#")
	isSame := func(other string) bool { return track.NameKey(other) == track.NameKey(tag) }
	if tag != "" && len(p.tags) < maxTags && !slices.ContainsFunc(p.tags, isSame) {
		p.tags = append(p.tags, strings.Clone(tag))
	}
}

func getAttribute(node *html.Node, name string) string {
	for _, attribute := range node.Attr {
		if attribute.Key == name {
			return attribute.Val
		}
	}
	return ""
}

func hasRelation(node *html.Node, relation string) bool {
	return slices.Contains(strings.Fields(strings.ToLower(getAttribute(node, "rel"))), relation)
}

func extractText(node *html.Node) string {
	var text strings.Builder
	for child := range node.Descendants() {
		if child.Type == html.TextNode {
			text.WriteString(child.Data)
		}
	}
	return strings.Join(strings.Fields(text.String()), " ")
}
