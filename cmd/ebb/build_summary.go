package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ebb/ebb/core/build"
	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/internal/exportformat"
	"github.com/ebb/ebb/internal/logs"
)

// formatFileCounts returns ", 2 files (FORMAT)" for each format that was recognized.
func formatFileCounts(files []logs.FileReport) (text string) {
	counts := map[string]int{}
	for _, file := range files {
		if file.SkipReason == nil {
			counts[file.Format]++
		}
	}
	for _, format := range slices.Sorted(maps.Keys(counts)) {
		text += ", " + formatCount(counts[format], "file")
		if format != exportformat.Table.Name {
			text += " (" + format + ")"
		}
	}
	return text
}

func logSkippedFiles(files []logs.FileReport) {
	const maxLoggedFiles = 5
	skippedCount := 0
	for _, file := range files {
		if file.SkipReason != nil {
			if skippedCount++; skippedCount <= maxLoggedFiles {
				logf("skipped  %s: %v", file.Name, file.SkipReason)
			}
		}
	}
	if skippedCount > maxLoggedFiles {
		logf("skipped  %s", formatCount(skippedCount-maxLoggedFiles, "more file"))
	}
}

// logSkippedRows logs one line per reason, with the location of its first occurrence.
func logSkippedRows(files []logs.FileReport) {
	rowCounts, firstLocations := map[formats.Reason]int{}, map[formats.Reason]string{}
	for _, file := range slices.Backward(files) {
		for reason, rowCount := range file.SkippedRows {
			rowCounts[reason] += rowCount
			firstLocations[reason] = file.Name
			if row := file.FirstRowByReason[reason]; row > 0 {
				firstLocations[reason] += fmt.Sprint(", row ", row)
			}
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(rowCounts)) {
		logf("dropped  %s: %s; first in %s", formatCount(rowCounts[reason], "row"), reason, firstLocations[reason])
	}
}

// logFileNotes logs each distinct note once, with the first file that it applies to.
func logFileNotes(files []logs.FileReport) {
	isLogged := map[string]bool{}
	for _, file := range files {
		for _, note := range file.Notes {
			if !isLogged[note] {
				isLogged[note] = true
				logf("note     %s: %s", file.Name, note)
			}
		}
	}
}

// newLogTooSmallError explains why a build with this report produced an empty table.
func newLogTooSmallError(report build.Report, minListeners int) error {
	var err error
	switch {
	case report.Listens == 0 && report.Skips > 0:
		return withHint(errors.New("every play is a skip"), "a listen lasts 30 s or more; check that played_ms is in milliseconds")
	case report.Listens == 0:
		return withHint(errors.New("no plays are left to count"), "a row needs a user, a time and a title; any lines above say why rows were dropped")
	case report.Listeners < minListeners:
		err = fmt.Errorf("the log is too small: it has %s, and an item needs %d to be published",
			formatCount(report.Listeners, "listener"), minListeners)
	case report.SharedItems > 0:
		err = fmt.Errorf("the log is too small: no name is spelled alike by %s", formatCount(minListeners, "listener"))
	default:
		err = fmt.Errorf("the log is too small: an item needs %s to be published, and the most shared has %d",
			formatCount(minListeners, "listener"), report.MaxItemListeners)
	}
	if report.OmittedListeners > 0 {
		err = fmt.Errorf("%w, after omitting %s for privacy", err, formatCount(report.OmittedListeners, "random listener"))
	}
	return withHint(err, "add more logs, list public items with --catalog, or use Ebb with no table; "+
		"lower --min-listeners only if the listeners agree to have their plays published")
}

func (f *buildFlags) logBuildSummary(result *table.Table, report build.Report) {
	if report.OmittedListeners > 0 {
		logf("dropped  %s at random, so that comparing two tables identifies nobody", formatCount(report.OmittedListeners, "listener"))
	}
	if report.Skips > 0 {
		logf("dropped  %s", formatCount(report.Skips, "skip"))
	}
	if rareCount := report.DistinctItems - report.SharedItems; rareCount > 0 {
		logf("dropped  what the log says of %s with fewer than %s", formatCount(rareCount, "item"), formatCount(f.minListeners, "listener"))
	}
	if report.UnnamedItems > 0 {
		logf("dropped  %s that no %s spell alike; a catalog can name them",
			formatCount(report.UnnamedItems, "more item"), formatCount(f.minListeners, "listener"))
	}
	if report.PrunedToSize {
		logf("dropped  the least shared items and pairs, to fit --max-size %s", f.maxSize)
	}
	logf("kept     %s and %s; pairs: %s",
		formatCount(result.Len(), "item"), formatCount(result.ArtistNames.Len(), "artist"), formatPairCounts(result))
	if len(result.Prior) > 0 {
		logf("trained  the ranker, on listeners left out of a trial table")
	}
	if report.Listens > 0 {
		logf("covered  %s of %s by item, and %s more by artist",
			formatPercent(report.CoveredListens, report.Listens), formatCount(report.Listens, "listen"), formatPercent(report.ArtistOnlyListens, report.Listens))
		if result.Next.Entries()+result.Near.Entries() == 0 && !report.PrunedToSize {
			logf("note     no two items were played in one session by %s, so the table knows no sequences yet",
				formatCount(f.minListeners, "listener"))
		}
		if f.minListeners < build.DefaultMinListeners {
			logf("note     with --min-listeners %d, the table can show what so few people played", f.minListeners)
		}
	}
}
