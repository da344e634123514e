// Package siteindex extracts a catalog from a built static site, and finds each
// page's related pages. Call [Read], and then [InsertLinks] to write them into a page.
package siteindex

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/intern"
)

// ManifestName is the name of the file that lists the files that Ebb has published in a directory.
const ManifestName = ".ebb-files.json"

// MaxRelated is the maximum length of [Article.Related].
const MaxRelated = 20

var errNoPages = errors.New("the site has no titled page other than list pages; pass the output directory of the site's build")

// An Index describes a built site.
type Index struct {
	Articles  []*Article
	FileNames []string      // of all readable HTML files, including those that are not articles
	Skipped   []SkippedFile // the pages that could not be read
	Notes     []string      // how many pages robots.txt and the sitemap exclude
}

// An Article is a public page that may be suggested.
type Article struct {
	track.Track            // its title, its absolute URL path, and its tags followed by its top TF-IDF terms
	FileName    string     // relative to the site's directory
	Language    string     // empty unless the site has several languages
	Related     []*Article // pages in the same language, most similar first
}

// A SkippedFile is a page that could not be read.
type SkippedFile struct {
	Name   string
	Reason error
}

// A site is the state of one Read call.
type site struct {
	Index
	files        fs.FS
	pageNames    []string
	sitemapNames []string
	pages        []*page
	pageByPath   map[string]*page
	words        intern.Pool
	links        linkPool
	basePath     string          // the sub-path under which the site is served
	isOwnHost    map[string]bool // by link.host
}

// Read indexes the site in files. It excludes list pages, redirects, and pages that the site hides from search engines.
func Read(ctx context.Context, files fs.FS) (*Index, error) {
	s := &site{files: files, pageByPath: map[string]*page{}}
	if err := s.listFiles(); err != nil {
		return nil, err
	}
	if err := s.readPages(ctx); err != nil {
		return nil, err
	}
	robots, err := readRobots(files)
	if err != nil {
		return nil, err
	}
	sitemaps, err := s.readSitemaps(robots.sitemaps)
	if err != nil {
		return nil, err
	}
	s.inferAddress(sitemaps)

	articles := s.excludePages(s.selectArticles(), "robots.txt disallows", func(p *page) bool {
		// Under a base path, the rules may be written with or without it.
		return robots.disallows(s.getURLPath(p)) || s.basePath != "" && robots.disallows(p.path)
	})
	articles = s.excludePages(articles, "the sitemap omits", s.newUnlistedPredicate(sitemaps))
	switch {
	case len(articles) > 0:
	case len(s.Notes) > 0:
		return nil, fmt.Errorf("the site has no public page: %s", strings.Join(s.Notes, "; "))
	case len(s.Skipped) > 0:
		return nil, fmt.Errorf("%s: %w", s.Skipped[0].Name, s.Skipped[0].Reason)
	default:
		return nil, errNoPages
	}
	for _, group := range s.groupByLanguage(articles) {
		s.addArticles(group)
	}
	index := s.Index // a copy, so that the pages can be freed
	return &index, ctx.Err()
}

// IsPage reports whether name has an HTML extension.
func IsPage(name string) bool { return path.Ext(name) == ".html" || path.Ext(name) == ".htm" }

func (s *site) listFiles() error {
	return fs.WalkDir(s.files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && !isPublicContent(s.files, name):
			return fs.SkipDir
		case entry.IsDir():
		case IsPage(name):
			s.pageNames = append(s.pageNames, name)
		case sitemapNamePattern.MatchString(entry.Name()):
			s.sitemapNames = append(s.sitemapNames, name)
		}
		return nil
	})
}

// accessControlPattern matches the directives of an .htaccess file that require a login.
var accessControlPattern = regexp.MustCompile(`(?im)^\s*Require\s+(valid-user|user|group)\b`)

