package exportformat

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/ebb/ebb/core/sheet"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/tabular"
)

// Substrings of folded column names. A column that matches is used only if its values fit too.
var (
	dateKeywords      = strings.Fields("date day datum tag fecha data jour dia día dato дата 日")
	timeOfDayKeywords = strings.Fields("time hour clock start zeit heure hora ora tijd tid czas godzina klock время 時 时")
	// These columns have dates and times that are not those of the play.
	unrelatedTimeKeywords = strings.Fields("release added birth modified updated zone offset duration length total track song " +
		"elapsed listening playtime playedtime spielzeit laufzeit")
)

func containsAny(text string, substrings []string) bool {
	return slices.ContainsFunc(substrings, func(substring string) bool { return strings.Contains(text, substring) })
}

// findColumnsByKeyword returns the indexes of the names that contain one of keywords and can be the time of a play.
func findColumnsByKeyword(names, keywords []string) (columns []int) {
	for column, name := range names {
		if name = tabular.FoldName(name); containsAny(name, keywords) && !containsAny(name, unrelatedTimeKeywords) {
			columns = append(columns, column)
		}
	}
	return columns
}

// isMostly reports whether more than half of values match, so that an invalid row does not affect the others.
func isMostly(values []string, matches func(string) bool) bool {
	return countMatches(values, matches)*2 > len(values)
}

// needsSample is false for a service's export, whose columns have a known meaning, unless it has no header and
// so may have been saved by a spreadsheet without any other sign.
func (r *reader) needsSample() bool { return r.format == Table || r.format.implicitHeader != nil }

func (r *reader) inspectSample(sample rowSample) error {
	if r.format == Table {
		if err := r.inferTitleColumn(sample); err != nil {
			return err
		}
		r.constantID = findConstantID(sample, &r.indexes)
		r.inferTimeColumns(sample)
		r.inferPlayedTimeNotation(sample)
	}
	r.timeParser.InferYearPosition(slices.Concat(sample.collectValues(r.dateColumn), sample.collectValues(r.indexes[fieldTime])))
	return nil
}

// inferTitleColumn corrects the title column if it contains track numbers.
func (r *reader) inferTitleColumn(sample rowSample) error {
	if r.options.Mapping["title"] != "" || !hasTrackNumbers(sample, r.header, r.indexes[fieldTitle]) {
		return nil
	}
	if column := r.header.Find(fallbackTitleNames); column >= 0 {
		r.indexes[fieldTitle], r.inferredFields = column, append(r.inferredFields, fieldTitle)
	} else if numbers := slices.Compact(sample.collectValues(r.indexes[fieldTitle])); len(numbers) > 1 && !r.options.MultiUser {
		return fmt.Errorf(`the column "track" contains track numbers, such as %q; name the column of titles "title"`, numbers[0])
	}
	return nil
}

// hasTrackNumbers reports whether column is called "track" and has mostly values such as 3, 03 and 3/12.
func hasTrackNumbers(sample rowSample, header tabular.Header, column int) bool {
	return column == header.Find("track") && isMostly(sample.collectValues(column), func(value string) bool {
		number, _, _ := strings.Cut(normalizeID(norm.NFKC.String(value)), "/")
		return len(number) <= 3 && isDigits(number)
	})
}

// findConstantID returns the ID that every row of sample has although their titles differ, or "".
func findConstantID(sample rowSample, indexes *columnIndexes) string {
	ids := slices.Compact(sample.collectValues(indexes[fieldID]))
	if len(ids) != 1 {
		return ""
	}
	titleKeys := map[string]bool{}
	for _, row := range sample {
		if title := tabular.GetCell(row.cells, indexes[fieldTitle]); title != "" && tabular.GetCell(row.cells, indexes[fieldID]) == ids[0] {
			titleKeys[track.TitleKey(title)] = true
		}
	}
	if len(titleKeys) < 2 {
		return ""
	}
	return normalizeID(ids[0])
}

// inferTimeColumns pairs a column of dates with a column of times of day, whichever of them was selected by name.
func (r *reader) inferTimeColumns(sample rowSample) {
	findColumn := func(keywords []string, matches func(string) bool) int {
		for _, column := range findColumnsByKeyword(r.names, keywords) {
			if !slices.Contains(r.indexes[:], column) && isMostly(sample.collectValues(column), matches) {
				return column
			}
		}
		return -1
	}
	switch values := sample.collectValues(r.indexes[fieldTime]); {
	case r.dateColumn >= 0:
	case isMostly(values, tabular.IsTimeOfDay):
		r.dateColumn = findColumn(dateKeywords, isDateOnly)
	case isMostly(values, isDateOnly):
		if column := findColumn(timeOfDayKeywords, isNonzeroTimeOfDay); column >= 0 {
			r.dateColumn, r.indexes[fieldTime], r.inferredFields = r.indexes[fieldTime], column, append(r.inferredFields, fieldTime)
		}
	}
	// "Time played" is also a name for the played time.
	column := r.indexes[fieldTime]
	isLikeDuration := func(value string) bool { return len(value) == len("3:34") && value[1] == ':' }
	if values := sample.collectValues(column); r.dateColumn >= 0 && column == r.header.Find("time played") && isMostly(values, isLikeDuration) {
		r.addNote(`the column %q was read as the time of day; if it is the length of the play, name it "played seconds"`, r.names[column])
	}
}

func isNonzeroTimeOfDay(cell string) bool { return cell != "0" && tabular.IsTimeOfDay(cell) }

// isDateOnly reports whether cell is a date with no time of day, or at midnight.
func isDateOnly(cell string) bool {
	for _, order := range [...]sheet.DateOrder{sheet.DayFirst, sheet.MonthFirst} {
		if timestamp, err := (&tabular.TimeParser{Order: order}).Parse(cell); err == nil {
			return timestamp.Ms > 0 && timestamp.Ms%tabular.Day == 0
		}
	}
	return false
}

// inferPlayedTimeNotation detects played times that a spreadsheet took for hours and minutes: it saves 3:34 as
// 03:34:00. Real lengths do not all end on a whole minute.
func (r *reader) inferPlayedTimeNotation(sample rowSample) {
	example := ""
	for _, value := range slices.Concat(sample.collectValues(r.indexes[fieldPlayedMs]), sample.collectValues(r.indexes[fieldPlayedSeconds])) {
		if strings.Count(value, ":") != 2 {
			continue
		}
		if trimZeroSeconds(value) == value {
			return
		}
		if !strings.HasPrefix(strings.TrimLeft(value, "0"), ":") {
			example = value
		}
	}
	if r.hasPaddedPlayedTimes = example != ""; r.hasPaddedPlayedTimes {
		r.addNote("played times such as %q were read as minutes and seconds, because a spreadsheet saves 3:34 as 03:34:00; "+
			"if they are hours, write them in seconds", truncateForMessage(example))
	}
}

// trimZeroSeconds converts 03:34:00 to 03:34, and returns any other notation unchanged.
func trimZeroSeconds(cell string) string {
	if strings.Count(cell, ":") == 2 {
		if trimmed, ok := strings.CutSuffix(strings.TrimSuffix(cell, ".000"), ":00"); ok {
			return trimmed
		}
	}
	return cell
}
