package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/ebb/ebb/core/build"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/exportformat"
	"github.com/ebb/ebb/internal/logs"
	"github.com/ebb/ebb/internal/logs/navidrome"
	"github.com/ebb/ebb/internal/logs/parquet"
	"github.com/ebb/ebb/internal/siteindex"
	"github.com/ebb/ebb/internal/tabular"
)

var logOpeners = []logs.Opener{parquet.Open, navidrome.Open}

// minHugePagePlayCount is the log size from which huge pages save more time than they cost.
const minHugePagePlayCount = 6_000_000

// datasetFlags configure how multi-user logs are read and counted.
type datasetFlags struct {
	catalogPaths []string
	columns      string
	dates        dateOrder
	minListeners int
	sessionGap   time.Duration
	maxSize      byteSize
	store        storeFile

	catalog *logs.Catalog // cached by readDataset; includes any site among the logs
}

func addDatasetFlags(flags *pflag.FlagSet) *datasetFlags {
	config := &datasetFlags{maxSize: 5e6}
	flags.StringArrayVar(&config.catalogPaths, "catalog", nil, "a public `file` of items, with their tags, url and id; may be repeated")
	flags.IntVar(&config.minListeners, "min-listeners", build.DefaultMinListeners, "distinct listeners who must share whatever is taken from the log")
	flags.Var(&config.maxSize, "max-size", "limit on the table's file")
	flags.DurationVar(&config.sessionGap, "session-gap", track.SessionGapMs*time.Millisecond, "a longer step between plays starts a new session")
	flags.StringVar(&config.columns, "columns", "", "`names` of columns that are not recognized, as in user=visitor,time=seen")
	config.dates.addFlag(flags)
	return config
}

func (f *datasetFlags) getLogOptions() (logs.Options, error) {
	columns, err := exportformat.ParseMapping(f.columns)
	switch {
	case err != nil:
		err = usageErrorf("--columns: %w", err)
	case f.minListeners < 1 || f.minListeners > 1e9:
		err = usageErrorf("--min-listeners must be from 1 to a billion")
	case f.sessionGap < time.Millisecond:
		err = usageErrorf("--session-gap must be positive, such as 30m")
	}
	return logs.Options{Columns: columns, Dates: f.dates.DateOrder, Stdin: os.Stdin, Openers: logOpeners}, err
}

// readDataset returns a store of the plays at paths, which the caller must close, and the
// options for building a table from it. It logs the counts of read and skipped rows.
func (f *datasetFlags) readDataset(ctx context.Context, paths []string) (*build.Store, build.Options, error) {
	options := build.Options{MinListeners: f.minListeners, SessionGapMs: f.sessionGap.Milliseconds(), MaxBytes: int(f.maxSize)}
	logOptions, err := f.getLogOptions()
	if err = cmp.Or(err, checkLogPaths(paths)); err != nil {
		return nil, options, err
	}
	if f.catalog == nil {
		if f.catalog, err = logs.ReadCatalog(ctx, f.catalogPaths, logOptions); err != nil {
			return nil, options, addInputHint(err)
		}
	}
	logOptions.Catalog = f.catalog
	store, report, err := f.collectPlays(ctx, paths, logOptions)
	if err != nil {
		return nil, options, addInputHint(err)
	}
	mergedCount, err := store.MergeRenamedListeners(isExportName)
	if err != nil {
		store.Close()
		return nil, options, addInputHint(err)
	}

	pages := logOptions.Catalog.Pages
	if len(pages) == 0 && store.TotalPlayCount == 0 {
		pages = siteindex.RelateByTags(logOptions.Catalog.Tracks)
	}
	options.Catalog, options.ContentByURL = logOptions.Catalog.Entries(), getContentByURL(pages)
	if len(options.Catalog) > 0 {
		logf("catalog  %s, and tags for %s",
			formatCount(len(logOptions.Catalog.Tracks), "item"), formatCount(len(logOptions.Catalog.Artists), "artist"))
	}
	if len(report.Files) > 0 || store.TotalPlayCount > 0 {
		logf("read     %s by %s%s",
			formatCount(store.TotalPlayCount+store.DuplicateCount, "play"), formatCount(store.ListenerCount(), "listener"), formatFileCounts(report.Files))
	}
	if mergedCount > 0 {
		logf("merged   %s into others with the same plays under another name", formatCount(mergedCount, "listener"))
	}
	files := slices.Concat(logOptions.Catalog.Files, report.Files)
	logSkippedFiles(files)
	logSkippedRows(files)
	logFileNotes(files)
	if store.DuplicateCount > 0 {
		logf("dropped  %s", formatCount(store.DuplicateCount, "exact duplicate"))
	}
	return store, options, nil
}

func (f *datasetFlags) collectPlays(ctx context.Context, paths []string, logOptions logs.Options) (*build.Store, logs.Report, error) {
	// The heap is mostly large arrays without pointers, so frequent garbage collection is cheap.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(40)
	}
	collector, err := build.NewCollector()
	if err != nil {
		return nil, logs.Report{}, err
	}
	defer collector.Close()
	if err := f.store.loadPlays(ctx, collector); err != nil {
		return nil, logs.Report{}, err
	}

	if slices.Contains(paths, "-") {
		growPipeBuffer(os.Stdin)
	}
	progress := startProgress("reading", "plays")
	defer progress.stop()
	logOptions.Progress = progress.setFraction
	playCount := int64(0)
	report, err := logs.Read(ctx, paths, logOptions, func(row *logs.Row) error {
		if playCount++; playCount%1024 == 0 {
			progress.completed.Store(playCount)
		}
		if playCount == minHugePagePlayCount {
			enableHugePages()
		}
		return collector.Add(row.User, &row.Play)
	})
	if err != nil {
		return nil, report, err
	}
	store, err := collector.Sort()
	return store, report, err
}

// addInputHint wraps err with the hint for its cause, if there is one.
func addInputHint(err error) error {
	switch {
	case errors.Is(err, tabular.ErrNoHeader):
		return withHint(err, "a log needs the columns user, time and title; name yours with --columns user=visitor,time=seen")
	case errors.Is(err, tabular.ErrAmbiguousDate):
		return withHint(err, "say which comes first with --dates dmy or --dates mdy")
	case errors.Is(err, logs.ErrNeedsCatalog):
		return withHint(err, "pass a file of titles, or your built site, with --catalog")
	case errors.Is(err, logs.ErrLogAsCatalog):
		return withHint(err, "pass it as a log, without --catalog; if it does list public items, remove its user and time columns")
	case errors.Is(err, logs.ErrNoHomePage):
		return withHint(err, "if it is your built site, give it with --catalog")
	case errors.Is(err, build.ErrTempFile):
		return withHint(err, "set TMPDIR to a directory with about 25 bytes free for each play")
	}
	return err
}
