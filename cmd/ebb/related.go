package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"github.com/ebb/ebb/internal/logs"
	"github.com/ebb/ebb/internal/siteindex"
)

func init() {
	registerCommand(command{
		name: "related", args: "SITE_DIRECTORY", summary: "Write links to related pages into a built site",
		help: `It replaces the content of each page's <ebb-next> element with a list of links, and changes
no other byte. With --format json it changes no file, and prints each page's links instead.

  ebb related public
  ebb related public --count 5 --format json > data/related.json`,
		defineFlags: func(flags *pflag.FlagSet) runFunc {
			count := flags.Int("count", 3, "links per page, unless its element has a count attribute")
			format := flags.String("format", "html", "html to edit the pages, or json to print the links")
			return func(ctx context.Context, args []string) error { return runRelated(ctx, args, *count, *format) }
		},
	})
}

func runRelated(ctx context.Context, args []string, count int, format string) error {
	switch {
	case len(args) != 1:
		return usageErrorf("expected one directory, the output of the site's build")
	case count < 1 || count > siteindex.MaxRelated:
		return usageErrorf("--count must be from 1 to %d", siteindex.MaxRelated)
	case format != "html" && format != "json":
		return usageErrorf("--format must be html or json, not %q", format)
	}
	directory := args[0]
	if info, err := os.Stat(directory); err != nil {
		return err
	} else if !info.IsDir() {
		return usageErrorf("%s is not a directory", directory)
	}
	index, err := siteindex.Read(ctx, os.DirFS(directory))
	if err != nil {
		return fmt.Errorf("%s: %w", directory, err)
	}
	reports := logs.ReportSite(directory, index)
	logf("read     %s", formatCount(len(index.Articles), "page"))
	logSkippedFiles(reports)
	logFileNotes(reports)
	if format == "json" {
		return printRelatedJSON(index, count)
	}
	return writeRelatedLinks(ctx, directory, index, count)
}

// printRelatedJSON prints an object that maps each page's URL to its links.
func printRelatedJSON(index *siteindex.Index, count int) error {
	type link struct {
		Title string `json:"title"`
		URL   string `json:"url"`
	}
	linksByURL := map[string][]link{}
	for _, article := range index.Articles {
		links := []link{}
		for _, target := range article.Related[:min(count, len(article.Related))] {
			links = append(links, link{target.Title, target.URL})
		}
		linksByURL[article.URL] = links
	}
	encoder := json.NewEncoder(stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(linksByURL)
}

// writeRelatedLinks also visits the pages that are not articles, which may contain the links of an earlier run.
func writeRelatedLinks(ctx context.Context, directory string, index *siteindex.Index, count int) error {
	relatedByFileName := map[string][]*siteindex.Article{}
	for _, article := range index.Articles {
		relatedByFileName[article.FileName] = article.Related
	}
	const concurrentWrites = 16 // each one waits for the disk
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentWrites)
	results := make([]pageUpdate, len(index.FileNames))
	for i, name := range index.FileNames {
		group.Go(func() (err error) {
			if err = groupCtx.Err(); err == nil {
				results[i], err = updatePage(filepath.Join(directory, name), relatedByFileName[name], count)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}

	var elementPageCount, changedCount int
	var skipped []logs.FileReport
	for i, result := range results {
		if result.skipReason != nil {
			skipped = append(skipped, logs.FileReport{Name: filepath.Join(directory, index.FileNames[i]), SkipReason: result.skipReason})
		}
		if result.hasElement {
			elementPageCount++
		}
		if result.isChanged {
			changedCount++
		}
	}
	logSkippedFiles(skipped)
	if elementPageCount == 0 {
		return withHint(fmt.Errorf("%s: no page has an <ebb-next> element", directory),
			"add <ebb-next></ebb-next> to your article template, or print the links with --format json")
	}
	logf("wrote    %s, of %d with <ebb-next>", formatCount(changedCount, "page"), elementPageCount)
	return nil
}

// A pageUpdate is the result of updatePage.
type pageUpdate struct {
	hasElement, isChanged bool
	skipReason            error
}

// updatePage writes up to count links to related into the page at path, unless it already contains them.
func updatePage(path string, related []*siteindex.Article, count int) (pageUpdate, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return pageUpdate{}, err
	}
	result, elementCount, skipReason := siteindex.InsertLinks(source, related, count)
	if elementCount == 0 || bytes.Equal(result, source) {
		return pageUpdate{hasElement: elementCount > 0, skipReason: skipReason}, nil
	}
	info, err := os.Stat(path)
	if err == nil {
		err = writeFileAtomically(path, info.Mode().Perm(), func(writer io.Writer) error {
			_, err := writer.Write(result)
			return err
		})
	}
	return pageUpdate{hasElement: true, isChanged: true}, err
}
