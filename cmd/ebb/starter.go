package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/ebb/ebb/core/build"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/internal/listenbrainz"
	"github.com/ebb/ebb/internal/logs"
)

const defaultStarterDays = 7

func init() {
	registerCommand(command{
		name: "starter", args: "[-o table.ebb] [--days 7] [--source URL]", summary: "Build a music table from ListenBrainz's public listens",
		help: `It needs no log of your own. It downloads one dump for each day, of about 230 MB, and caches
it. An interrupted download resumes on the next run.

  ebb starter -o table.ebb
  ebb serve --table table.ebb`,
		defineFlags: func(flags *pflag.FlagSet) runFunc {
			config := &starterFlags{buildFlags: buildFlags{datasetFlags: &datasetFlags{minListeners: build.DefaultMinListeners, maxSize: 5e6}}}
			flags.StringVarP(&config.output, "output", "o", tableFileName, "the table's `file`, or - for standard output")
			flags.IntVar(&config.dayCount, "days", defaultStarterDays, "number of daily dumps to read")
			flags.StringVar(&config.source, "source", listenbrainz.DefaultSource, "`URL` of the directory that lists the dumps")
			flags.StringVar(&config.cacheRoot, "cache", "", "`directory` for the dumps (default: ebb in your cache directory)")
			flags.Var(&config.maxSize, "max-size", "limit on the table's file")
			flags.BoolVar(&config.noRanker, "no-ranker", false, "only count; devices then start from the built-in ranker")
			return config.runStarter
		},
	})
}

type starterFlags struct {
	buildFlags
	output, source, cacheRoot string
	dayCount                  int
}

func (f *starterFlags) runStarter(ctx context.Context, args []string) error {
	if len(args) > 0 {
		return usageErrorf("unexpected argument %q", args[0])
	}
	if f.dayCount < 1 {
		return usageErrorf("--days must be at least 1, not %d", f.dayCount)
	}
	client, err := f.newClient()
	if err = cmp.Or(err, checkReplaceable(f.output)); err != nil {
		return err
	}
	dumps, err := f.findDumps(ctx, client)
	if err != nil {
		return err
	}
	paths, err := downloadDumps(ctx, client, dumps)
	if err != nil {
		return err
	}
	store, err := readDumps(ctx, paths)
	if err != nil {
		return err
	}
	defer store.Close()
	data, err := f.buildStarterTable(ctx, store, dumps)
	if err != nil {
		return err
	}
	if err := writeFile(f.output, data); err != nil {
		return err
	}
	logf("wrote    %s, %s", f.output, byteSize(len(data)))

	// A run with a low --days keeps the dumps that a default run needs.
	cutoff := slices.MinFunc([]time.Time{dumps[0].CreatedAt, dumps[len(dumps)-1].CreatedAt.AddDate(0, 0, -defaultStarterDays)}, time.Time.Compare)
	if err := client.EvictDumps(cutoff); err != nil {
		logf("note     cannot delete old dumps from the cache: %v", err)
	}
	return nil
}

func (f *starterFlags) newClient() (*listenbrainz.Client, error) {
	if f.cacheRoot == "" {
		directory, err := os.UserCacheDir()
		if err != nil {
			return nil, withHint(err, "name a directory for the dumps with --cache")
		}
		f.cacheRoot = filepath.Join(directory, "ebb")
	}
	client, err := listenbrainz.NewClient(f.source, f.cacheRoot)
	if err != nil {
		return nil, usageErrorf("--source: %w", err)
	}
	client.OnRetry = func(err error, delay time.Duration) {
		logf("retrying in %s: %v", delay.Round(100*time.Millisecond), err)
	}
	return client, nil
}

// findDumps returns the latest complete dumps, oldest first.
func (f *starterFlags) findDumps(ctx context.Context, client *listenbrainz.Client) ([]listenbrainz.Dump, error) {
	dumps, err := client.FindLatestDumps(ctx, f.dayCount)
	if err != nil {
		return nil, withHint(err, "check the connection, and that --source lists directories named listenbrainz-dump-*-incremental")
	}
	if len(dumps) < f.dayCount {
		logf("note     --days is %d, but the archive has only %s", f.dayCount, formatCount(len(dumps), "complete dump"))
	}
	slices.Reverse(dumps)
	return dumps, nil
}

// downloadDumps returns the path of each verified dump.
func downloadDumps(ctx context.Context, client *listenbrainz.Client, dumps []listenbrainz.Dump) (paths []string, err error) {
	for i, dump := range dumps {
		progress := startProgress(fmt.Sprintf("downloading dump %d of %d", i+1, len(dumps)), "bytes")
		path, err := client.DownloadDump(ctx, dump, func(doneBytes, totalBytes int64) {
			progress.completed.Store(doneBytes)
			progress.setFraction(doneBytes, totalBytes)
		})
		if progress.stop(); err != nil {
			return nil, withHint(err, "run the command again later; it keeps what it has downloaded in --cache")
		}
		logf("verified %s", path)
		paths = append(paths, path)
	}
	return paths, nil
}

// readDumps returns a store of the capped listens in the dumps at paths. The caller must close it.
func readDumps(ctx context.Context, paths []string) (*build.Store, error) {
	collector, err := build.NewCollector()
	if err != nil {
		return nil, addInputHint(err)
	}
	defer collector.Close()
	totalExcessCount := int64(0)
	for i, path := range paths {
		progress := startProgress(fmt.Sprintf("reading dump %d of %d", i+1, len(paths)), "")
		excessCount, err := listenbrainz.ReadListens(ctx, path, progress.setFraction, func(row *logs.Row) error {
			return collector.Add(row.User, &row.Play)
		})
		if progress.stop(); err != nil {
			return nil, err
		}
		totalExcessCount += excessCount
	}
	if totalExcessCount > 0 {
		logf("dropped  %s over the daily limit of %d for one listener", formatCount(totalExcessCount, "listen"), listenbrainz.MaxListensPerDump)
	}
	return collector.Sort()
}

// buildStarterTable returns the encoded table of store, which was read from dumps.
func (f *starterFlags) buildStarterTable(ctx context.Context, store *build.Store, dumps []listenbrainz.Dump) ([]byte, error) {
	attribution := fmt.Sprintf("ListenBrainz (listenbrainz.org), CC0, dumps of %s to %s",
		dumps[0].CreatedAt.Format(time.DateOnly), dumps[len(dumps)-1].CreatedAt.Format(time.DateOnly))
	logf("read     %s from %s", formatCount(store.ListenerCount(), "listener"), attribution)
	result, report, err := f.buildTable(ctx, store, build.Options{
		Kind: table.Default, MinListeners: f.minListeners, MaxBytes: int(f.maxSize), FavorArtistBreadth: true, Attribution: attribution,
	})
	switch {
	case errors.Is(err, build.ErrSizeLimitTooSmall):
		return nil, withHint(err, "raise --max-size")
	case err != nil:
		return nil, addInputHint(err)
	case result.Len() == 0:
		return nil, withHint(fmt.Errorf("no track in the dumps has %s", formatCount(f.minListeners, "listener")), "raise --days")
	}
	f.logBuildSummary(result, report)
	return result.Encode()
}
