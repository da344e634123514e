package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/playlist"
)

func init() {
	registerCommand(command{
		name: "recommend", args: "HISTORY...", summary: "Make a list to listen to from one listener's history",
		help: historyHelp + `

  ebb recommend my_spotify_data.zip --table table.ebb
  ebb recommend scrobbles.csv --kind forgotten -n 30 --format xspf > forgotten.xspf
  ebb recommend scrobbles.csv --radio artist:Low --block tag:christmas
  ebb recommend scrobbles.csv --duration 45m --filter tag:jazz --seed 2
  ebb recommend scrobbles.csv --library tracks.csv --kind daily --format m3u8 > today.m3u8`,
		defineFlags: func(flags *pflag.FlagSet) runFunc {
			config := &recommendFlags{flags: flags}
			flags.IntVarP(&config.count, "count", "n", 10, "tracks in the list")
			flags.StringVar(&config.kind, "kind", string(mix.Next), "next, daily or forgotten")
			flags.StringArrayVar(&config.radio, "radio", nil, "stay near a `SUBJECT`; tracks may be repeated")
			flags.StringArrayVar(&config.queue, "queue", nil, "a `track` that will play first, as \"ARTIST - TITLE\"; may be repeated")
			flags.DurationVar(&config.duration, "duration", 0, "the most `time` that the list may take, as 45m or 1h30m; -n then has no default")
			flags.Int64Var(&config.seed, "seed", 0, "another seed gives another list")
			flags.StringArrayVar(&config.exclude, "exclude", nil, "leave out a `track`, as \"ARTIST - TITLE\"; may be repeated")
			flags.StringArrayVar(&config.filter, "filter", nil, "pick only tracks that meet a `condition`: artist:NAME, tag:NAME, year:1994 or year:1990-1999; may be repeated")
			flags.Float64Var(&config.novelty, "novelty", mix.DefaultNovelty, "the `share` of unheard tracks, from 0 to 1")
			flags.Float64Var(&config.noRepeatHours, "no-repeat-hours", mix.DefaultNoRepeatHours, "leave out what was played in this many `hours`")
			flags.IntVar(&config.maxPerArtist, "max-per-artist", 0, "the most tracks by one artist (default a tenth of the list, and at least 2)")
			flags.StringArrayVar(&config.library, "library", nil, "pick only from the music directory, Navidrome database or catalog at `path`; may be repeated")
			flags.StringVar(&config.format, "format", "text", "text, m3u8, xspf or csv")
			config.historyFlags = addHistoryFlags(flags, history.Block, history.Like, history.Pin, history.Mute)
			return config.runRecommend
		},
	})
}

type recommendFlags struct {
	*historyFlags
	flags                  *pflag.FlagSet
	count, maxPerArtist    int
	novelty, noRepeatHours float64
	kind, format           string
	radio, queue, library  []string
	exclude, filter        []string
	duration               time.Duration
	seed                   int64
}

func (f *recommendFlags) runRecommend(ctx context.Context, paths []string) error {
	at, err := f.parseTime()
	if err != nil {
		return err
	}
	if !slices.Contains([]playlist.Format{"text", playlist.M3U8, playlist.XSPF, playlist.CSV}, playlist.Format(f.format)) {
		return usageErrorf("--format must be text, m3u8, xspf or csv, not %q", f.format)
	}
	recommender, err := f.openEngine(ctx, paths, at, f.library)
	if err != nil {
		return err
	}
	defer recommender.Close()
	request, err := f.buildRequest(recommender, *cmp.Or(at, new(time.Now())))
	if err != nil {
		return err
	}
	list, err := recommender.Recommend(request)
	if err != nil {
		return err
	}
	if len(list) < request.Count && f.duration == 0 {
		logf("short    the request and the rules allow only %s", formatCount(len(list), "track"))
	}
	if f.format == "text" {
		printList(list)
		return nil
	}
	return printPlaylist(list, playlist.Format(f.format))
}

