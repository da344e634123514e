package siteindex

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

var (
	boilerplateElements = []string{"head", "script", "style", "nav", "aside", "svg", "template", "noscript", "form", "button"}
	// boilerplateNames are the roles, IDs and classes with which themes mark navigation.
	boilerplateNames = []string{
		"nav", "navbar", "navigation", "navheader", "navfooter", "menu", "sidebar", "breadcrumb", "breadcrumbs",
		"pagination", "pager", "footer", "contentinfo", "comments",
	}
)

// findMainContent returns the page-specific subtree of document, without the site's template.
func findMainContent(document *html.Node) *html.Node {
	var articles []*html.Node
	for node := range document.Descendants() {
		if node.Type == html.ElementNode && (node.Data == "main" || getAttribute(node, "role") == "main") {
			return node
		}
		if node.Type == html.ElementNode && node.Data == "article" {
			articles = append(articles, node)
		}
	}
	if len(articles) == 1 {
		return articles[0]
	}
	return document
}

// readContent reads the words and links under root.
func (p *parsedPage) readContent(root *html.Node) {
	var textBytes, linkTextBytes int
	var visitChildren func(parent *html.Node)
	visitChildren = func(parent *html.Node) {
		for node := range parent.ChildNodes() {
			if node.Type == html.TextNode {
				p.bodyWords.addText(node.Data)
				textBytes += len(strings.TrimSpace(node.Data))
			}
			if node.Type != html.ElementNode || isBoilerplate(node, root) {
				continue
			}
			switch node.Data {
			case "a":
				label := extractText(node)
				linkTextBytes += len(label)
				p.addContentLink(node, label)
			case "h1", "h2", "h3":
				p.headingWords.addText(extractText(node))
			}
			visitChildren(node)
		}
	}
	visitChildren(root)
	p.isMostlyLinks = linkTextBytes*3 > textBytes
}

// isBoilerplate reports whether element, a descendant of root, is part of the site's template.
func isBoilerplate(element, root *html.Node) bool {
	switch element.Data {
	case "html", "body", "section": // a section's ID is often its heading
		return false
	case "header", "footer": // those of an article contain its title and tags
		return root.Type == html.DocumentNode
	}
	for _, attribute := range element.Attr {
		if attribute.Key == "class" || attribute.Key == "id" || attribute.Key == "role" {
			for name := range strings.FieldsSeq(attribute.Val) {
				if slices.Contains(boilerplateNames, name) {
					return true
				}
			}
		}
	}
	return slices.Contains(boilerplateElements, element.Data)
}

func (p *parsedPage) addContentLink(anchor *html.Node, label string) {
	target := parseLink(p.path, getAttribute(anchor, "href"))
	directory := path.Base(path.Dir(strings.TrimSuffix(strings.TrimSuffix(target.path, "index.html"), "/")))
	switch {
	case target.path == "", hasRelation(anchor, "prev"), hasRelation(anchor, "next"):
	case !hasRelation(anchor, "tag") && !slices.Contains(tagDirectories, directory):
		p.contentLinks = append(p.contentLinks, target)
	case utf8.ValidString(label):
		p.tagLinks = append(p.tagLinks, labeledLink{target, label})
	}
}
