package siteindex

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func renderPage(title, head, main string) *fstest.MapFile {
	return &fstest.MapFile{Data: fmt.Appendf(nil, `<!doctype html><title>%s | Field Notes</title><meta name="keywords" content="notes">%s
		<header><h1>Field Notes</h1></header><nav><a href=/blog/posts/>Posts</a> <a href="/blog/tags/popular/">Popular</a></nav>
		<main>%s</main><footer>Copyright</footer><script>var oven</script>`, title, head, main)}
}

func readIndex(t testing.TB, files fstest.MapFS) *Index {
	t.Helper()
	index, err := Read(t.Context(), files)
	if err != nil {
		t.Fatal(err)
	}
	return index
}

func assertTracks(t *testing.T, files fstest.MapFS, expected ...string) {
	t.Helper()
	var actual []string
	for _, article := range readIndex(t, files).Articles {
		actual = append(actual, fmt.Sprint(article.URL, " ", article.Title, " ", article.Tags))
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("tracks:\n%s\nexpected:\n%s", strings.Join(actual, "\n"), strings.Join(expected, "\n"))
	}
}

func TestReadBlogUnderBasePath(t *testing.T) {
	assertTracks(t, fstest.MapFS{
		"index.html":              renderPage("Home", "", "Welcome"),
		"404.html":                renderPage("Not found", "", ""),
		"posts/index.html":        renderPage("Posts", "", "Summaries"),
		"posts/index.xml":         {},
		"posts/page/2/index.html": renderPage("Posts", "", ""),
		"tags/bread/index.html":   renderPage("Bread", "", ""),
		"old/index.html":          renderPage("Moved", `<meta http-equiv="refresh" content="0; url=/blog/posts/rye/">`, ""),
		"draft/index.html":        renderPage("Draft", `<meta name="robots" content="noindex">`, ""),
		"posts/rye/print.html":    renderPage("Rye", `<link rel="canonical" href="https://example.org/blog/posts/rye/">`, ""),
		"posts/rye/index.html":    renderPage("Rye &amp; salt", "", `Flour for the oven, and patience. <a href="/blog/tags/bread/">#Bread</a>`),
		"posts/café/index.html":   renderPage("Café", "", "Grind the beans.<p>Beans</p>"),
		"posts/buns/index.html":   renderPage("Buns", "", "The bread needs flour."),
		"posts/mill/index.html":   renderPage("Mill", `<meta property="article:tag" content="Tools">`, "It grinds beans."),
		"about.html":              renderPage("x", `<meta property="og:title" content="About"><link rel=canonical href=/blog/about>`, ""),
	},
		"/blog/about About []", "/blog/posts/buns/ Buns [bread flour]", "/blog/posts/caf%C3%A9/ Café [beans]",
		"/blog/posts/mill/ Mill [Tools beans]", "/blog/posts/rye/ Rye & salt [Bread flour]",
	)
}

func TestReadInfersBasePathFromSitemap(t *testing.T) {
	assertTracks(t, fstest.MapFS{
		"sitemap-0.xml": {Data: []byte(`<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc><![CDATA[https://example.org/a/b/x/]]></loc></url>
			<url><loc>https://example.org/a/b/y/</loc></url></urlset>`)},
		"x/index.html": {Data: []byte("<title>夜明</title>の話")},
		"y/index.html": {Data: []byte("<h1>Y</h1>夜明けのバス")},
	}, "/a/b/x/ 夜明 [夜明]", "/a/b/y/ Y [夜明]")
}

func TestReadExcludesNoindexRedirectsAndDuplicates(t *testing.T) {
	assertTracks(t, fstest.MapFS{
		"kept.html":           renderPage("Kept", `<meta name=robots content="max-image-preview: none"><meta http-equiv=refresh content=600>`, ""),
		"other.html":          renderPage("Other", "", ""),
		"none.html":           renderPage("None", `<meta name=ROBOTS content=NONE>`, ""),
		"moved.html":          renderPage("Moved", `<meta http-equiv=Refresh content="0; /kept.html">`, ""),
		"copy.html":           renderPage("Copy", `<link rel=Canonical href=/kept.html>`, ""),
		"ebb/index.html":      renderPage("Ebb", "", ""),
		"ebb/" + ManifestName: {},
	}, "/kept.html Kept [notes]", "/other.html Other [notes]")
}

func TestReadRejectsSiteWithoutArticles(t *testing.T) {
	if _, err := Read(t.Context(), fstest.MapFS{"index.html": renderPage("Home", "", "")}); !errors.Is(err, errNoPages) {
		t.Errorf("error = %v, expected %v", err, errNoPages)
	}
}

func TestReadRejectsNonUTF8Page(t *testing.T) {
	if _, err := Read(t.Context(), fstest.MapFS{"a.html": renderPage("Caf\xe9", "", "")}); !errors.Is(err, errNotUTF8) {
		t.Errorf("error = %v, expected %v", err, errNotUTF8)
	}
}
