package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/ebb/ebb/internal/simulate"
)

func init() {
	registerCommand(command{
		name: "sample", args: "[-o DIRECTORY]", summary: "Simulate a crowd of listeners, to try Ebb without a log",
		help: `The directory gets log.tsv, catalog.tsv with the artists' tags, and history.csv with the plays of
one more listener. With no directory, the log goes to standard output. Every name is invented.

  ebb sample -o sample && ebb build sample/log.tsv --catalog sample/catalog.tsv
  ebb sample --listeners 100000 --tracks 6300000 --plays 100000000 | ebb build -`,
		defineFlags: func(flags *pflag.FlagSet) runFunc {
			options := simulate.DefaultOptions
			directory := flags.StringP("output", "o", "-", "the `directory` to write to, or - for the log alone on standard output")
			flags.IntVar(&options.Listeners, "listeners", options.Listeners, "listeners in the crowd")
			flags.IntVar(&options.Tracks, "tracks", options.Tracks, "tracks that there are to play")
			flags.IntVar(&options.Plays, "plays", options.Plays, "plays in the log")
			flags.IntVar(&options.Days, "days", options.Days, "days that the log spans, roughly")
			flags.Uint64Var(&options.Seed, "seed", options.Seed, "another seed gives other music and other listeners")
			return func(ctx context.Context, args []string) error {
				if len(args) > 0 {
					return usageErrorf("unexpected argument %q", args[0])
				}
				return writeSample(ctx, options, *directory)
			}
		},
	})
}

func writeSample(ctx context.Context, options simulate.Options, directory string) error {
	const testUserPlayCount = 8000
	if options.Plays >= minHugePagePlayCount {
		enableHugePages()
	}
	dataset, err := simulate.New(options)
	if err != nil {
		return usageErrorf("--%w", err)
	}
	writeLog := func(writer io.Writer) error { return dataset.WriteLog(ctx, writer) }
	if directory == "-" {
		return writeLog(stdout)
	}
	files := []struct {
		name  string
		write func(io.Writer) error
	}{
		{"log.tsv", writeLog},
		{"catalog.tsv", dataset.WriteCatalog},
		{"history.csv", func(writer io.Writer) error {
			return simulate.WriteHistory(writer, dataset.SimulateTestUser(testUserPlayCount))
		}},
	}
	// The notice also distinguishes an earlier sample, which may be overwritten, from a real log.
	noticePath := filepath.Join(directory, "SIMULATED.txt")
	for _, file := range files {
		if path := filepath.Join(directory, file.name); readFileHeader(path) != nil && readFileHeader(noticePath) == nil {
			return withHint(fmt.Errorf("%s exists and is not from a sample", path), "choose another directory with -o")
		}
	}
	if err := writeFile(noticePath, []byte("These listeners are simulated, and the names are invented.\n")); err != nil {
		return err
	}
	for _, file := range files {
		path, progress := filepath.Join(directory, file.name), startProgress("simulating", "")
		err := writeFileAtomically(path, publicFileMode, file.write)
		if progress.stop(); err != nil {
			return err
		}
		logf("wrote    %s", path)
	}
	return nil
}
