package logs

import (
	"errors"
	"fmt"
	"time"

	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/exportformat"
	"github.com/ebb/ebb/internal/tabular"
)

// ErrLogAsCatalog means that a file passed as a catalog records plays. A catalog is published whole.
var ErrLogAsCatalog = errors.New("it is a log or a listener's history, and everything in a catalog is published")

// playTimeColumns are the time columns that date an event. A catalog's "date" or "created at" dates an item.
const playTimeColumns = "time|timestamp|ts|uts|unix time|time ms|timestamp ms|event time|event timestamp|played at|listened at|started at|" +
	"viewed at|watched at|scrobbled at|scrobble time|date played|played on|play date"

// A catalogGuard passes rows to a catalog's visitor, and detects a table of plays.
type catalogGuard struct {
	tabular.Visitor
	mapping exportformat.Mapping

	evidence       string // why the table is a log; empty if it is not
	hasTime        bool
	playTimeColumn int
}

// Header implements [tabular.Visitor].
func (g *catalogGuard) Header(cells []string) tabular.HeaderKind {
	kind, header := g.Visitor.Header(cells), tabular.NewHeader(cells)
	if format := findTrafficFormat(header); format != nil {
		g.evidence = "it has the columns of the format " + format.name
		return tabular.HeaderRow
	}
	if kind != tabular.HeaderRow {
		return kind
	}
	g.playTimeColumn = header.Find(playTimeColumns)
	// The mapping is meant for the log, so the catalog may have either set of names.
	for _, mapping := range []exportformat.Mapping{nil, g.mapping} {
		switch format := detectFormat(cells, exportformat.Options{Mapping: mapping}); {
		case format == nil || format.IsMetadata:
		case format != exportformat.Table:
			g.evidence = "it has the columns of the format " + format.Name
		case detectFormat(cells, exportformat.Options{Mapping: mapping, MultiUser: true}) != nil:
			g.evidence = "it has a user column and a time column"
		default:
			g.hasTime = true
		}
	}
	return kind
}

// detectFormat returns the format of plays whose header is cells, or nil.
func detectFormat(cells []string, options exportformat.Options) *exportformat.Format {
	summary, err := exportformat.Read(func(visitor tabular.Visitor) error {
		if visitor.Header(cells) != tabular.HeaderRow {
			return tabular.ErrNoHeader
		}
		return nil
	}, options, nil)
	if err != nil {
		return nil
	}
	return summary.Format
}

// Row implements [tabular.Visitor].
func (g *catalogGuard) Row(rowNumber int, cells []string) error {
	if g.hasTime && g.playTimeColumn >= 0 {
		// A library's "Time" column contains durations, which are no dates of this century.
		timestamp, err := new(tabular.TimeParser).Parse(tabular.GetCell(cells, g.playTimeColumn))
		if year := time.UnixMilli(timestamp.Ms).UTC().Year(); errors.Is(err, tabular.ErrAmbiguousDate) || err == nil && year/100 == 20 {
			g.evidence = fmt.Sprintf("row %d has the time of a play", rowNumber)
		}
	}
	if g.evidence != "" {
		return fmt.Errorf("%w: %s", ErrLogAsCatalog, g.evidence)
	}
	return g.Visitor.Row(rowNumber, cells)
}

// checkRepeats rejects a table with a time column in which over a tenth of tracks, its entries, are repeats.
func (g *catalogGuard) checkRepeats(tracks []track.Track) error {
	if !g.hasTime {
		return nil
	}
	isListed := map[[5]string]bool{}
	for _, t := range tracks {
		isListed[[...]string{t.Title, t.Artist, t.Album, t.ID.Text, t.URL}] = true
	}
	if repeatCount := len(tracks) - len(isListed); repeatCount > len(tracks)/10 {
		return fmt.Errorf("%w: it has a time column, and %d of its %d rows repeat an item", ErrLogAsCatalog, repeatCount, len(tracks))
	}
	return nil
}
