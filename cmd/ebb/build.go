package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/ebb/ebb/core/build"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/internal/logs"
)

func init() {
	registerCommand(command{
		name: "build", args: "LOG... [-o table.ebb]", summary: "Turn many listeners' plays into a table",
		help: `A log has the columns user, time and title, and may have artist, album and played_ms.
LOG is CSV, TSV, JSON Lines or Parquet, compressed or not, with rows in any order; a ListenBrainz
dump; a Navidrome database; a web server's access log; an Umami or GoatCounter export; a directory
of logs or of listeners' exports; a built site; or - for standard input.

  ebb build plays.csv.gz -o table.ebb
  ebb build plays.csv --catalog tracks.csv --max-size 2MB
  ebb build today.csv --store private/plays.store -o public/table.ebb`,
		defineFlags: func(flags *pflag.FlagSet) runFunc {
			output := flags.StringP("output", "o", "table.ebb", "the table's `file`, or - for standard output")
			config := addBuildFlags(flags)
			return func(ctx context.Context, args []string) error {
				if err := cmp.Or(checkReplaceable(*output), config.checkInputsArePrivate(args, *output)); err != nil {
					return err
				}
				data, err := config.buildTableFile(ctx, args, *output)
				if err != nil {
					return err
				}
				if err := writeFile(*output, data); err != nil {
					return err
				}
				logf("wrote    %s, %s", *output, byteSize(len(data)))
				return nil
			}
		},
	})
}

type buildFlags struct {
	*datasetFlags
	model             string
	noRanker          bool
	distinctListeners bool
}

func addBuildFlags(flags *pflag.FlagSet) *buildFlags {
	config := &buildFlags{datasetFlags: addDatasetFlags(flags)}
	flags.StringVar(&config.model, "model", string(table.Default), "`kind` of rows: default, or paper for the paper's Eq. 8")
	flags.BoolVar(&config.noRanker, "no-ranker", false, "only count; devices then start from the built-in ranker")
	flags.StringVar(&config.store.path, "store", "", "a private `file` of the plays so far: the logs are added to it, and all are counted")
	flags.BoolVar(&config.distinctListeners, "distinct-listeners", false, "state that every export and analytics session is a different person's")
	return config
}

// listSites returns the built sites among paths and the catalogs.
func (f *buildFlags) listSites(paths []string) []string {
	return slices.DeleteFunc(slices.Concat(paths, f.catalogPaths), func(path string) bool { return !logs.IsSite(path) })
}

// checkInputsArePrivate rejects a log at paths or a store that would be served with the table at outputPath.
// A table is often built beside its log and copied later, so a log is rejected only inside a document root.
func (f *buildFlags) checkInputsArePrivate(paths []string, outputPath string) error {
	outputDirectory, sites := filepath.Dir(outputPath), f.listSites(paths)
	return cmp.Or(
		checkLogsArePrivate(paths, append(findDocumentRoots(outputDirectory), sites...)),
		checkStoreIsPrivate(f.store.path, outputPath, append(findPossibleRoots(outputDirectory), sites...)),
	)
}

// buildTableFile returns the encoded table of the logs at paths, which is to replace the file at outputPath.
func (f *buildFlags) buildTableFile(ctx context.Context, paths []string, outputPath string) ([]byte, error) {
	if len(paths) == 0 && len(f.catalogPaths) == 0 && f.store.path == "" {
		return nil, usageErrorf("no log given")
	}
	kind := table.Kind(f.model)
	if kind != table.Default && kind != table.Paper {
		return nil, usageErrorf("--model must be default or paper, not %q", f.model)
	}
	updatesStore := f.store.path != "" && len(paths) > 0
	if updatesStore {
		lock, err := f.store.acquireLock(ctx)
		if err != nil {
			return nil, err
		}
		defer lock.Close()
	}
	store, options, err := f.readDataset(ctx, paths)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	verifiesListeners := !f.distinctListeners && f.minListeners > 1
	if verifiesListeners {
		if err := checkExportsAreDistinct(store, f.minListeners); err != nil {
			return nil, err
		}
	}
	// The store is saved first, so plays accumulate even while there are too few for a table.
	if updatesStore {
		if err := f.store.savePlays(ctx, store); err != nil {
			return nil, err
		}
	}
	if verifiesListeners {
		if err := f.excludePrivatePages(store, &options); err != nil {
			return nil, err
		}
	}

	options.Kind = kind
	result, report, err := f.buildTable(ctx, store, options)
	if errors.Is(err, build.ErrSizeLimitTooSmall) {
		return nil, withHint(err, "raise --max-size, or leave out the ranker's weights with --no-ranker")
	}
	if err != nil {
		return nil, addInputHint(err)
	}
	// A catalog fills the table whatever the log contains, which would hide that the log is empty or truncated.
	hasLog := f.store.path != "" || slices.ContainsFunc(paths, func(path string) bool { return !logs.IsSite(path) })
	if !hasLogData(result) && (result.Len() == 0 || hasLog && (report.Listens == 0 || isTableWithLogData(outputPath))) {
		err := newLogTooSmallError(report, f.minListeners)
		if result.Len() > 0 {
			err = withHint(err, "%s is unchanged; check the log, or leave it out to publish the catalog alone", outputPath)
		}
		return nil, err
	}
	f.logBuildSummary(result, report)
	return result.Encode()
}

// hasLogData reports whether t contains more than its catalog.
func hasLogData(t *table.Table) bool {
	return t.ArtistNear.Entries() > 0 || slices.ContainsFunc(t.Popularity, func(listenerCount int32) bool { return listenerCount > 0 })
}

func isTableWithLogData(path string) bool {
	if !isTable(path) {
		return false
	}
	existing, _, err := readTable(path)
	return err == nil && hasLogData(existing)
}

func (f *buildFlags) buildTable(ctx context.Context, store *build.Store, options build.Options) (*table.Table, build.Report, error) {
	options, err := build.OmitListeners(ctx, store, options)
	if err != nil {
		return nil, build.Report{}, err
	}
	if options.Kind == table.Default && !f.noRanker {
		progress := startProgress("training the ranker", "")
		options.Prior, err = build.TrainPrior(ctx, store, options)
		if progress.stop(); err != nil {
			return nil, build.Report{}, err
		}
	}
	defer startProgress("counting", "").stop()
	return build.CountTable(ctx, store, options)
}
