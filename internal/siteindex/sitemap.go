package siteindex

import (
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
)

// maxSitemapBytes is the sitemap protocol's limit on the uncompressed size.
const maxSitemapBytes = 50 << 20

var sitemapNamePattern = regexp.MustCompile(`(?i)sitemap.*\.(xml|txt)(\.gz)?$`)

// A sitemap lists the public pages under one directory.
type sitemap struct {
	directory string // with a leading and a trailing slash
	links     []link // to pages
	parts     []link // to other sitemaps, if it is an index
}

// readSitemaps reads s.sitemapNames, the sitemaps at declared, and their parts.
// An unreadable sitemap is an error: ignoring it would publish the pages that it omits.
func (s *site) readSitemaps(declared []link) (sitemaps []sitemap, err error) {
	names := s.appendFileNames(s.sitemapNames, declared)
	for i := 0; i < len(names); i++ {
		parsed, err := readSitemap(s.files, names[i])
		if err != nil {
			return nil, fmt.Errorf("%s: cannot read the sitemap, which determines the public pages: %w", names[i], err)
		}
		sitemaps, names = append(sitemaps, parsed), s.appendFileNames(names, parsed.parts)
	}
	return sitemaps, nil
}

// appendFileNames appends the file of each target, unless names contains it. The base
// path is not known yet, so a target's file is the longest suffix of its path that exists.
func (s *site) appendFileNames(names []string, targets []link) []string {
	for _, target := range targets {
		for _, name, ok := strings.Cut(target.path, "/"); ok; _, name, ok = strings.Cut(name, "/") {
			if info, err := fs.Stat(s.files, name); err == nil && !info.IsDir() {
				if !slices.Contains(names, name) {
					names = append(names, name)
				}
				break
			}
		}
	}
	return names
}

func readSitemap(files fs.FS, name string) (sitemap, error) {
	result := sitemap{directory: strings.TrimSuffix(path.Dir("/"+name), "/") + "/"}
	data, err := readDecompressed(files, name)
	if err != nil {
		return result, err
	}
	var document struct {
		Pages        []string `xml:"url>loc"`
		Parts        []string `xml:"sitemap>loc"`
		Translations []struct {
			URL string `xml:"href,attr"`
		} `xml:"url>link"`
	}
	if bytes.Contains(data, []byte("<")) {
		decoder := xml.NewDecoder(bytes.NewReader(data))
		decoder.Strict, decoder.CharsetReader = false, charset.NewReaderLabel // templates often leave "&" unescaped
		err = decoder.Decode(&document)
	} else {
		document.Pages = strings.Fields(strings.TrimPrefix(string(data), "\uFEFF"))
	}
	for _, translation := range document.Translations {
		document.Pages = append(document.Pages, translation.URL)
	}
	for _, href := range document.Pages {
		result.links = append(result.links, parseLink(result.directory, href))
	}
	for _, href := range document.Parts {
		result.parts = append(result.parts, parseLink(result.directory, href))
	}
	return result, err
}

func readDecompressed(files fs.FS, name string) ([]byte, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var reader io.Reader = file
	if path.Ext(name) == ".gz" {
		if reader, err = gzip.NewReader(file); err != nil {
			return nil, err
		}
	}
	data, err := io.ReadAll(io.LimitReader(reader, maxSitemapBytes+1))
	if len(data) > maxSitemapBytes {
		return nil, errors.New("it exceeds 50 MiB")
	}
	return data, err
}

// newUnlistedPredicate returns a function that reports whether a page is under a sitemap's directory and in no sitemap.
func (s *site) newUnlistedPredicate(sitemaps []sitemap) func(*page) bool {
	isListed, isCovered := map[*page]bool{}, map[string]bool{}
	for _, sitemap := range sitemaps {
		isCovered[sitemap.directory] = isCovered[sitemap.directory] || len(sitemap.parts) > 0
		for _, target := range sitemap.links {
			if p := s.findPage(target); p != nil {
				isListed[p], isCovered[sitemap.directory] = true, true
			}
		}
	}
	return func(p *page) bool {
		// A generator that is not given the site's URL writes a sitemap that lists no page.
		if isListed[p] || len(isListed) == 0 {
			return false
		}
		for offset := range len(p.path) {
			if p.path[offset] == '/' && isCovered[p.path[:offset+1]] {
				return true
			}
		}
		return false
	}
}
