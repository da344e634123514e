package logs

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/exportformat"
	"github.com/ebb/ebb/internal/siteindex"
	"github.com/ebb/ebb/internal/tabular"
)

// A Catalog contains public item metadata, independent of any plays.
type Catalog struct {
	Tracks  []track.Track // in file order
	Artists []Artist
	Files   []FileReport
	Pages   []*siteindex.Article // those of Tracks that come from a built site

	indexByID, indexByURL map[string]int
	hasIDs                bool
}

// An Artist has tags that apply to all of its tracks.
type Artist struct {
	Name string
	Tags []string
}

// ReadCatalog reads the tables and built sites at paths into one catalog.
func ReadCatalog(ctx context.Context, paths []string, options Options) (*Catalog, error) {
	catalog, w := &Catalog{}, walker{ctx: ctx, Options: options, asCatalog: true}
	inputs, err := w.listInputs(paths, catalog)
	if err != nil {
		return nil, err
	}
	for _, in := range inputs {
		if err := catalog.addInput(&w, in); err != nil {
			return nil, err
		}
	}
	return catalog, nil
}

func (c *Catalog) addInput(w *walker, in *input) error {
	previousFileCount := len(c.Files)
	var skipReason error
	for _, file := range in.files {
		err := w.walkSources(file, func(name string, source tabular.Source) error {
			previousEntryCount := len(c.Tracks) + len(c.Artists)
			counts, err := c.addSource(source, w.Columns)
			if exportformat.IsUnrelated(err) && previousEntryCount == len(c.Tracks)+len(c.Artists) {
				skipReason = cmp.Or(skipReason, fmt.Errorf("%s: %w", name, err))
				return nil
			}
			c.Files = append(c.Files, FileReport{Name: name, Format: "catalog", RowCounts: counts})
			return err
		})
		if err != nil {
			return err
		}
	}
	if len(c.Files) == previousFileCount {
		return cmp.Or(skipReason, fmt.Errorf("%s: it contains no catalog", in.path))
	}
	return nil
}

func (c *Catalog) addSource(source tabular.Source, mapping exportformat.Mapping) (exportformat.RowCounts, error) {
	guard, previousTrackCount := &catalogGuard{mapping: mapping}, len(c.Tracks)
	counts, err := exportformat.ReadCatalog(func(visitor tabular.Visitor) error {
		guard.Visitor = visitor
		return source(guard)
	}, mapping, func(t *track.Track) { c.addEntry(exportformat.CloneTrack(*t)) })
	return counts, cmp.Or(err, guard.checkRepeats(c.Tracks[previousTrackCount:]))
}

func (c *Catalog) addSite(ctx context.Context, directory string) error {
	index, err := siteindex.Read(ctx, os.DirFS(directory))
	if err != nil {
		return err
	}
	for _, page := range index.Articles {
		c.addEntry(page.Track)
	}
	c.Pages, c.Files = append(c.Pages, index.Articles...), append(c.Files, ReportSite(directory, index)...)
	return nil
}

// ReportSite returns a report on the site at directory, followed by one for each page that index skipped.
func ReportSite(directory string, index *siteindex.Index) []FileReport {
	reports := []FileReport{{Name: directory, Format: "site", Notes: index.Notes}}
	for _, file := range index.Skipped {
		reports = append(reports, FileReport{Name: filepath.Join(directory, file.Name), SkipReason: file.Reason})
	}
	return reports
}

func (c *Catalog) addEntry(t track.Track) {
	if t.Title == "" {
		c.Artists = append(c.Artists, Artist{t.Artist, t.Tags})
		return
	}
	if c.indexByID == nil {
		c.indexByID, c.indexByURL = map[string]int{}, map[string]int{}
	}
	if t.ID.Text != "" {
		c.indexByID[t.ID.Text], c.hasIDs = len(c.Tracks), true
	}
	if t.URL != "" {
		c.indexByURL[normalizeURL(t.URL, true)] = len(c.Tracks)
	}
	c.Tracks = append(c.Tracks, t)
}

// resolveTrack replaces *t with the catalog entry that has the same ID or URL, if there is one.
func (c *Catalog) resolveTrack(t *track.Track) error {
	i, ok := c.indexByID[t.ID.Text]
	if !ok && t.Artist == "" {
		i, ok = c.findURL(t.URL)
	}
	switch {
	case ok:
		*t = c.Tracks[i]
		return nil
	case t.Title == "":
		return formats.NotInCatalog
	case t.Title == t.ID.Text:
		t.ID = track.ID{} // the "item" column contained a title, not an ID
	}
	if !strings.ContainsAny(t.URL, "/.:?#") {
		t.URL = "" // the "page" column contained the name of a screen or an event, not a link
	}
	return nil
}

// ContainsURL reports whether the catalog lists the page at rawURL.
func (c *Catalog) ContainsURL(rawURL string) bool {
	_, ok := c.findURL(rawURL)
	return ok
}

// findURL returns the index in c.Tracks of the page at rawURL.
func (c *Catalog) findURL(rawURL string) (index int, ok bool) {
	if len(c.indexByURL) == 0 || rawURL == "" {
		return 0, false
	}
	if index, ok = c.indexByURL[normalizeURL(rawURL, true)]; !ok {
		index, ok = c.indexByURL[normalizeURL(rawURL, false)] // logged URLs carry parameters such as ?utm_source=
	}
	return index, ok
}

// normalizeURL returns a key that is equal for a page's URL in a catalog and in a server log.
func normalizeURL(rawURL string, withQuery bool) string {
	parsed, err := url.Parse(rawURL)
	if err != nil {
		return rawURL
	}
	key := (&track.Track{URL: parsed.Path}).Ref()
	if withQuery && parsed.RawQuery != "" {
		key += "?" + parsed.RawQuery
	}
	return key
}

// Entries returns the catalog in the form of build.Options.Catalog: the tracks,
// followed by one entry with no title for each artist.
func (c *Catalog) Entries() []track.Track {
	entries := slices.Clip(c.Tracks)
	for _, artist := range c.Artists {
		entries = append(entries, track.Track{Artist: artist.Name, Tags: artist.Tags})
	}
	return entries
}
