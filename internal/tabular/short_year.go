package tabular

import "github.com/ebb/ebb/core/sheet"

// A yearPosition locates the year in a date with three two-digit numerals, such as 24-03-14.
type yearPosition int

const (
	yearByConvention yearPosition = iota // last, except that a date with dashes is ambiguous
	yearFirst
	yearLast
	yearAmbiguous
)

// InferYearPosition determines from cells, a sample of the column, where two-digit years are. In a history the
// year takes fewer distinct values than the day. An explicit p.Order puts the year last.
func (p *TimeParser) InferYearPosition(cells []string) {
	// With a separator other than a dash, this many more distinct values are needed to overrule the convention.
	const minMargin = 3
	firstValues, lastValues, hasDashes := map[int]bool{}, map[int]bool{}, false
	for _, cell := range cells {
		parts, ok := splitDate(cell)
		if !ok || parts.numeralCount != 3 || len(parts.numerals[0]) > 2 || len(parts.numerals[2]) != 2 {
			continue
		}
		if !parts.canStartWithShortYear() || p.Order != sheet.UnknownOrder {
			p.yearPosition = yearLast
			return
		}
		values := parts.parseNumerals()
		if values[0] > 31 {
			p.yearPosition = yearFirst
			return
		}
		firstValues[values[0]], lastValues[values[2]], hasDashes = true, true, parts.separator == '-'
	}
	switch margin := len(lastValues) - len(firstValues); {
	case margin < 0:
		p.yearPosition = yearLast
	case margin >= minMargin, margin > 0 && hasDashes:
		p.yearPosition = yearFirst
	case margin > 0:
		p.yearPosition = yearAmbiguous
	}
}

// canStartWithShortYear reports whether the numerals are valid as YY-MM-DD.
func (d *dateParts) canStartWithShortYear() bool {
	values := d.parseNumerals()
	return len(d.numerals[0]) == 2 && len(d.numerals[2]) == 2 && 1 <= values[1] && values[1] <= 12 && 1 <= values[2] && values[2] <= 31
}

func (p *TimeParser) isYearAmbiguous(parts *dateParts) bool {
	isUndecided := p.yearPosition == yearAmbiguous || p.yearPosition == yearByConvention && parts.separator == '-'
	return isUndecided && p.Order == sheet.UnknownOrder && parts.canStartWithShortYear()
}
