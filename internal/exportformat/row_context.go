package exportformat

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ebb/ebb/internal/tabular"
)

const maxTitleSamples = 1000

// A rowContext gives a format's callbacks access to the current row by column name.
type rowContext struct {
	fileName     string // the base name, in lower case
	header       tabular.Header
	columnCache  []namedColumn // caches header.Find, which folds the names on every call
	cells        []string
	timeParser   tabular.TimeParser
	titleSamples []string
}

type namedColumn struct {
	names  string
	column int
}

func (r *rowContext) hasColumn(names string) bool { return r.header.Find(names) >= 0 }

// hasCellCount reports whether the row has count cells, apart from trailing empty ones.
func (r *rowContext) hasCellCount(count int) bool {
	return len(r.cells) >= count && tabular.IsBlank(r.cells[count:])
}

func (r *rowContext) fileNameContains(substring string) bool {
	return strings.Contains(r.fileName, substring)
}

// getCell returns the cell of the first column in names, a |-separated list, that exists.
func (r *rowContext) getCell(names string) string {
	// A format uses few columns, so in WebAssembly a linear search is faster than hashing names.
	for i := range r.columnCache {
		if cached := &r.columnCache[i]; cached.names == names {
			return tabular.GetCell(r.cells, cached.column)
		}
	}
	column := r.header.Find(names)
	r.columnCache = append(r.columnCache, namedColumn{names, column})
	return tabular.GetCell(r.cells, column)
}

// getFirstNonEmpty returns the first non-empty cell among the columns in names.
func (r *rowContext) getFirstNonEmpty(names ...string) string {
	for _, name := range names {
		if cell := r.getCell(name); cell != "" {
			return cell
		}
	}
	return ""
}

// matchesKeyword reports whether getCell(names) equals one of keywords, ignoring case and a final period.
func (r *rowContext) matchesKeyword(names string, keywords ...string) bool {
	cell := strings.TrimSuffix(r.getCell(names), ".")
	return slices.ContainsFunc(keywords, func(keyword string) bool { return strings.EqualFold(cell, keyword) })
}

func (r *rowContext) isTrue(names string) bool { return tabular.IsTrue(r.getCell(names)) }

// getCount returns the integer in getCell(names), or 0 if it is missing, negative or invalid.
func (r *rowContext) getCount(names string) int {
	count, err := strconv.ParseInt(normalizeID(r.getCell(names)), 10, 32)
	if err != nil {
		return 0
	}
	return max(int(count), 0)
}

// sampleTitle records a distinct title for Format.newNormalizer.
func (r *rowContext) sampleTitle(title string) {
	if len(r.titleSamples) < maxTitleSamples && title != "" && len(title) <= maxNameBytes && !slices.Contains(r.titleSamples, title) {
		r.titleSamples = append(r.titleSamples, strings.Clone(title))
	}
}
