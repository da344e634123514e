package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ebb/ebb/core/build"
	"github.com/ebb/ebb/internal/logs"
	"github.com/ebb/ebb/internal/tabular"
)

// An export has no user column, so only its path identifies its listener. This file rejects exports
// that may be consecutive parts of one history, with which one person would reach the privacy threshold.

// An exportSpan is the time span of one export listener's plays.
type exportSpan struct {
	listener        int
	name            string
	firstAt, lastAt int64
}

func isExportName(listenerName string) bool {
	return strings.HasPrefix(listenerName, logs.ExportPrefix)
}

// checkExportsAreDistinct fails if some exports in store may belong to one person.
func checkExportsAreDistinct(store *build.Store, minListeners int) error {
	spans, err := listExportSpans(store)
	if err != nil {
		return err
	}
	numbered, err := findNumberedSeries(store, spans)
	if err != nil {
		return err
	}
	if numbered != nil {
		return newAmbiguousExportsError(numbered, "their names differ only by a number or a date, and no two have different plays in one period")
	}
	if consecutive := findConsecutiveSeries(spans); len(consecutive) >= minListeners {
		return newAmbiguousExportsError(consecutive, "each starts after the previous one ends")
	}
	return nil
}

// listExportSpans returns the spans in ascending order of lastAt.
func listExportSpans(store *build.Store) (spans []exportSpan, err error) {
	for listener := range store.ListenerCount() {
		name, isExport := strings.CutPrefix(store.ListenerName(listener), logs.ExportPrefix)
		if !isExport {
			continue
		}
		history, err := store.ReadHistory(listener)
		if err != nil {
			return nil, err
		}
		if len(history) > 0 {
			spans = append(spans, exportSpan{listener, name, history[0].At, history[len(history)-1].At})
		}
	}
	slices.SortStableFunc(spans, func(a, b exportSpan) int { return cmp.Compare(a.lastAt, b.lastAt) })
	return spans, nil
}

var (
	wordPattern   = regexp.MustCompile(`\pL+`)
	periodPattern = regexp.MustCompile(`^(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sept?(ember)?|oct(ober)?|nov(ember)?|dec(ember)?|` +
		`spring|summer|autumn|fall|winter|q|h|copy|old|new)$`)
)

// getNameStem returns the words of name, without numbers and names of periods.
func getNameStem(name string) string {
	return strings.Join(slices.DeleteFunc(wordPattern.FindAllString(name, -1), periodPattern.MatchString), " ")
}

// findNumberedSeries returns two or more spans with one name stem, of which no pair is evidently two people.
// One such pair shows that the numbers in those names identify people. It returns nil if there are none.
func findNumberedSeries(store *build.Store, spans []exportSpan) ([]exportSpan, error) {
	var stems []string
	spansByStem := map[string][]exportSpan{}
	for _, span := range spans {
		stem := getNameStem(span.name)
		if spansByStem[stem] = append(spansByStem[stem], span); len(spansByStem[stem]) == 2 {
			stems = append(stems, stem)
		}
	}
	for _, stem := range stems {
		if hasPair, err := hasConcurrentPair(store, spansByStem[stem]); err != nil || !hasPair {
			return spansByStem[stem], err
		}
	}
	return nil, nil
}

// hasConcurrentPair reports whether two of spans overlap, and have mostly different plays where they do.
func hasConcurrentPair(store *build.Store, spans []exportSpan) (bool, error) {
	for i, earlier := range spans {
		for _, later := range spans[i+1:] {
			startAt, endAt := max(earlier.firstAt, later.firstAt), earlier.lastAt
			if startAt > endAt {
				continue
			}
			ownerCounts := map[[2]int64]int{} // by time and variant
			for _, listener := range []int{earlier.listener, later.listener} {
				history, err := store.ReadHistory(listener)
				if err != nil {
					return false, err
				}
				for _, play := range history {
					if startAt <= play.At && play.At <= endAt {
						ownerCounts[[2]int64{play.At, int64(play.Item)}]++
					}
				}
			}
			sharedCount := 0
			for _, ownerCount := range ownerCounts {
				sharedCount += min(ownerCount-1, 1)
			}
			if 2*sharedCount < len(ownerCounts) {
				return true, nil
			}
		}
	}
	return false, nil
}

// findConsecutiveSeries returns a greedy sequence of spans that do not overlap, and start at least a week apart.
func findConsecutiveSeries(spans []exportSpan) (series []exportSpan) {
	const minPeriodMs = 7 * tabular.Day
	minStartAt := int64(0)
	for _, span := range spans {
		if span.firstAt >= minStartAt {
			series, minStartAt = append(series, span), max(span.lastAt, span.firstAt+minPeriodMs)
		}
	}
	return series
}

func newAmbiguousExportsError(spans []exportSpan, evidence string) error {
	const maxNameCount = 5
	var names []string
	for _, span := range spans[:min(len(spans), maxNameCount)] {
		names = append(names, fmt.Sprintf("%q", span.name))
	}
	if len(spans) > maxNameCount {
		names = append(names, fmt.Sprintf("and %d more", len(spans)-maxNameCount))
	}
	return withHint(fmt.Errorf("the exports %s may be one person's: %s", strings.Join(names, ", "), evidence),
		"put all files of one person in one subdirectory, as in exports/ann/; if every export is a different person, pass --distinct-listeners")
}
