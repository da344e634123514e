package exportformat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/internal/tabular"
)

// Header implements [tabular.Visitor]. It selects the first of knownFormats that matches cells.
func (r *reader) Header(cells []string) tabular.HeaderKind {
	candidate := &rowContext{fileName: r.fileName, header: tabular.NewHeader(cells), cells: cells}
	isMissing := func(names string) bool { return !candidate.hasColumn(names) }
	for _, format := range knownFormats {
		switch {
		case slices.ContainsFunc(format.signatureColumns, isMissing), format.matches != nil && !format.matches(candidate):
		case r.options.MultiUser && format.isSingleUser():
		case format.implicitHeader == nil:
			if r.trySelectFormat(format, candidate.header, cells) {
				return tabular.HeaderRow
			}
		case r.rejectedRowCount >= maxRejectedRows && format != scrobblerLog:
		case r.trySelectFormat(format, tabular.NewHeader(format.implicitHeader), format.implicitHeader):
			for i := 0; i < r.rejectedRowCount && r.rejectedRowCount < maxRejectedRows; i++ { // the maximum marks a header
				r.counts.SkipRow(formats.Unrecognized, 0)
			}
			if format.literalQuotes {
				return tabular.LiteralDataRow
			}
			return tabular.DataRow
		}
	}
	if len(cells) >= 4 && cells[3] != "" && !strings.HasPrefix(cells[0], "#") {
		if r.rejectedRowCount++; !strings.ContainsAny(strings.Join(cells, ""), "0123456789") {
			r.rejectedRowCount = maxRejectedRows
		}
	}
	return tabular.NotHeader
}

// trySelectFormat selects format if header has the columns that a play requires, and reports whether it did.
func (r *reader) trySelectFormat(format *Format, header tabular.Header, names []string) bool {
	acceptedNames := format.columns
	if r.options.MultiUser {
		acceptedNames[fieldUser] = cmp.Or(acceptedNames[fieldUser], commonColumnNames[fieldUser])
	}
	if r.options.MultiUser && format == Table {
		acceptedNames[fieldMediaType] = "" // a site's log may be about podcasts
	}
	indexes := resolveColumns(header, acceptedNames, r.options.Mapping)
	if r.options.MultiUser && !indexes.hasAny(fieldID) && format == Table {
		if itemColumn := header.Find("item"); r.options.ItemIsID && itemColumn >= 0 && itemColumn == indexes[fieldTitle] {
			indexes[fieldID] = itemColumn
		} else if !indexes.hasAny(fieldTitle, fieldURL) {
			indexes[fieldID] = header.Find("id") // with a title column, "id" would be the row ID
		}
	}
	// Keep the selected columns when a later record introduces a column name of higher priority.
	for _, f := range append([]field{fieldUser, fieldTime}, r.inferredFields...) {
		if format == r.format && tabular.GetCell(names, r.indexes[f]) != "" {
			indexes[f] = r.indexes[f]
		}
	}

	var missing []string
	if r.options.MultiUser && !indexes.hasAny(fieldUser) {
		missing = append(missing, "user")
	}
	if !indexes.hasAny(fieldTime) && format == Table {
		missing = append(missing, "time")
	}
	if !indexes.hasAny(fieldTitle) && format == Table && (!r.options.MultiUser || !indexes.hasAny(fieldID, fieldURL)) {
		missing = append(missing, "title")
	}
	if missing != nil {
		r.bestHeader.update(names, indexes, missing)
		return false
	}

	r.format, r.indexes, r.names = format, indexes, cloneStrings(names)
	r.header, r.columnCache = header, nil
	if format != Table {
		r.dateColumn = -1
		return true
	}
	if column := header.Find("date|day|date played|play date|datum|fecha"); r.dateColumn < 0 && column != indexes[fieldTime] {
		r.dateColumn = column
	}
	r.sampleColumns = append(findColumnsByKeyword(names, slices.Concat(dateKeywords, timeOfDayKeywords)), header.Find(fallbackTitleNames))
	return true
}

// checkHeaderEncoding reports a column whose name is not UTF-8, and so was not recognized. That is an error if the
// column could be the artist.
func (r *reader) checkHeaderEncoding() error {
	column := slices.IndexFunc(r.names, func(name string) bool { return !utf8.ValidString(name) })
	switch {
	case column < 0:
	case !r.indexes.hasAny(fieldArtist, fieldID, fieldURL):
		return fmt.Errorf("column %d cannot be read: %w", column+1, errHeaderEncoding)
	default:
		r.addNote("column %d was not read: %v", column+1, errHeaderEncoding)
	}
	return nil
}

// UsesColumn implements [tabular.ColumnSelector].
func (r *reader) UsesColumn(column int) bool {
	return r.format.refineEntry != nil || column == r.dateColumn || slices.Contains(r.indexes[:], column) ||
		slices.Contains(r.sampleColumns, column)
}
