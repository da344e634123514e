package siteindex

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func newSite(contentByName map[string]string) fstest.MapFS {
	files := fstest.MapFS{}
	for name, content := range contentByName {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return files
}

func listURLs(articles []*Article) (urls []string) {
	for _, article := range articles {
		urls = append(urls, article.URL)
	}
	return urls
}

func renderSitemap(paths ...string) string {
	return "<urlset><url><loc>https://example.org" + strings.Join(paths, "</loc></url><url><loc>https://example.org") + "</loc></url></urlset>"
}

func TestReadExcludesHiddenPages(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"robots.txt":                    {"robots.txt": "User-agent: *\nDisallow: /b/"},
		"robots.txt for Googlebot":      {"robots.txt": "User-agent: Googlebot\nDisallow: /b/"},
		"googlebot noindex":             {"b/c.html": "<title>C</title><meta name=Googlebot content=noindex>"},
		"login":                         {"b/.htaccess": "AuthType Basic\nRequire valid-user"},
		"sitemap":                       {"sitemap.xml": renderSitemap("/a")},
		"sitemap with a bare ampersand": {"sitemap.xml": renderSitemap("/a.html?x&y")},
		"text sitemap":                  {"sitemap.txt": "https://example.org/a.html\n"},
		"sitemap named in robots.txt":   {"robots.txt": "Sitemap: https://example.org/urls.xml", "urls.xml": renderSitemap("/a.html")},
		"sitemap index": {
			"sitemap.xml": "<sitemapindex><sitemap><loc>https://example.org/en/1.xml</loc></sitemap></sitemapindex>",
			"en/1.xml":    renderSitemap("/a.html"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			site := newSite(map[string]string{"a.html": "<title>A</title>", "b/c.html": "<title>C</title>"})
			maps.Copy(site, newSite(files))
			if urls := listURLs(readIndex(t, site).Articles); !slices.Equal(urls, []string{"/a.html"}) {
				t.Errorf("URLs = %v, expected only /a.html", urls)
			}
		})
	}
}

func TestReadRejectsTruncatedSitemap(t *testing.T) {
	_, err := Read(t.Context(), newSite(map[string]string{"a.html": "<title>A</title>", "sitemap.xml": "<urlset><url><loc>https://exa"}))
	if err == nil || !strings.HasPrefix(err.Error(), "sitemap.xml: ") {
		t.Errorf("error = %v, expected one that names sitemap.xml", err)
	}
}

const exampleRobots = "\uFEFFUser-agent: OtherBot\r\nDisallow: /\r\n\r\nuser-agent: a\nUser-agent: *\nDisallow:\n" +
	"Disallow: /private # comment\nAllow: /private/open\nDisallow: /*-draft.html$\nDisallow: /caf%C3%A9/"

func TestRobotsDisallows(t *testing.T) {
	robots := parseRobots(exampleRobots)
	for urlPath, expected := range map[string]bool{
		"/a.html": false, "/private/a.html": true, "/private/open/": false, "/x/a-draft.html": true, "/a-draft.html/b": false, "/café/": true,
	} {
		if actual := robots.disallows(urlPath); actual != expected {
			t.Errorf("disallows(%q) = %v, expected %v", urlPath, actual, expected)
		}
	}
}

func FuzzParseRobots(f *testing.F) {
	f.Add(exampleRobots, "/private")
	f.Add("User-agent: *\nDisallow: /%ff(*[", "/")
	f.Fuzz(func(_ *testing.T, text, urlPath string) { parseRobots(text).disallows(urlPath) })
}

func TestReadSkipsUnreadablePages(t *testing.T) {
	index := readIndex(t, newSite(map[string]string{
		"a.html": "<title>A</title>", "deep.html": "<title>Deep</title>" + strings.Repeat("<div>", 600), "latin1.html": "<title>Caf\xe9</title>",
	}))
	if len(index.Articles) != 1 || len(index.Skipped) != 2 || index.Skipped[0].Name != "deep.html" || index.Skipped[1].Name != "latin1.html" {
		t.Errorf("articles %v and skipped %v, expected a.html, and the other two skipped", listURLs(index.Articles), index.Skipped)
	}
}

func TestReadIgnoresTagPagesOfOtherSites(t *testing.T) {
	assertTracks(t, newSite(map[string]string{"a.html": `<title>A</title><link rel=canonical href=https://example.org/a.html>
		<a href=https://www.example.org/tags/own/>Own</a> <a href=https://example.com/tags/other/ rel=tag>Other</a>`}), "/a.html A [Own]")
}
