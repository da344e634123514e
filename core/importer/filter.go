package importer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ebb/ebb/internal/exportformat"
	"github.com/ebb/ebb/internal/tabular"
)

// errNoHistory is reported for an archive or a workbook without any plays.
var errNoHistory = errors.New("it contains no listening history; ask the service for your streaming history, " +
	"and if the download came in parts, add them all")

// removeUnrelatedFiles removes the reports and plays of the files in r.Files[firstReport:], all from the input
// inputName, that are not histories. A service's export also contains invoices, searches and playlists, and
// some of those match the generic table format because they have a time and a title.
func (r *reader) removeUnrelatedFiles(inputName string, firstReport int) {
	reports := slices.Clone(r.Files[firstReport:])
	hasServiceFormat := slices.ContainsFunc(reports, func(report Report) bool {
		return report.descriptor != nil && report.descriptor != exportformat.Table
	})
	takeoutHTMLIndex := slices.IndexFunc(reports, func(report Report) bool { return errors.Is(report.Err, exportformat.ErrTakeoutHTML) })

	r.Files = r.Files[:firstReport]
	newIndexes := make([]int32, len(reports))
	var cause error
	for i, report := range reports {
		isUnrelated := report.descriptor == exportformat.Table && (hasServiceFormat || takeoutHTMLIndex >= 0) ||
			report.descriptor == nil && exportformat.IsUnrelated(report.Err) && (i != takeoutHTMLIndex || hasServiceFormat)
		if newIndexes[i] = -1; !report.isOptional || !isUnrelated {
			newIndexes[i] = int32(len(r.Files))
			r.Files = append(r.Files, report)
		} else if len(reports) == 1 || errors.Is(report.Err, tabular.ErrNoHeader) && report.Name == inputName {
			cause = report.Err
		}
	}
	if len(r.Files) == firstReport {
		err := errNoHistory
		if cause != nil {
			err = fmt.Errorf("%w (%w)", err, cause)
		}
		r.Files = append(r.Files, Report{Name: inputName, Err: err})
	}
	r.Plays = remapFileIndexes(r.Plays, firstReport, newIndexes)
}

// remapFileIndexes replaces file index firstReport+i with newIndexes[i] in plays, which must be sorted by file.
// It removes the plays whose new index is -1.
func remapFileIndexes(plays []Play, firstReport int, newIndexes []int32) []Play {
	start := len(plays)
	for start > 0 && int(plays[start-1].File) >= firstReport {
		start--
	}
	kept := plays[:start]
	for _, play := range plays[start:] {
		if play.File = newIndexes[int(play.File)-firstReport]; play.File >= 0 {
			kept = append(kept, play)
		}
	}
	return kept
}
