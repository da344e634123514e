package tabular

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/ebb/ebb/core/sheet"
)

// A Timestamp is a Unix time and the precision with which it was written, both in milliseconds.
type Timestamp struct{ Ms, Precision int64 }

// Errors from parsing a time, in addition to [ErrNoValue] and [ErrInvalidValue].
var (
	ErrAmbiguousDate = errors.New("the order of day and month is ambiguous")
	ErrAmbiguousYear = errors.New("the two-digit year could be the first number or the last")
	ErrMixedDates    = errors.New("some dates put the day first and others the month")
	ErrRoundedTime   = errors.New("a spreadsheet has rounded the time")
)

const (
	year2200Ms = 7_258_118_400_000
	// Spreadsheets count days from the end of 1899.
	serialDay1970, serialDay2100 = 25569, 73051
	serialDay1904                = 1462
	// From this Unix time in seconds, in 2033, a number can also be a date and an hour, as in 2024013118.
	firstCompactHour = 2000_01_01_00
)

// A TimeParser parses one column of times. It infers from unambiguous values how to parse ambiguous ones. A
// time without a zone is UTC.
type TimeParser struct {
	Order sheet.DateOrder
	// Is1904 is set if serial day numbers count from 1904, as in workbooks from older versions of Excel for Mac.
	Is1904 bool

	yearPosition yearPosition
	// The first number determines whether 45000 and 20240131 are dates or seconds.
	hasSeenNumber, numbersAreDates bool
}

// Parse parses a Unix time in any unit from seconds to nanoseconds, a spreadsheet's serial day number, or a
// date in digits or words.
func (p *TimeParser) Parse(cell string) (Timestamp, error) {
	if seconds, ok := parseDigits(cell); ok && seconds >= 1e8 && seconds < firstCompactHour {
		p.hasSeenNumber = true
		return Timestamp{seconds * Second, Second}, nil
	}
	if IsNull(cell) {
		return Timestamp{}, ErrNoValue
	}
	cell = norm.NFKC.String(cell)
	timestamp, err := p.parseDate(cell)
	if errors.Is(err, ErrInvalidValue) {
		timestamp, err = p.parseNumericTime(cell)
	}
	if err == nil && (timestamp.Ms < 0 || timestamp.Ms >= year2200Ms) {
		return Timestamp{}, ErrInvalidValue
	}
	return timestamp, err
}

// ParseDateAndTime parses a date and a time of day from two cells. Either cell may contain both.
func (p *TimeParser) ParseDateAndTime(date, timeOfDay string) (Timestamp, error) {
	if timeOfDay == "" {
		return p.Parse(date)
	}
	sinceMidnight, ok := parseTimeOfDay(timeOfDay)
	if !ok {
		return p.Parse(timeOfDay)
	}
	timestamp, err := p.Parse(date)
	if err != nil || timestamp.Ms%Day != 0 {
		return timestamp, err
	}
	return Timestamp{timestamp.Ms + sinceMidnight.Ms, sinceMidnight.Precision}, nil
}

// IsTimeOfDay reports whether cell is a time of day without a date.
func IsTimeOfDay(cell string) bool {
	_, ok := parseTimeOfDay(cell)
	return ok
}

// parseTimeOfDay parses 18:05, 6pm, or a spreadsheet's fraction of a day.
func parseTimeOfDay(cell string) (Timestamp, bool) {
	if !strings.ContainsAny(cell, ":mM") {
		dayFraction, ok := parseNumber(cell, false)
		return Timestamp{convertDaysToMs(dayFraction), Second}, ok && 0 <= dayFraction && dayFraction < 1
	}
	timestamp, err := new(TimeParser).parseDate("1970-01-01 " + norm.NFKC.String(cell))
	return timestamp, err == nil
}

// convertDaysToMs rounds to the second, as a spreadsheet does when it displays a serial day number.
func convertDaysToMs(days float64) int64 { return int64(math.Round(days*Day/Second)) * Second }

func (p *TimeParser) parseNumericTime(cell string) (Timestamp, error) {
	value, ok := parseNumber(cell, true)
	if !ok || value < 0 || value > 1e19 {
		return Timestamp{}, ErrInvalidValue
	}
	timestamp, isDate := p.decodeNumericDate(value)
	if !p.hasSeenNumber {
		p.hasSeenNumber, p.numbersAreDates = true, isDate
	}
	if isDate && (p.numbersAreDates || value > 1e11) { // as Unix milliseconds, 202401311805 would be in 1976
		return timestamp, nil
	}

	unit := float64(Second)
	for limit := 1e11; value >= limit; limit *= 1000 {
		unit /= 1000
	}
	if getLastDigitValue(cell)*unit > 100*Second {
		return Timestamp{}, ErrRoundedTime
	}
	timestamp = Timestamp{int64(math.Round(value * unit)), Millisecond}
	if timestamp.Ms%Second == 0 {
		timestamp.Precision = Second
	}
	return timestamp, nil
}

func (p *TimeParser) decodeNumericDate(value float64) (Timestamp, bool) {
	serialDay := value
	if p.Is1904 {
		serialDay += serialDay1904
	}
	switch {
	case serialDay1970 <= serialDay && serialDay < serialDay2100:
		timestamp := Timestamp{convertDaysToMs(serialDay - serialDay1970), Second}
		if timestamp.Ms%Day == 0 {
			timestamp.Precision = Day
		}
		return timestamp, true
	case 1970_00_00 < value && value < 2100_00_00, firstCompactHour <= value && value < 2100e6,
		1970e8 < value && value < 2100e8, 1970e10 < value && value < 2100e10:
		timestamp, err := p.parseDate(expandCompactDate(strconv.FormatInt(int64(value), 10)))
		return timestamp, err == nil
	}
	return Timestamp{}, false
}

// getLastDigitValue returns the place value of the last digit of a numeral such as 1.69854E+12.
func getLastDigitValue(numeral string) float64 {
	exponentIndex := strings.IndexAny(numeral, "eE")
	if exponentIndex < 0 {
		return 1
	}
	exponent, _ := strconv.Atoi(numeral[exponentIndex+1:])
	return math.Pow10(exponent - max(exponentIndex-2, 0))
}
