package siteindex

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ebb/ebb/core/track"
)

func TestRelatedPageSharesContent(t *testing.T) {
	for name, bodies := range map[string][3]string{ // of the source, its expected neighbor, and every other page
		"words":    {"spring tide harbour", "harbour tide", "rye flour"},
		"Chinese":  {"今天的潮汐很高", "潮汐表怎么看", "黑麦面包"},
		"Japanese": {"サーバーの設定", "新しいサーバーを買う", "パンを焼く"},
		"Korean":   {"서버를 설정합니다", "서버가 느려요", "빵을 굽기"},
		"link":     {"<a href=neighbor.html>x</a><nav><a href=other0.html>x</a></nav>", "", ""},
		"backlink": {"<ebb-next><a href=other0.html>x</a></ebb-next>", "<a href=/source.html>x</a>", ""},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"source.html": "<title>1</title>" + bodies[0], "neighbor.html": "<title>2</title>" + bodies[1]}
			for i := range 30 {
				files[fmt.Sprintf("other%d.html", i)] = "<title>3</title>" + bodies[2]
			}
			articles := readIndex(t, newSite(files)).Articles
			if actual := articles[len(articles)-1].Related[0].URL; actual != "/neighbor.html" {
				t.Errorf("the most similar page is %s, expected /neighbor.html", actual)
			}
		})
	}
}

func TestTiesAreSpreadOverAllPages(t *testing.T) {
	for _, body := range []string{"", "the same words"} {
		files := map[string]string{}
		for i := range 60 {
			files[fmt.Sprintf("p%d.html", i)] = "<title>1</title>" + body
		}
		counts := map[*Article]int{}
		for _, article := range readIndex(t, newSite(files)).Articles {
			for _, target := range article.Related[:3] {
				counts[target]++
			}
		}
		if len(counts) < 50 {
			t.Errorf("with the body %q, %d of 60 pages are suggested, expected at least 50", body, len(counts))
		}
	}
}

func TestRelateByTagsSpreadsTiesWithinTag(t *testing.T) {
	catalog := []track.Track{{Title: "Song", Artist: "Mara Voss", URL: "/song"}}
	for i := range 60 {
		catalog = append(catalog, track.Track{Title: fmt.Sprint(i), URL: fmt.Sprint("/", i), Tags: []string{[]string{"sea", "bread"}[i%2]}})
	}
	articles, isSuggested := RelateByTags(catalog), map[*Article]bool{}
	for _, article := range articles {
		for _, target := range article.Related[:3] {
			if isSuggested[target] = true; !slices.Equal(target.Tags, article.Tags) {
				t.Errorf("%s is related to %s, which has another tag", article.URL, target.URL)
			}
		}
	}
	if len(articles) != 60 || len(isSuggested) < 50 {
		t.Errorf("%d of %d pages are suggested, expected at least 50 of 60", len(isSuggested), len(articles))
	}
}

func TestRelatedPagesHaveOneLanguage(t *testing.T) {
	for _, languages := range [][]string{{"en", "fr"}, {"zh-cn", "zh-tw"}} {
		files := map[string]string{}
		for _, language := range languages {
			for _, name := range []string{"index", "tides", "rye"} {
				files[language+"/"+name+".html"] = fmt.Sprintf("<html lang=%s><title>%s</title>", language, name)
			}
		}
		articles := readIndex(t, newSite(files)).Articles
		if len(articles) != 4 {
			t.Errorf("URLs = %v, expected 4 and no home page", listURLs(articles))
		}
		for _, article := range articles {
			if urls := listURLs(article.Related); len(urls) != 1 || !strings.HasPrefix(urls[0], "/"+article.Language+"/") {
				t.Errorf("%s in %q has the related pages %v, expected one in its language", article.URL, article.Language, urls)
			}
		}
	}
}

func TestRegionalTagsAreOneLanguage(t *testing.T) {
	index := readIndex(t, newSite(map[string]string{"a.html": "<html lang=en><title>A</title>", "b.html": "<html lang=en-US><title>B</title>"}))
	if urls := listURLs(index.Articles[0].Related); !slices.Equal(urls, []string{"/b.html"}) {
		t.Errorf("related pages = %v, expected /b.html", urls)
	}
}

// BenchmarkRead indexes simulated pages of 800 Zipf-distributed words, a tag and 5 links each.
func BenchmarkRead(b *testing.B) {
	for _, pageCount := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(pageCount), func(b *testing.B) {
			rng, files := rand.New(rand.NewPCG(1, 2)), newSite(nil)
			zipf := rand.NewZipf(rng, 1.1, 2, 200_000)
			for i := range pageCount {
				page := fmt.Appendf(nil, "<title>Page %d</title><meta name=keywords content=tag%d><main><p>", i, rng.IntN(100))
				for range 800 {
					for id := zipf.Uint64() + 26*26; id > 0; id /= 26 {
						page = append(page, 'a'+byte(id%26))
					}
					page = append(page, ' ')
				}
				for range 5 {
					page = fmt.Appendf(page, "<a href=/p%d.html>link</a>", rng.IntN(pageCount))
				}
				files[fmt.Sprintf("p%d.html", i)] = &fstest.MapFile{Data: page}
			}
			for b.Loop() {
				readIndex(b, files)
			}
		})
	}
}
