package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/spf13/pflag"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/profile"
)

func init() {
	registerCommand(command{
		name: "profile", args: "HISTORY...", summary: "Show a listener's artists and tags, and which are rising or fading",
		help: historyHelp + `

  ebb profile my_spotify_data.zip --table table.ebb
  ebb profile scrobbles.csv --at 2019-06-01 --mute tag:podcast`,
		defineFlags: func(flags *pflag.FlagSet) runFunc {
			count := flags.UintP("count", "n", 15, "artists to show, and tags")
			config := addHistoryFlags(flags, history.Pin, history.Mute, history.Forget)
			return func(ctx context.Context, paths []string) error {
				at, err := config.parseTime()
				if err != nil {
					return err
				}
				recommender, err := config.openEngine(ctx, paths, at, nil)
				if err != nil {
					return err
				}
				defer recommender.Close()
				var atMs *int64
				if at != nil {
					atMs = new(at.UnixMilli())
				}
				return printProfile(recommender.Profile(atMs), clampCount(*count))
			}
		},
	})
}

func printProfile(interests []engine.Interest, count int) error {
	if len(interests) == 0 {
		logf("empty    no artist or tag was played often enough at that time")
	}
	columns, separator := tabwriter.NewWriter(stdout, 0, 0, 2, ' ', 0), ""
	for _, kind := range []profile.Kind{profile.Artist, profile.Tag} {
		group := slices.DeleteFunc(slices.Clone(interests), func(interest engine.Interest) bool { return interest.Kind != kind })
		if len(group) == 0 {
			continue
		}
		formatDate := func(point profile.Point) string { return time.UnixMilli(point.At).UTC().Format(time.DateOnly) }
		timeline, shownCount := group[0].Timeline, min(count, len(group))
		fmt.Fprintf(columns, "%sweight\tpersistence\ttrend\t%s to %s\t%s (%d of %d)\n",
			separator, formatDate(timeline[0]), formatDate(timeline[len(timeline)-1]), kind, shownCount, len(group))
		for _, interest := range group[:shownCount] {
			name := escapeControls(interest.Name)
			if interest.Verdict != "" {
				name += fmt.Sprintf(" (%s)", interest.Verdict)
			}
			fmt.Fprintf(columns, "%.2f\t%.2f\t%s\t%s\t%s\n", interest.Weight, interest.Persistence, interest.Trend,
				formatSparkline(interest.Timeline), name)
		}
		separator = "\n"
	}
	return columns.Flush()
}

// formatSparkline divides timeline into at most 24 intervals, and draws the last weight of each,
// so that the line ends at the current weight.
func formatSparkline(timeline []profile.Point) string {
	const maxWidth = 24
	bars := []rune(" ▁▂▃▄▅▆▇█")
	line := make([]rune, min(maxWidth, len(timeline)))
	for i, point := range timeline {
		line[i*len(line)/len(timeline)] = bars[int(math.Ceil(float64(point.Weight)*float64(len(bars)-1)))]
	}
	return string(line)
}
