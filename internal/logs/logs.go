// Package logs reads the inputs of a table build: multi-user logs, web traffic, dumps,
// directories of listeners' exports, catalogs and built sites. Call [ReadCatalog] for
// item metadata, then [Read] for the plays.
package logs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/core/sheet"
	"github.com/ebb/ebb/internal/archive"
	"github.com/ebb/ebb/internal/exportformat"
	"github.com/ebb/ebb/internal/tabular"
)

// A Row is one listener's play. It has the fields User and Play.
type Row = exportformat.Entry

// An Opener opens a file format that needs a large dependency, and returns nil
// for any other format. Packages parquet and navidrome have one each. path is
// empty if file is compressed, inside an archive or read from a pipe.
type Opener func(file *archive.File, path string, asCatalog bool) tabular.Source

// Options configure [Read] and [ReadCatalog].
type Options struct {
	Columns exportformat.Mapping
	Dates   sheet.DateOrder
	Openers []Opener
	// Catalog resolves the items that a log identifies only by ID or URL. Read adds
	// to it the pages of any site among its paths.
	Catalog *Catalog
	// Stdin is read for the path "-".
	Stdin io.Reader
	// Progress receives the number of bytes read and the total, which is 0 if unknown.
	Progress func(done, total int64)
}

// A Report lists the files that were read or skipped.
type Report struct{ Files []FileReport }

// A FileReport is the result of reading one file.
type FileReport struct {
	Name, Format string
	exportformat.RowCounts
	// Notes are warnings, such as how an ambiguous column was read.
	Notes []string
	// SkipReason is the reason that the whole file was skipped, or nil.
	SkipReason error
}

var (
	// ErrNeedsCatalog means that a log identifies its items only by ID or URL, and there is no catalog.
	ErrNeedsCatalog = errors.New("the log has ids or URLs but no titles, so it needs a catalog that has them")
	// ErrNoHomePage means that a directory passed as a log contains HTML pages but no top-level index.html.
	ErrNoHomePage = errors.New("it contains web pages, but no index.html of its own and no log")

	errNoLog = errors.New("it contains no log, listener's export or site")
)

type reader struct {
	walker
	Report
	onRow   func(*Row) error
	exports []export

	hasPlays         bool
	untitledFileName string // of the first file with a row that only a catalog could name
}

// Read calls onRow for every play at paths, which may be files, archives or directories.
// A listener's plays arrive in any order, except that those with equal timestamps
// arrive in play order. The row and its strings are valid only during the call.
func Read(ctx context.Context, paths []string, options Options, onRow func(*Row) error) (Report, error) {
	if options.Catalog == nil {
		options.Catalog = &Catalog{}
	}
	r := &reader{walker: walker{ctx: ctx, Options: options}, onRow: onRow}
	inputs, err := r.listInputs(paths, options.Catalog)
	if err != nil {
		return r.Report, err
	}
	for _, in := range inputs {
		if err := r.readLogs(in); err != nil {
			return r.Report, err
		}
	}
	// Exports are read last, because one listener's files may be at several paths.
	listeners := groupByListener(r.exports)
	for _, name := range slices.Sorted(maps.Keys(listeners)) {
		if err := r.readListener(name, listeners[name]); err != nil {
			return r.Report, err
		}
	}
	if !r.hasPlays && r.untitledFileName != "" {
		return r.Report, fmt.Errorf("%s: %w", r.untitledFileName, ErrNeedsCatalog)
	}
	for _, in := range inputs {
		if err := in.checkUsable(); err != nil {
			return r.Report, err
		}
	}
	return r.Report, nil
}

// readLogs reads the logs of one input, and appends its other files to r.exports.
func (r *reader) readLogs(in *input) error {
	for _, file := range in.files {
		isLog, skipReason, err := r.readLog(in, file)
		switch {
		case err != nil:
			return err
		case isLog:
			// A pipe cannot be read twice, and an explicitly mapped user column is required.
		case file.size == 0 || r.Columns["user"] != "":
			r.addReport(FileReport{Name: file.displayName(), SkipReason: cmp.Or(skipReason, errNoLog)}, in)
		default:
			r.exports = append(r.exports, export{file, in, skipReason})
		}
	}
	return nil
}

func (r *reader) addReport(file FileReport, inputs ...*input) {
	r.Files, r.hasPlays = append(r.Files, file), r.hasPlays || file.PlayCount > 0
	for _, in := range inputs {
		if file.SkipReason == nil {
			in.hasUsableFile = true
		} else if in.skipReason == nil {
			in.skipReason = fmt.Errorf("%s: %w", file.Name, file.SkipReason)
		}
	}
}

func (in *input) checkUsable() error {
	switch {
	case in.hasUsableFile:
		return nil
	case in.hasPages():
		return fmt.Errorf("%s: %w", in.path, ErrNoHomePage)
	}
	return cmp.Or(in.skipReason, fmt.Errorf("%s: %w", in.path, errNoLog))
}

func (r *reader) readLog(in *input, file inputFile) (isLog bool, skipReason, err error) {
	err = r.walkSources(file, func(name string, source tabular.Source) error {
		report, err := r.readRows(name, source)
		switch {
		case report.Format == "" && exportformat.IsUnrelated(err):
			if skipReason == nil || errors.Is(err, tabular.ErrNoHeader) {
				skipReason = err
			}
			return nil
		case report.Format != "":
			isLog = true
			r.addReport(report, in)
		}
		return err
	})
	return isLog, skipReason, err
}

// readRows reads one table of a log. The report has no Format if the table is not a log.
func (r *reader) readRows(name string, source tabular.Source) (FileReport, error) {
	adapter := &trafficAdapter{catalog: r.Catalog, mapping: maps.Clone(r.Columns)}
	options := exportformat.Options{MultiUser: true, Mapping: adapter.mapping, Dates: r.Dates, FileName: name, ItemIsID: r.Catalog.hasIDs}
	reorderer := tieReorderer{onRow: r.onRow}
	summary, err := exportformat.Read(func(visitor tabular.Visitor) error {
		adapter.Visitor = visitor
		return source(adapter)
	}, options, func(row *Row) error {
		if row.ID.Text != "" || row.URL != "" {
			if row.Title == "" && len(r.Catalog.Tracks) == 0 {
				r.untitledFileName = cmp.Or(r.untitledFileName, name)
				return formats.NoTitle
			}
			if err := r.Catalog.resolveTrack(&row.Track); err != nil {
				return err
			}
		}
		return reorderer.addRow(row)
	})
	if err == nil {
		err = reorderer.flush()
	}
	report := FileReport{Name: name, RowCounts: summary.RowCounts, Notes: summary.Notes}
	if adapter.format != nil {
		adapter.addSkippedRows(&report.RowCounts)
		report.Format = adapter.format.name
	} else if summary.Format != nil {
		report.Format = summary.Format.Name
	}
	return report, err
}
