package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/track"
)

// historyFlags are shared by the commands that read one user's history.
type historyFlags struct {
	tablePath, at string
	listener      string
	dates         dateOrder
	rules         map[history.Verdict]*[]string
	droppedTracks []string
}

const historyHelp = `HISTORY is an export from a music service or from Ebb, a table of plays, a library file,
Navidrome's database, or a directory of them.
Nothing is stored or sent. A SUBJECT is artist:NAME, tag:NAME or "track:ARTIST - TITLE".`

func addHistoryFlags(flags *pflag.FlagSet, verdicts ...history.Verdict) *historyFlags {
	config := &historyFlags{rules: map[history.Verdict]*[]string{}}
	flags.StringVar(&config.tablePath, "table", "", "a table `file`, which brings new tracks and tags")
	flags.StringVar(&config.at, "at", "", "the local `time` to answer for, as 2026-03-01 or \"2026-03-01 18:30\"; later plays are left out")
	flags.StringVar(&config.listener, "listener", "", "whose plays to read from a Navidrome database, by user `name`")
	config.dates.addFlag(flags)
	for _, verdict := range verdicts {
		config.rules[verdict] = flags.StringArray(string(verdict), nil, string(verdict)+" a `SUBJECT`; may be repeated")
	}
	flags.StringArrayVar(&config.droppedTracks, "drop", nil, "leave out the plays of a `track`, as \"ARTIST - TITLE\"; may be repeated")
	return config
}

// parseTime returns the value of --at, or nil if it is not set.
func (f *historyFlags) parseTime() (*time.Time, error) {
	if f.at == "" {
		return nil, nil
	}
	for _, layout := range []string{time.DateOnly, "2006-01-02 15:04", "2006-01-02T15:04", time.DateTime, time.RFC3339} {
		if at, err := time.ParseInLocation(layout, f.at, time.Local); err == nil {
			return &at, nil
		}
	}
	return nil, usageErrorf("--at must be a time such as 2026-03-01 or \"2026-03-01 18:30\", not %q", f.at)
}

// openEngine returns an in-memory engine with the plays at paths, the library at libraryPaths
// and the rules. If at is not nil, later plays are removed.
func (f *historyFlags) openEngine(ctx context.Context, paths []string, at *time.Time, libraryPaths []string) (_ *engine.Engine, err error) {
	if len(paths) == 0 {
		return nil, usageErrorf("no history given")
	}
	recommender, err := f.openEmptyEngine()
	if err == nil {
		err = importHistory(ctx, recommender, paths, f.dates.DateOrder, f.listener)
	}
	if err == nil && len(libraryPaths) > 0 {
		err = loadLibrary(ctx, recommender, libraryPaths)
	}
	if err == nil && at != nil {
		_, err = recommender.RemoveSpan(at.UnixMilli()+1, history.MaxTime)
	}
	if err != nil {
		return nil, err
	}
	return recommender, f.applyRules(recommender)
}

// openEmptyEngine returns an in-memory engine with the table in --table, if any.
func (f *historyFlags) openEmptyEngine() (_ *engine.Engine, err error) {
	options := engine.Options{ManualFit: true}
	if f.tablePath != "" {
		if options.Table, _, err = readTable(f.tablePath); err != nil {
			return nil, err
		}
	}
	return engine.Open(options)
}

func (f *historyFlags) applyRules(recommender *engine.Engine) error {
	for _, name := range f.droppedTracks {
		match, err := findTrack(recommender, name)
		if err == nil {
			_, err = recommender.RemoveTrack(match)
		}
		if err != nil {
			return fmt.Errorf("--drop: %w", err)
		}
	}
	// Blocks are applied last, so they override any other rule on the same subject.
	for _, verdict := range slices.Backward(slices.Sorted(maps.Keys(f.rules))) {
		for _, text := range *f.rules[verdict] {
			subject, err := parseSubject(recommender, text)
			if err == nil {
				err = recommender.SetRule(history.Rule{Subject: subject, Verdict: verdict, At: history.MaxTime})
			}
			if err != nil {
				return fmt.Errorf("--%s: %w", verdict, err)
			}
		}
	}
	return nil
}

func parseSubject(recommender *engine.Engine, text string) (history.Subject, error) {
	switch kind, name, _ := strings.Cut(text, ":"); kind {
	case "artist":
		return history.Subject{Artist: name}, nil
	case "tag":
		return history.Subject{Tag: name}, nil
	case "track":
		match, err := findTrack(recommender, name)
		return history.Subject{Track: &match}, err
	}
	return history.Subject{}, usageErrorf(`%q must begin with "artist:", "tag:" or "track:"`, text)
}

// findTrack returns the track whose "Artist - Title" or title is name. An artist or a title
// may contain a dash, so name is matched against known tracks instead of being split.
func findTrack(recommender *engine.Engine, name string) (track.Track, error) {
	results := recommender.Search(name, 1000)
	for _, match := range results {
		if key := track.NameKey(name); key == track.NameKey(match.Title) || key == track.NameKey(formatTrack(match)) {
			return match, nil
		}
	}
	err := fmt.Errorf("no track in the history, library or table is named %q", name)
	if len(results) > 0 {
		err = withHint(err, "did you mean %q?", formatTrack(results[0]))
	}
	return track.Track{}, err
}
