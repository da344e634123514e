package main

import (
	"github.com/ebb/ebb/core/build"
	"github.com/ebb/ebb/internal/siteindex"
)

// getContentByURL returns pages in the form of build.Options.ContentByURL.
func getContentByURL(pages []*siteindex.Article) map[string]build.PageContent {
	contentByURL := make(map[string]build.PageContent, len(pages))
	for _, page := range pages {
		content := build.PageContent{Language: page.Language}
		for _, target := range page.Related {
			content.RelatedURLs = append(content.RelatedURLs, target.URL)
		}
		contentByURL[page.URL] = content
	}
	return contentByURL
}
