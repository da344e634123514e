package tabular

import (
	"strings"
	"time"

	"github.com/ebb/ebb/core/sheet"
)

// A dateParts accumulates the components of a written time, which may come in any order.
type dateParts struct {
	numerals     [3]string // year, month and day in input order, without a month given by name
	numeralCount int
	month        int  // from 1 if the month is given by name, otherwise 0
	separator    byte // the character after the first numeral

	timeOfDay, precision, zoneOffset int64 // in milliseconds
}

// splitDate returns the components of cell, and whether it consists only of valid tokens.
func splitDate(cell string) (parts dateParts, ok bool) {
	if len(cell) >= len("20240131T1805") && cell[8] == 'T' && !strings.ContainsAny(cell[:8], "-/. ") {
		numeral, zone := cutDigits(cell[:8] + cell[9:])
		cell = expandCompactDate(numeral) + zone
	}
	cell = strings.Replace(cell, ".m.", "m", 1)
	for parts.precision, ok = Day, true; ok && cell != ""; {
		cell, ok = parts.consumeToken(cell)
	}
	return parts, ok
}

func (p *TimeParser) parseDate(cell string) (Timestamp, error) {
	parts, ok := splitDate(cell)
	if !ok {
		return Timestamp{}, ErrInvalidValue
	}
	year, month, day, err := p.resolveDate(&parts)
	if err != nil {
		return Timestamp{}, err
	}
	midnight := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if month < 1 || month > 12 || midnight.Day() != day {
		return Timestamp{}, ErrInvalidValue
	}
	return Timestamp{midnight.UnixMilli() + parts.timeOfDay - parts.zoneOffset, parts.precision}, nil
}

// expandCompactDate inserts separators into a date written as 20240131 or 20240131180500.
func expandCompactDate(numeral string) (text string) {
	for _, separator := range [...]string{"", "", "-", "-", " ", ":", ":"} {
		if len(numeral) >= 2 {
			text, numeral = text+separator+numeral[:2], numeral[2:]
		}
	}
	return text
}

// consumeToken parses the first token of text and returns the text after it.
func (d *dateParts) consumeToken(text string) (remaining string, ok bool) {
	numeral, remaining := cutDigits(text)
	hasTime := d.precision != Day
	switch {
	case numeral != "" && !hasTime && (len(numeral) <= 2 && strings.HasPrefix(remaining, ":") || d.isComplete()):
		return d.consumeTime(text)
	case numeral != "":
		if d.numeralCount == len(d.numerals) || len(numeral) > 4 {
			return "", false
		}
		if d.numeralCount == 0 && remaining != "" {
			d.separator = remaining[0]
		}
		d.numerals[d.numeralCount] = numeral
		d.numeralCount++
		return remaining, true
	case hasTime && (text[0] == '+' || text[0] == '-') && len(text) > 1 && text[1] != ' ':
		return d.consumeZone(text)
	case strings.IndexByte(" ,./-():", text[0]) >= 0:
		return text[1:], true
	}
	end := strings.IndexAny(text, "0123456789 ,./-+()")
	if end < 0 {
		end = len(text)
	}
	return text[end:], end > 0 && d.consumeWord(text[:end])
}

func (d *dateParts) isComplete() bool {
	return d.numeralCount == 3 || d.numeralCount == 2 && d.month != 0
}

func (d *dateParts) consumeTime(text string) (remaining string, ok bool) {
	for _, component := range [...]struct{ unit, limit int64 }{{Hour, 24}, {Minute, 59}, {Second, 60}} {
		var numeral string
		numeral, remaining = cutDigits(text)
		value, ok := parseDigits(numeral)
		if !ok || value > component.limit {
			return "", false
		}
		d.timeOfDay, d.precision = d.timeOfDay+value*component.unit, component.unit
		if len(remaining) < 2 || remaining[0] != ':' && remaining[0] != '.' || remaining[1]-'0' > 9 {
			return remaining, true
		}
		text = remaining[1:]
	}
	fraction, remaining := cutDigits(text)
	for i, unit := 0, int64(100); i < min(len(fraction), 3); i, unit = i+1, unit/10 {
		d.timeOfDay += int64(fraction[i]-'0') * unit
	}
	d.precision = Millisecond
	return remaining, true
}

func (d *dateParts) consumeZone(text string) (remaining string, ok bool) {
	hours, remaining := cutDigits(text[1:])
	minutes := "0"
	if len(hours) == 4 {
		hours, minutes = hours[:2], hours[2:]
	} else if strings.HasPrefix(remaining, ":") {
		minutes, remaining = cutDigits(remaining[1:])
	}
	hourCount, hasHours := parseDigits(hours)
	minuteCount, hasMinutes := parseDigits(minutes)
	if d.zoneOffset = hourCount*Hour + minuteCount*Minute; text[0] == '-' {
		d.zoneOffset = -d.zoneOffset
	}
	zoneName := strings.TrimLeft(remaining, " ")
	if strings.HasPrefix(zoneName, "(") || d.isComplete() && strings.Trim(zoneName, uppercaseLetters) == "" {
		remaining = "" // the zone's name is redundant after its offset
	}
	return remaining, hasHours && hasMinutes && hourCount <= 14 && minuteCount < 60
}

const uppercaseLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

// offsetHoursByZone omits ambiguous abbreviations, such as CST and IST.
var offsetHoursByZone = map[string]int64{
	"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9,
	"est": -5, "edt": -4, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7,
}

// monthPrefixes lists the month abbreviations of English, German, French, Spanish, Italian, Portuguese and
// Dutch.
var monthPrefixes = [12]string{
	"jan ene gen", "feb fév fev", "mar mär mrz mrt maa", "apr avr abr", "may mai mag mei", "jun juin giu",
	"jul juil lug", "aug aoû ago", "sep set", "oct okt ott out", "nov", "dec dez déc dic",
}

const ignoredWords = " at of de um uhr st nd rd th mon tue wed thu fri sat sun " +
	"monday tuesday wednesday thursday friday saturday sunday 年 月 日 "

func (d *dateParts) consumeWord(word string) bool {
	if word == "T" || word == "Z" {
		return true
	}
	word = strings.ToLower(word)
	if hours, ok := offsetHoursByZone[word]; ok {
		d.zoneOffset = hours * Hour
		return true
	}
	if word == "am" || word == "pm" {
		if d.timeOfDay %= 12 * Hour; word == "pm" {
			d.timeOfDay += 12 * Hour
		}
		return d.precision != Day
	}
	for i, prefixes := range monthPrefixes {
		for prefix := range strings.SplitSeq(prefixes, " ") {
			if d.month == 0 && strings.HasPrefix(word, prefix) {
				d.month = i + 1
				return true
			}
		}
	}
	return strings.Contains(ignoredWords, " "+word+" ")
}

func (d *dateParts) parseNumerals() (values [3]int) {
	for i, numeral := range d.numerals {
		value, _ := parseDigits(numeral)
		values[i] = int(value)
	}
	return values
}

// resolveDate assigns the numerals of parts to year, month and day.
func (p *TimeParser) resolveDate(parts *dateParts) (year, month, day int, err error) {
	values := parts.parseNumerals()
	isYearFirst, lastNumeral := len(parts.numerals[0]) == 4, parts.numerals[max(parts.numeralCount-1, 0)]
	switch {
	case !parts.isComplete(), parts.numeralCount == 3 && parts.month != 0, !isYearFirst && len(lastNumeral) != 2 && len(lastNumeral) != 4:
		return 0, 0, 0, ErrInvalidValue
	case isYearFirst && parts.month != 0:
		return values[0], parts.month, values[1], nil
	case isYearFirst:
		return values[0], values[1], values[2], nil
	case parts.month != 0:
		return expandYear(values[1]), parts.month, values[0], nil
	case p.yearPosition == yearFirst && parts.canStartWithShortYear():
		return expandYear(values[0]), values[1], values[2], nil
	case p.isYearAmbiguous(parts):
		return 0, 0, 0, ErrAmbiguousYear
	case parts.separator == '.' && p.Order != sheet.MonthFirst, values[0] == values[1]: // no country puts the month first before a dot
		return expandYear(values[2]), values[1], values[0], nil
	}
	if err := p.inferOrder(values[0], values[1]); err != nil {
		return 0, 0, 0, err
	}
	if p.Order == sheet.MonthFirst {
		return expandYear(values[2]), values[0], values[1], nil
	}
	return expandYear(values[2]), values[1], values[0], nil
}

func (p *TimeParser) inferOrder(first, second int) error {
	inferred := p.Order
	switch {
	case min(first, second) < 1 || min(first, second) > 12 || max(first, second) > 31:
		return ErrInvalidValue
	case first > 12:
		inferred = sheet.DayFirst
	case second > 12:
		inferred = sheet.MonthFirst
	case inferred == sheet.UnknownOrder:
		return ErrAmbiguousDate
	}
	if p.Order != sheet.UnknownOrder && p.Order != inferred {
		return ErrMixedDates
	}
	p.Order = inferred
	return nil
}

func expandYear(year int) int {
	switch {
	case year < 70:
		return 2000 + year
	case year < 100:
		return 1900 + year
	}
	return year
}

func cutDigits(text string) (numeral, remaining string) {
	digitCount := 0
	for digitCount < len(text) && text[digitCount]-'0' <= 9 {
		digitCount++
	}
	return text[:digitCount], text[digitCount:]
}
