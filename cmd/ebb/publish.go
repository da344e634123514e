package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"
)

func init() {
	registerCommand(command{
		name: "publish", args: "[TABLE | LOG...] -o DIRECTORY", summary: "Write a directory for any static host: the app or the package, and the table",
		help: `Given logs, it builds the table first, and takes the flags of "ebb build". Given nothing,
it updates the browser files and leaves the directory's table alone. It replaces only its own files.

  ebb publish plays.csv.gz -o public
  ebb publish table.ebb -o public
  ebb publish public -o public/ebb --package`,
		defineFlags: func(flags *pflag.FlagSet) runFunc {
			config := &publishFlags{}
			flags.StringVarP(&config.directory, "output", "o", "", "the `directory` to write")
			flags.BoolVar(&config.packageOnly, "package", false, "write the package for your own pages, without the app")
			config.libDirectory = addLibFlag(flags)
			config.buildFlagSet = pflag.NewFlagSet("", pflag.ContinueOnError)
			config.buildFlagSet.SortFlags = false
			config.buildFlags = addBuildFlags(config.buildFlagSet)
			flags.AddFlagSet(config.buildFlagSet)
			return config.runPublish
		},
	})
}

type publishFlags struct {
	*buildFlags
	buildFlagSet *pflag.FlagSet
	directory    string
	packageOnly  bool
	libDirectory *string
}

func (f *publishFlags) runPublish(ctx context.Context, args []string) error {
	if f.directory == "" || f.directory == "-" {
		return usageErrorf("-o must name the directory to write")
	}
	assets, err := readAssets(*f.libDirectory, f.packageOnly)
	if err != nil {
		return err
	}
	// All validation precedes the slow build and the first write.
	tablePath := filepath.Join(f.directory, tableFileName)
	if err := cmp.Or(f.checkNoPrivateFiles(args, tablePath), checkReplaceable(tablePath)); err != nil {
		return err
	}
	update, err := planUpdate(assets, f.directory)
	if err != nil {
		return err
	}
	data, err := f.getTableFile(ctx, args, tablePath)
	if err != nil {
		return err
	}

	if err := update.applyChanges(); err != nil {
		return err
	}
	// The table is written last, because new code can read old tables. An empty file means no table.
	if _, statErr := os.Stat(tablePath); data != nil || statErr != nil && !f.packageOnly {
		if err := writeFile(tablePath, data); err != nil {
			return err
		}
	}
	if data != nil {
		logf("wrote    %s, %s", tablePath, byteSize(len(data)))
	}
	if f.packageOnly {
		logf("wrote    the package; your pages import %s", filepath.Join(f.directory, "ebb.js"))
	} else {
		logf(`wrote    the app; try it with "ebb serve %s"`, f.directory)
	}
	return nil
}

// getTableFile returns the encoded table to publish, or nil if args and the flags specify none.
func (f *publishFlags) getTableFile(ctx context.Context, args []string, tablePath string) ([]byte, error) {
	var changedBuildFlag string
	f.buildFlagSet.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			changedBuildFlag = flag.Name
		}
	})
	switch {
	case len(args) == 0 && changedBuildFlag == "":
		return nil, nil
	case len(args) != 1 || !isTable(args[0]) && filepath.Ext(args[0]) != ".ebb":
		return f.buildTableFile(ctx, args, tablePath)
	case changedBuildFlag != "":
		return nil, usageErrorf("--%s applies to logs, and %s is a finished table", changedBuildFlag, args[0])
	}
	_, data, err := readTable(args[0])
	return data, err
}

// checkNoPrivateFiles rejects the logs in args, and any store, if they would be served with the output directory.
func (f *publishFlags) checkNoPrivateFiles(args []string, tablePath string) error {
	served := slices.Concat([]string{f.directory}, findPossibleRoots(f.directory), f.listSites(args))
	if err := cmp.Or(checkLogsArePrivate(args, served), checkStoreIsPrivate(f.store.path, tablePath, served)); err != nil {
		return err
	}
	for _, directory := range append(findDocumentRoots(f.directory), f.directory) {
		if err := checkContainsNoStore(directory); err != nil {
			return err
		}
	}
	return nil
}
