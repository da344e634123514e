package engine

import (
	"context"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/importer"
	"github.com/ebb/ebb/core/internal/derived"
	"github.com/ebb/ebb/core/sheet"
	"github.com/ebb/ebb/internal/playlog"
)

// readTimeShare is the approximate share of an import's time that is spent reading, as opposed to storing.
const readTimeShare = 0.9

// ImportOptions configure [Engine.Import].
type ImportOptions struct {
	At       int64                  // the current time, which becomes the batch's timestamp
	Dates    sheet.DateOrder        // resolves dates such as 02/03/2024 if a file is ambiguous
	Progress func(fraction float64) // may be nil
}

// An ImportReport is the result of an import.
type ImportReport struct {
	Batch int64 // the argument for [Engine.UndoImport]; 0 if the import changed nothing
	Files []FileReport
}

// A FileReport is the result for one file, which may be a member of an archive.
type FileReport struct {
	Name, Format string
	Added        int
	Known        int // plays that were already in the history, from this source or another
	LeftOut      map[formats.Reason]int
	Note         string // a notice for the listener, or ""
	Err          error  // why the file could not be used, and what to do
}

// Import reads a listener's exports, including Ebb's own, and stores their plays
// atomically. An unusable file is not an error: its FileReport.Err gives the cause.
func (e *Engine) Import(ctx context.Context, files []importer.File, options ImportOptions) (ImportReport, error) {
	e.mutex.Lock()
	eraseCount := e.eraseCount
	e.mutex.Unlock()
	reportProgress := func(fraction float64) {
		if options.Progress != nil {
			options.Progress(fraction)
		}
	}

	result, err := importer.Read(ctx, files, importer.Options{Dates: options.Dates, Progress: func(done, total int64) {
		reportProgress(readTimeShare * float64(done) / float64(max(total, 1)))
		e.yield()
	}})
	if err != nil {
		return ImportReport{}, err
	}
	var report ImportReport
	for _, file := range result.Files {
		report.Files = append(report.Files, FileReport{Name: file.Name, Format: file.Format, LeftOut: file.SkippedRows, Note: file.Note, Err: file.Err})
	}
	input := &playlog.Import{
		At: options.At, FileCount: len(report.Files), PlayCountHint: len(result.Plays),
		Plays: result.All, Preferences: result.Preferences,
		IsExport:   func(fileIndex int) bool { return report.Files[fileIndex].Format == history.ExportFormat.Name },
		Checkpoint: func() error { e.yield(); return ctx.Err() },
	}
	for _, file := range files {
		input.FileNames = append(input.FileNames, file.Name)
	}

	var countsByFile []playlog.ImportCounts
	err = e.editLog(func(log *playlog.Log) (err error) {
		if e.eraseCount != eraseCount {
			return history.ErrErased
		}
		if report.Batch, countsByFile, err = log.Import(input); report.Batch != 0 {
			e.derived.Invalidate(derived.Change{Scope: derived.ScopeCatalog})
		}
		return err
	})
	if err != nil {
		return ImportReport{}, err
	}
	for i, counts := range countsByFile {
		report.Files[i].addCounts(counts)
	}
	reportProgress(1)
	return report, nil
}

func (r *FileReport) addCounts(counts playlog.ImportCounts) {
	r.Added, r.Known = counts.Added, counts.Duplicates
	r.addSkippedRows(formats.LongName, counts.Invalid)
	r.addSkippedRows(formats.Removed, counts.Removed)
}

func (r *FileReport) addSkippedRows(reason formats.Reason, count int) {
	if count == 0 {
		return
	}
	if r.LeftOut == nil {
		r.LeftOut = map[formats.Reason]int{}
	}
	r.LeftOut[reason] += count
}

// Imports returns the imports that can be undone, oldest first.
func (e *Engine) Imports() []history.Batch {
	defer e.lock()()
	return e.log.Batches()
}

// UndoImport reverts the plays, rules, settings and removals of an import, and drops everything derived from them.
func (e *Engine) UndoImport(batch int64) error {
	return e.editLog(func(log *playlog.Log) error { return log.UndoImport(batch) })
}

// Export returns the plays, rules, settings and removals as a file for [Engine.Import].
// Exports merge to the same result in any order.
func (e *Engine) Export() ([]byte, error) {
	defer e.lock()()
	return e.log.Export()
}
