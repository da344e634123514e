package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/ebb/ebb/core/eval"
)

func init() {
	registerCommand(command{
		name: "eval", args: "LOG... [--html report.html]", summary: "Measure how well each model predicts a log's listeners",
		help: `The experiments are:

  replay  A fifth of the listeners are left out of the table. Each method learns from the first 80%
          of their listens, and then predicts each later one before it is told of it.
  lists   For the same listeners, the share of each kind of list that they went on to play, beside
          plain baselines. It needs several months of history.
  paper   The paper's protocol, for its six variants: the last track of each late session.
  sweep   The paper's protocol at seven session gaps. It builds a table for each, so it is slow.

The methods to replay are default, unfitted (the default model with no fit for each listener),
the variants NM+LL to NO+HY, and the baselines popular, most-played, own-markov and crowd-rules.

  ebb eval plays.csv --html report.html
  ebb eval plays.csv --run replay --methods default,own-markov --json -`,
		defineFlags: func(flags *pflag.FlagSet) runFunc {
			config := &evalFlags{}
			flags.StringVar(&config.htmlPath, "html", "", "write a report with plots to this `file`")
			flags.StringVar(&config.jsonPath, "json", "", "write all figures to this `file`, or - for standard output")
			flags.StringVar(&config.plotDirectory, "plots", "", "write the report's plots to this `directory`, as SVG")
			flags.StringSliceVar(&config.experimentNames, "run", nil, "`experiments` to run (default replay,paper)")
			flags.StringSliceVar(&config.methodNames, "methods", nil, "`names` of the methods to replay (default all)")
			flags.StringArrayVar(&config.heldOutPaths, "held-out", nil, "replay the listeners of this `log`, and not a fifth of the crowd; may be repeated")
			flags.IntVar(&config.maxListeners, "listeners", 100, "the most listeners to score")
			flags.IntVar(&config.maxPlays, "plays", 300, "the most listens to replay for each")
			config.datasetFlags = addDatasetFlags(flags)
			return config.runEval
		},
	})
}

type evalFlags struct {
	*datasetFlags
	htmlPath, jsonPath, plotDirectory          string
	experimentNames, methodNames, heldOutPaths []string
	maxListeners, maxPlays                     int
}

func (f *evalFlags) runEval(ctx context.Context, paths []string) error {
	experiment, err := f.newExperiment(paths)
	if err != nil {
		return err
	}
	if experiment.Dataset, experiment.TableOptions, err = f.readDataset(ctx, paths); err != nil {
		return err
	}
	defer experiment.Dataset.Close()
	if f.heldOutPaths != nil {
		if experiment.HeldOut, _, err = f.readDataset(ctx, f.heldOutPaths); err != nil {
			return err
		}
		defer experiment.HeldOut.Close()
	}
	report, err := f.runExperiments(ctx, experiment)
	if errors.Is(err, eval.ErrNothingToScore) {
		return withHint(err, `add more of the log; "ebb sample" simulates one to try`)
	}
	if err != nil {
		return addInputHint(err)
	}
	return f.writeReport(report)
}

// newExperiment validates the flags before any log is read. The result has no dataset yet.
func (f *evalFlags) newExperiment(paths []string) (_ *eval.Experiment, err error) {
	experiment := &eval.Experiment{MaxListeners: f.maxListeners, MaxPlays: f.maxPlays, Methods: eval.Methods()}
	switch {
	case len(paths) == 0:
		return nil, usageErrorf("no log given")
	case f.maxListeners < 1 || f.maxPlays < 1:
		return nil, usageErrorf("--listeners and --plays must be at least 1")
	case f.htmlPath != "" && f.htmlPath == f.jsonPath:
		return nil, usageErrorf("--html and --json cannot share %s", f.htmlPath)
	}
	for _, name := range f.experimentNames {
		if !slices.Contains([]string{"replay", "lists", "paper", "sweep"}, name) {
			return nil, usageErrorf("--run takes replay, lists, paper and sweep, not %q", name)
		}
	}
	// In "ebb eval --json a.csv b.csv", a.csv is probably a log.
	for _, path := range []string{f.htmlPath, f.jsonPath} {
		if header := readFileHeader(path); len(header) > 0 && !eval.IsReport(header) {
			return nil, withHint(fmt.Errorf("%s exists and is not a report", path), "choose another name, or remove it")
		}
	}
	if len(f.methodNames) > 0 {
		if experiment.Methods, err = eval.ParseMethods(f.methodNames); err != nil {
			return nil, usageErrorf("--methods: %w", err)
		}
	}
	return experiment, nil
}

func (f *evalFlags) runExperiments(ctx context.Context, experiment *eval.Experiment) (report *eval.Report, err error) {
	progress := startProgress("measuring", "histories scored")
	defer progress.stop()
	experiment.OnUserScored, report = func() { progress.completed.Add(1) }, &eval.Report{}
	isDefaultRun := len(f.experimentNames) == 0
	if isDefaultRun || slices.Contains(f.experimentNames, "replay") {
		if report.Replay, err = experiment.RunReplay(ctx); err != nil {
			return nil, err
		}
	}
	if slices.Contains(f.experimentNames, "lists") {
		if report.Lists, err = experiment.RunLists(ctx); err != nil {
			return nil, err
		}
	}
	if isDefaultRun || slices.Contains(f.experimentNames, "paper") {
		report.Paper, err = experiment.RunPaper(ctx, f.sessionGap)
		// A log with too few sessions for the paper's protocol can still be replayed.
		if isDefaultRun && errors.Is(err, eval.ErrNothingToScore) {
			logf("note     %v", err)
		} else if err != nil {
			return nil, err
		}
	}
	if slices.Contains(f.experimentNames, "sweep") {
		if report.Sweep, err = experiment.RunSweep(ctx); err != nil {
			return nil, err
		}
	}
	return report, nil
}

func (f *evalFlags) writeReport(report *eval.Report) error {
	if f.jsonPath != "-" && f.htmlPath != "-" {
		if err := errors.Join(report.WriteText(stdout), stdout.Flush()); err != nil {
			return err
		}
	}
	saveReport := func(path string, write func(io.Writer) error) error {
		if path == "" {
			return nil
		}
		err := writeFileAtomically(path, publicFileMode, write)
		if err == nil && path != "-" {
			logf("wrote    %s", path)
		}
		return err
	}
	if err := errors.Join(saveReport(f.jsonPath, report.WriteJSON), saveReport(f.htmlPath, report.WriteHTML)); err != nil || f.plotDirectory == "" {
		return err
	}
	charts := report.BuildCharts()
	for _, chart := range charts {
		svg, err := chart.RenderSVG()
		if err != nil {
			return err
		}
		if err := writeFile(filepath.Join(f.plotDirectory, chart.Name+".svg"), svg); err != nil {
			return err
		}
	}
	logf("wrote    %s in %s", formatCount(len(charts), "plot"), f.plotDirectory)
	return nil
}
