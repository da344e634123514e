package tabular

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Units of time, in milliseconds.
const (
	Millisecond = 1
	Second      = 1000 * Millisecond
	Minute      = 60 * Second
	Hour        = 60 * Minute
	Day         = 24 * Hour
)

// Errors from parsing a cell.
var (
	ErrNoValue      = errors.New("no value")
	ErrInvalidValue = errors.New("invalid value")
)

var msByUnitName = map[string]int64{
	"ms": Millisecond, "msec": Millisecond, "milliseconds": Millisecond,
	"s": Second, "sec": Second, "secs": Second, "seconds": Second,
	"min": Minute, "mins": Minute, "minutes": Minute,
}

// ParseDurationMs parses a duration such as 214053, "214,053", "214 s" or "3:34". A number without a suffix is
// a multiple of unit. A negative number means unknown, and returns [ErrNoValue].
func ParseDurationMs(cell string, unit int64) (int64, error) {
	if value, ok := parseDigits(cell); ok && value < math.MaxInt32 {
		return value * unit, nil
	}
	if IsNull(cell) {
		return 0, ErrNoValue
	}
	cell = strings.ToLower(norm.NFKC.String(cell))
	if strings.Contains(cell, ":") {
		return parseColonDurationMs(cell)
	}
	numeral := strings.TrimRight(cell, "abcdefghijklmnopqrstuvwxyz")
	if unitName := cell[len(numeral):]; unitName != "" {
		unit = msByUnitName[unitName]
	}
	value, ok := parseNumber(numeral, unit == Millisecond)
	switch {
	case !ok || unit == 0 || value >= math.MaxInt32 || isDayFraction(value, unit):
		return 0, ErrInvalidValue
	case value < 0:
		return 0, ErrNoValue
	}
	return int64(math.Round(value * float64(unit))), nil
}

// isDayFraction reports whether value is a spreadsheet's encoding of a time such as 3:34 as a fraction of a
// day. Such a value, in unit, is not an integer number of milliseconds.
func isDayFraction(value float64, unit int64) bool {
	isNearInteger := func(x float64) bool { return math.Abs(x-math.Round(x)) < 1e-3 }
	return 0 < value && value < 1 && (unit == Millisecond || !isNearInteger(value*float64(unit)) && isNearInteger(value*Day/Second))
}

func parseColonDurationMs(cell string) (int64, error) {
	seconds := 0.0
	for part := range strings.SplitSeq(cell, ":") {
		value, ok := parseNumber(part, false)
		if seconds = seconds*60 + value; !ok || value < 0 || seconds >= math.MaxInt32 {
			return 0, ErrInvalidValue
		}
	}
	return int64(math.Round(seconds * Second)), nil
}

// IsNull reports whether a numeric or time cell denotes a missing value.
func IsNull(cell string) bool {
	for _, keyword := range [...]string{"", "-", "null", "none", "na", "n/a", "#n/a", "nan", `\N`} {
		if len(cell) == len(keyword) && strings.EqualFold(cell, keyword) {
			return true
		}
	}
	return false
}

// IsTrue reports whether cell denotes true, including the translations that spreadsheets write.
func IsTrue(cell string) bool {
	for _, keyword := range [...]string{"true", "1", "1.0", "t", "yes", "y", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"} {
		if len(cell) == len(keyword) && strings.EqualFold(cell, keyword) {
			return true
		}
	}
	return false
}

// parseDigits parses a cell that consists of 1 to 18 ASCII digits.
func parseDigits(cell string) (value int64, ok bool) {
	for i := range len(cell) {
		digit := cell[i] - '0'
		if digit > 9 {
			return 0, false
		}
		value = value*10 + int64(digit)
	}
	return value, cell != "" && len(cell) <= 18
}

var groupSeparatorRemover = strings.NewReplacer(" ", "", "'", "", "’", "")

// parseNumber parses a numeral with either decimal separator and any digit grouping. In "1,234" the comma is
// ambiguous: it is a group separator if isInteger is set, and otherwise parsing fails.
func parseNumber(numeral string, isInteger bool) (float64, bool) {
	numeral = groupSeparatorRemover.Replace(numeral)
	if separatorIndex := strings.LastIndexAny(numeral, ".,"); separatorIndex >= 0 {
		before, separator, after := numeral[:separatorIndex], numeral[separatorIndex:separatorIndex+1], numeral[separatorIndex+1:]
		_, isDigits := parseDigits(after)
		mayBeGrouping := isDigits && len(after) == 3 && len(before) <= 3 && strings.Trim(before, "-0") != ""
		isRepeated := strings.Contains(before, separator)
		switch {
		case isRepeated && len(after) != 3, mayBeGrouping && !isInteger && separator == ",":
			return 0, false
		case isRepeated, mayBeGrouping && isInteger:
			numeral = strings.ReplaceAll(numeral, separator, "")
		default:
			numeral = strings.ReplaceAll(strings.ReplaceAll(before, ",", ""), ".", "") + "." + after
		}
	}
	value, err := strconv.ParseFloat(numeral, 64)
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}
