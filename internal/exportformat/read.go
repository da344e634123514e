package exportformat

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/core/sheet"
	"github.com/ebb/ebb/internal/tabular"
)

const (
	maxPendingBytes = 256 << 20 // limit on the rows buffered until the date order is known
	maxRejectedRows = 3
)

// Options configures [Read]. The zero value reads one listener's history.
type Options struct {
	// MultiUser selects a multi-user log, which requires a user column and may identify items by ID or URL
	// alone.
	MultiUser bool
	Mapping   Mapping
	Dates     sheet.DateOrder
	FileName  string
	// ItemIsID uses a column named "item" as both the ID and the title.
	ItemIsID bool
}

// A Summary is the result of [Read].
type Summary struct {
	Format *Format // nil if no format was detected
	RowCounts
	// Notes are warnings for the user, such as how an ambiguous column was read.
	Notes []string
	// Normalizer, if set, must be applied to the track of every entry.
	Normalizer TrackNormalizer
}

// Read calls visit for each play in source, in file order. The entry and its strings are valid only during the
// call. If visit returns a [formats.Reason], the row is counted as skipped; any other error stops the read.
func Read(source tabular.Source, options Options, visit func(*Entry) error) (Summary, error) {
	r := &reader{options: options, visit: visit, dateColumn: -1}
	r.timeParser.Order, r.fileName = options.Dates, strings.ToLower(path.Base(options.FileName))
	err := readSampled(source, r)
	switch {
	case errors.Is(err, tabular.ErrNoHeader):
		err = r.bestHeader.buildError()
	case err == nil && len(r.pending.rows) > 0:
		err = r.buildDateError(tabular.ErrAmbiguousDate, r.pending.rows[0])
	case err == nil:
		err = r.checkHeaderEncoding()
	}
	if r.hasMultipleUsers {
		r.addNote("the file contains several users, and the plays of all were imported; undo this if they are not all yours")
	}
	if r.format != nil && r.format.note != "" {
		r.addNote("%s", r.format.note)
	}
	summary := Summary{Format: r.format, RowCounts: r.counts, Notes: r.notes}
	if r.format != nil && r.format.newNormalizer != nil {
		summary.Normalizer = r.format.newNormalizer(r.titleSamples)
	}
	return summary, err
}

type reader struct {
	rowContext
	options              Options
	visit                func(*Entry) error
	format               *Format
	indexes              columnIndexes
	dateColumn           int      // index of a separate date column if the time column has only times of day, or -1
	names                []string // of the columns
	sampleColumns        []int    // the columns that inspectSample may select
	inferredFields       []field  // those whose column inspectSample replaced
	constantID           string   // see findConstantID
	hasPaddedPlayedTimes bool     // see inferPlayedTimeNotation
	bestHeader           headerCandidate
	// rejectedRowCount prevents a row that follows an unrecognized header, or rows of another shape, from
	// being detected as the start of a headerless format.
	rejectedRowCount int
	pending          rowBuffer // buffered until the date order is known
	firstUser        string
	hasMultipleUsers bool
	entry            Entry
	counts           RowCounts
	notes            []string
}

func (r *reader) addNote(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

// Use1904DateSystem implements [tabular.SerialDateReader].
func (r *reader) Use1904DateSystem() { r.timeParser.Is1904 = true }

func (r *reader) Row(rowNumber int, cells []string) error {
	if cells == nil {
		r.counts.SkipRow(formats.Broken, rowNumber)
		return nil
	}
	timestamp, err := r.parseTime(cells)
	if err == nil && len(r.pending.rows) == 0 {
		return r.emitRow(rowNumber, cells, timestamp, nil)
	}
	current := numberedRow{rowNumber, cells}
	switch {
	case errors.Is(err, tabular.ErrMixedDates), errors.Is(err, tabular.ErrAmbiguousYear):
		return r.buildDateError(err, current)
	case r.pending.byteCount > maxPendingBytes:
		return r.buildDateError(tabular.ErrAmbiguousDate, r.pending.rows[0])
	case errors.Is(err, tabular.ErrAmbiguousDate), len(r.pending.rows) > 0 && r.timeParser.Order == sheet.UnknownOrder:
		r.pending.appendRow(rowNumber, cells)
		return nil
	}
	pendingRows := r.pending.rows
	r.pending = rowBuffer{}
	for _, pending := range pendingRows {
		if err := r.Row(pending.rowNumber, pending.cells); err != nil {
			return err
		}
	}
	return r.emitRow(rowNumber, cells, timestamp, err)
}

func (r *reader) parseTime(cells []string) (tabular.Timestamp, error) {
	cell := tabular.GetCell(cells, r.indexes[fieldTime])
	if r.dateColumn < 0 {
		return r.timeParser.Parse(cell)
	}
	return r.timeParser.ParseDateAndTime(tabular.GetCell(cells, r.dateColumn), cell)
}

func (r *reader) buildDateError(cause error, row numberedRow) error {
	dateText := strings.TrimSpace(tabular.GetCell(row.cells, r.dateColumn) + " " + tabular.GetCell(row.cells, r.indexes[fieldTime]))
	return fmt.Errorf("%w, as in %q on row %d; write the dates year first, like 2024-01-31 18:05",
		cause, truncateForMessage(dateText), row.rowNumber)
}

func (r *reader) emitRow(rowNumber int, cells []string, timestamp tabular.Timestamp, timeErr error) error {
	r.cells = cells
	reason := r.parseEntry(timestamp, timeErr)
	if reason == "" {
		if user := r.entry.User; !r.options.MultiUser && user != "" && user != r.firstUser && !r.hasMultipleUsers {
			r.firstUser, r.hasMultipleUsers = strings.Clone(user), r.firstUser != ""
		}
		err := r.visitEntries()
		if err == nil {
			return nil
		}
		var ok bool
		if reason, ok = errors.AsType[formats.Reason](err); !ok {
			return err
		}
	}
	r.counts.SkipRow(reason, rowNumber)
	return nil
}

// visitEntries passes the plays of the current row to r.visit.
func (r *reader) visitEntries() error {
	if r.format.expandEntry != nil {
		return r.format.expandEntry(&r.entry, &r.rowContext, r.visitEntry)
	}
	return r.visitEntry(&r.entry)
}

func (r *reader) visitEntry(entry *Entry) error {
	err := r.visit(entry)
	if err == nil {
		r.counts.PlayCount++
	}
	return err
}
