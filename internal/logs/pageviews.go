package logs

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/internal/exportformat"
	"github.com/ebb/ebb/internal/tabular"
)

// The reasons for which a row of web traffic is not a page view.
const (
	assetReason   formats.Reason = "not a page"
	statusReason  formats.Reason = "error or redirect"
	methodReason  formats.Reason = "not a GET request"
	botReason     formats.Reason = "bot"
	eventReason   formats.Reason = "custom event"
	badLineReason formats.Reason = "not in the common or combined log format"
)

// A pageView is one row of web traffic, as text.
type pageView struct{ visitor, time, url, title string }

// A trafficFormat is the layout of a web server's or an analytics service's records.
type trafficFormat struct {
	name             string
	signatureColumns []string // all must be present
	// parseRow returns the view in a row, or the reason to skip it. getCell takes a |-separated list of column names.
	parseRow func(getCell func(names string) string) (pageView, formats.Reason)
}

var trafficFormats = []*trafficFormat{accessLogFormat, umamiFormat, goatCounterFormat}

var umamiFormat = &trafficFormat{
	name:             "Umami",
	signatureColumns: []string{"session id", "url path", "event type", "created at"},
	parseRow: func(getCell func(string) string) (pageView, formats.Reason) {
		const pageViewType = 1
		if eventType, _ := strconv.ParseFloat(getCell("event type"), 64); eventType != pageViewType {
			return pageView{}, eventReason
		}
		getOptionalCell := func(name string) string {
			if cell := getCell(name); !tabular.IsNull(cell) {
				return cell
			}
			return ""
		}
		// A session ID changes over time, and the ID of an identified visitor does not.
		device := formatDevice(getOptionalCell("browser"), getOptionalCell("os"), getOptionalCell("language"))
		visitor := cmp.Or(getOptionalCell("distinct id"), formatSessionName(device, getOptionalCell("session id"), true))
		return pageView{visitor, getCell("created at"), getCell("url path") + "?" + getOptionalCell("url query"), getOptionalCell("page title")}, ""
	},
}

// goatCounterPathColumn is prefixed with the version of the export.
const goatCounterPathColumn = "2path|1path|path"

var goatCounterFormat = &trafficFormat{
	name:             "GoatCounter",
	signatureColumns: []string{goatCounterPathColumn, "event", "session", "bot", "date"},
	parseRow: func(getCell func(string) string) (pageView, formats.Reason) {
		switch botCode, _ := strconv.ParseFloat(getCell("bot"), 64); {
		case tabular.IsTrue(getCell("event")):
			return pageView{}, eventReason
		case botCode != 0:
			return pageView{}, botReason
		}
		visitor := formatSessionName(formatDevice(getCell("browser"), getCell("system")), getCell("session"), false)
		return pageView{visitor, getCell("date"), getCell(goatCounterPathColumn), getCell("title")}, ""
	},
}

// findTrafficFormat returns the format that has these column names, or nil.
func findTrafficFormat(header tabular.Header) *trafficFormat {
	for _, format := range trafficFormats {
		if !slices.ContainsFunc(format.signatureColumns, func(names string) bool { return header.Find(names) < 0 }) {
			return format
		}
	}
	return nil
}

// A trafficAdapter converts a table of web traffic to a generic log of its page views.
// It passes any other table through.
type trafficAdapter struct {
	tabular.Visitor
	catalog *Catalog
	mapping exportformat.Mapping // shared with Visitor; cleared for a traffic format, whose columns are fixed

	format      *trafficFormat // nil for any other table
	header      tabular.Header
	columnCache map[string]int
	counts      exportformat.RowCounts // of the rows that Visitor never receives
}

// Header implements [tabular.Visitor].
func (a *trafficAdapter) Header(cells []string) tabular.HeaderKind {
	a.header, a.columnCache = tabular.NewHeader(cells), map[string]int{}
	if a.format = findTrafficFormat(a.header); a.format == nil {
		return a.Visitor.Header(cells)
	}
	clear(a.mapping)
	return a.Visitor.Header([]string{"user", "time", "url", "title"})
}

// UsesColumn implements [tabular.ColumnSelector].
func (a *trafficAdapter) UsesColumn(column int) bool {
	selector, ok := a.Visitor.(tabular.ColumnSelector)
	return a.format != nil || !ok || selector.UsesColumn(column)
}

// Row implements [tabular.Visitor].
func (a *trafficAdapter) Row(rowNumber int, cells []string) error {
	if a.format == nil || cells == nil {
		return a.Visitor.Row(rowNumber, cells)
	}
	view, reason := a.format.parseRow(func(names string) string {
		column, ok := a.columnCache[names]
		if !ok {
			column = a.header.Find(names)
			a.columnCache[names] = column
		}
		return tabular.GetCell(cells, column)
	})
	if reason == "" {
		reason = a.checkPage(&view)
	}
	if reason != "" {
		a.counts.SkipRow(reason, rowNumber)
		return nil
	}
	return a.Visitor.Row(rowNumber, []string{view.visitor, view.time, view.url, view.title})
}

// addSkippedRows adds to counts the rows that the adapter skipped.
func (a *trafficAdapter) addSkippedRows(counts *exportformat.RowCounts) {
	for reason, rowCount := range a.counts.SkippedRows {
		counts.SkipRow(reason, a.counts.FirstRowByReason[reason])
		counts.SkippedRows[reason] += rowCount - 1
	}
}

var (
	assetExtensions = strings.Fields(".css .js .mjs .map .json .xml .txt .rss .atom .webmanifest .wasm .ebb .ico .png .jpg .jpeg .gif .svg .webp .avif " +
		".woff .woff2 .ttf .otf .eot .mp3 .ogg .m4a .flac .mp4 .webm .pdf .zip .gz")

	// Analytics services record no status, so only its title identifies an error page.
	errorTitlePattern = regexp.MustCompile(`(?i)^(error )?404\b|^(page )?not found\b`)
)

// checkPage returns the reason that view is not of a public page, if there is one. It removes
// the query of a page that the catalog does not list, because a query can contain a token or an address.
func (a *trafficAdapter) checkPage(view *pageView) formats.Reason {
	if a.catalog.ContainsURL(view.url) {
		return ""
	}
	if queryStart := strings.IndexAny(view.url, "?#"); queryStart >= 0 {
		view.url = view.url[:queryStart]
	}
	switch {
	case slices.Contains(assetExtensions, strings.ToLower(path.Ext(view.url))):
		return assetReason
	case errorTitlePattern.MatchString(view.title):
		return statusReason
	case len(a.catalog.indexByURL) > 0:
		// One visitor has many addresses and sessions over time, so the threshold alone does not protect a private page.
		return formats.NotInCatalog
	}
	return ""
}