func isPublicContent(files fs.FS, directory string) bool {
	_, manifestErr := fs.Stat(files, path.Join(directory, ManifestName))
	accessRules, _ := fs.ReadFile(files, path.Join(directory, ".htaccess"))
	return manifestErr != nil && !accessControlPattern.Match(accessRules) &&
		!strings.HasPrefix(path.Base(directory), ".") && path.Base(directory) != "node_modules"
}

// readPages parses in parallel and interns in file order, so that IDs do not depend on scheduling.
func (s *site) readPages(ctx context.Context) error {
	const batchSize = 128
	for names := range slices.Chunk(s.pageNames, batchSize) {
		pages, errs := make([]*parsedPage, len(names)), make([]error, len(names))
		runInParallel(len(names), func() func(int) {
			return func(i int) { pages[i], errs[i] = readPage(s.files, names[i]) }
		})
		for i, name := range names {
			if errs[i] != nil {
				s.Skipped = append(s.Skipped, SkippedFile{name, errs[i]})
			} else {
				s.addPage(pages[i])
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (s *site) addPage(p *parsedPage) {
	p.bodyTerms, p.headingTerms = p.bodyWords.intern(&s.words), p.headingWords.intern(&s.words)
	s.links.countLinks(append(p.links, p.canonical))
	for _, target := range p.contentLinks {
		p.contentLinkIDs = append(p.contentLinkIDs, s.links.intern(target))
	}
	s.FileNames = append(s.FileNames, p.fileName)
	s.pages, s.pageByPath[p.path] = append(s.pages, p.page), p.page
}

// excludePages removes the articles for which isExcluded is true, and notes their count after reason.
func (s *site) excludePages(articles []*page, reason string, isExcluded func(*page) bool) []*page {
	totalCount := len(articles)
	if articles = slices.DeleteFunc(articles, isExcluded); len(articles) < totalCount {
		s.Notes = append(s.Notes, fmt.Sprintf("%s %d of %d pages, which are left out", reason, totalCount-len(articles), totalCount))
	}
	return articles
}

// addArticles appends pages, which have one language, to s.Articles.
func (s *site) addArticles(pages []*page) {
	s.resolveTags(pages)
	trimSiteName(pages)
	documents, articles := s.buildDocuments(pages), make([]*Article, len(pages))
	for i, p := range pages {
		for _, term := range documents[i].keywords[:min(termsPerPage, len(documents[i].keywords))] {
			p.addTag(s.words.At(term.id))
		}
		pageURL := url.URL{Path: s.getURLPath(p)}
		articles[i] = &Article{Track: track.Track{Title: p.title, URL: pageURL.EscapedPath(), Tags: p.tags}, FileName: p.fileName, Language: p.language}
	}
	setRelated(articles, documents)
	s.Articles = append(s.Articles, articles...)
}

// RelateByTags returns the pages in catalog, which are the entries with a URL and no artist, related by their tags alone.
func RelateByTags(catalog []track.Track) (articles []*Article) {
	var pages []*page
	for _, entry := range catalog {
		if entry.URL != "" && entry.FirstArtist() == "" {
			pages, articles = append(pages, &page{path: entry.URL, tags: entry.Tags}), append(articles, &Article{Track: entry})
		}
	}
	setRelated(articles, new(site).buildDocuments(pages))
	return articles
}

// setRelated sets the Related field of articles, which are parallel to documents.
func setRelated(articles []*Article, documents []document) {
	for source, targets := range rankRelated(documents) {
		for _, target := range targets {
			articles[source].Related = append(articles[source].Related, articles[target])
		}
	}
}

// runInParallel processes each index below count once. It calls newWorker once per goroutine.
func runInParallel(count int, newWorker func() func(index int)) {
	var nextIndex atomic.Int64
	var workers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			process := newWorker()
			for i := int(nextIndex.Add(1)) - 1; i < count; i = int(nextIndex.Add(1)) - 1 {
				process(i)
			}
		})
	}
	workers.Wait()
}