func (f *recommendFlags) buildRequest(recommender *engine.Engine, at time.Time) (engine.ListRequest, error) {
	_, utcOffsetSeconds := at.Zone()
	request := engine.ListRequest{At: at.UnixMilli(), UTCOffsetMs: int64(utcOffsetSeconds) * 1000, Count: f.count, Kind: mix.Kind(f.kind)}
	// An unset flag must not override a setting from an imported Ebb export. The engine validates the values.
	if f.flags.Changed("novelty") {
		request.Settings.Novelty = &f.novelty
	}
	if f.flags.Changed("no-repeat-hours") {
		request.Settings.NoRepeatHours = &f.noRepeatHours
	}
	if f.flags.Changed("max-per-artist") {
		request.Settings.MaxPerArtist = &f.maxPerArtist
	}
	if request.Seed, request.DurationMs = f.seed, f.duration.Milliseconds(); f.flags.Changed("duration") {
		if request.DurationMs <= 0 {
			return request, usageErrorf("--duration must be positive, not %v", f.duration)
		}
		if !f.flags.Changed("count") {
			request.Count = 0 // no limit
		}
	}
	var err error
	if request.Filter, err = parseFilter(f.filter); err != nil {
		return request, err
	}
	if request.Queue, err = findTracks(recommender, f.queue); err != nil {
		return request, fmt.Errorf("--queue: %w", err)
	}
	if request.Exclude, err = findTracks(recommender, f.exclude); err != nil {
		return request, fmt.Errorf("--exclude: %w", err)
	}
	for _, text := range f.radio {
		subject, err := parseSubject(recommender, text)
		request.Radio = cmp.Or(request.Radio, &engine.Radio{})
		switch {
		case err != nil:
			return request, fmt.Errorf("--radio: %w", err)
		case subject.Track != nil:
			request.Radio.Tracks = append(request.Radio.Tracks, *subject.Track)
		case len(f.radio) > 1:
			return request, usageErrorf("--radio can be repeated only for tracks")
		default:
			request.Radio.Artist, request.Radio.Tag = subject.Artist, subject.Tag
		}
	}
	return request, nil
}

func findTracks(recommender *engine.Engine, names []string) (tracks []track.Track, err error) {
	for _, name := range names {
		found, err := findTrack(recommender, name)
		if err != nil {
			return nil, err
		}
		tracks = append(tracks, found)
	}
	return tracks, nil
}

func parseFilter(conditions []string) (filter engine.Filter, err error) {
	for _, condition := range conditions {
		kind, value, _ := strings.Cut(condition, ":")
		first, last, _ := strings.Cut(value, "-")
		from, fromErr := strconv.Atoi(strings.TrimSpace(first))
		to, toErr := strconv.Atoi(strings.TrimSpace(cmp.Or(last, first)))
		switch kind = strings.ToLower(kind); {
		case kind == "artist" && value != "":
			filter.Artists = append(filter.Artists, value)
		case kind == "tag" && value != "":
			filter.Tags = append(filter.Tags, value)
		case kind == "year" && fromErr == nil && toErr == nil:
			filter.Years = append(filter.Years, mix.YearRange{From: from, To: to})
		default:
			return filter, usageErrorf("--filter takes artist:NAME, tag:NAME, year:1994 or year:1990-1999, not %q", condition)
		}
	}
	return filter, nil
}

func printList(list []engine.Recommendation) {
	for i, recommendation := range list {
		var notes []string
		if recommendation.Weak {
			notes = append(notes, "weak")
		}
		if len(recommendation.Reasons) > 0 {
			notes = append(notes, formatReason(recommendation.Reasons[0]))
		}
		fmt.Fprintf(stdout, "%3d  %s  [%s]\n", i+1, formatTrack(recommendation.Track), strings.Join(notes, "; "))
	}
}

var causeDescriptions = map[mix.Cause]string{
	mix.OwnSequence:   "you often play it after",
	mix.CrowdSequence: "others play it around",
	mix.SameArtist:    "same artist as",
	mix.SameAlbum:     "same album as",
	mix.RelatedArtist: "its artist goes with",
	mix.Favorite:      "you come back to it",
	mix.Heard:         "you have heard it before",
	mix.Recent:        "you played it lately",
	mix.LikedArtist:   "you listen to",
	mix.LikedAlbum:    "you listen to its album",
	mix.LikedTags:     "you listen to",
	mix.Liked:         "you like",
	mix.NearRadio:     "goes with",
	mix.LongUnplayed:  "once loved, long unplayed",
	mix.Popular:       "popular",
}

func formatReason(reason engine.Reason) string {
	subject := escapeControls(reason.Artist + reason.Tag)
	if reason.Track != nil {
		subject = formatTrack(*reason.Track)
	} else if reason.Cause == mix.Liked {
		subject = cmp.Or(subject, "it")
	}
	return strings.TrimSpace(causeDescriptions[reason.Cause] + " " + subject)
}

func printPlaylist(list []engine.Recommendation, format playlist.Format) error {
	tracks, weakCount := make([]track.Track, len(list)), 0
	for i, recommendation := range list {
		if tracks[i] = recommendation.Track; recommendation.Weak {
			weakCount++
		}
	}
	text, err := format.Encode(tracks)
	if err != nil {
		return withHint(err, "or give a --library that has a url column")
	}
	if weakCount > 0 {
		logf("weak     %d of the %s", weakCount, formatCount(len(list), "pick"))
	}
	_, err = stdout.WriteString(text)
	return err
}
