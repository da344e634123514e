package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/internal/subsonic"
)

const passwordVariable = "EBB_PASSWORD"

func init() {
	registerCommand(command{
		name: "sync", args: "--server URL --user NAME [HISTORY...]", summary: "Write lists as playlists to Navidrome or another Subsonic server",
		help: `It reads the server's library, play counts, stars and ratings, and replaces the playlists that it wrote
before: the daily mixes, forgotten favourites, and unplayed tracks worth trying. It changes no other playlist.
The password is read from ` + passwordVariable + `, or from a prompt.

HISTORY adds plays from elsewhere, as for "ebb recommend". It is not stored, so pass it on each run.
A SUBJECT is artist:NAME, tag:NAME or "track:ARTIST - TITLE".

  ebb sync --server http://localhost:4533 --user mara --dry-run
  ebb sync --server https://music.example --user mara scrobbles.csv --table table.ebb --block tag:christmas`,
		defineFlags: func(flags *pflag.FlagSet) runFunc {
			config := &syncFlags{}
			flags.StringVar(&config.server, "server", "", "the server's `URL`")
			flags.StringVar(&config.user, "user", "", "the user `name` on the server")
			flags.BoolVar(&config.isDryRun, "dry-run", false, "print the playlists, and change nothing")
			flags.IntVarP(&config.count, "count", "n", 30, "the maximum number of tracks in a playlist")
			config.historyFlags = addHistoryFlags(flags, history.Block, history.Like, history.Pin, history.Mute)
			// A server has only today's counts, which these flags cannot alter.
			_, _ = flags.MarkHidden("at"), flags.MarkHidden("drop")
			return config.runSync
		},
	})
}

type syncFlags struct {
	*historyFlags
	server, user string
	isDryRun     bool
	count        int
}

func (f *syncFlags) runSync(ctx context.Context, historyPaths []string) error {
	server, err := f.validateFlags()
	if err != nil {
		return err
	}
	client, err := connectToServer(ctx, server, f.user)
	if err != nil {
		return err
	}
	state, err := openSyncState(server, f.user, f.isDryRun)
	if err != nil {
		return err
	}
	defer state.unlock()

	songs, err := readServerLibrary(ctx, client)
	if err != nil {
		return err
	}
	now := time.Now()
	lists, err := f.buildSyncLists(ctx, historyPaths, songs, state.Plays.Observe(songs, now.UnixMilli()), now)
	if err != nil {
		return err
	}
	if f.isDryRun {
		printSyncLists(lists)
		logf("dry run  nothing was written")
		return nil
	}
	if err := client.ReplacePlaylists(ctx, convertToPlaylists(lists), &state.Playlists, state.save); err != nil {
		return err
	}
	for _, list := range lists {
		fmt.Fprintf(stdout, "%s: %s\n", list.name, formatCount(len(list.tracks), "track"))
	}
	return nil
}

// validateFlags returns the URL in --server.
func (f *syncFlags) validateFlags() (*url.URL, error) {
	switch {
	case f.server == "" || f.user == "":
		return nil, usageErrorf("--server and --user are required")
	case f.count < 1 || f.count > mix.MaxCount:
		return nil, usageErrorf("--count must be from 1 to %d", mix.MaxCount)
	case f.at != "" || len(f.droppedTracks) > 0:
		return nil, usageErrorf("--at and --drop do not apply to a server")
	}
	server, err := subsonic.ParseServerURL(f.server)
	if err != nil {
		return nil, usageErrorf("--server %w", err)
	}
	return server, nil
}

func connectToServer(ctx context.Context, server *url.URL, user string) (*subsonic.Client, error) {
	password, err := readPassword(ctx)
	if err != nil {
		return nil, err
	}
	client, err := subsonic.Connect(ctx, server, user, password)
	switch {
	case errors.Is(err, subsonic.ErrWrongCredentials):
		return nil, withHint(err, "check --user, and the password in %s or at the prompt", passwordVariable)
	case err != nil:
		return nil, withHint(err, "check that the server is running, and that --server is the address of its web page")
	case !client.UsesToken && server.Scheme == "http":
		logf("note     this server has no token authentication, so only an https address would encrypt the password")
	}
	return client, nil
}

func readPassword(ctx context.Context) (string, error) {
	if password := os.Getenv(passwordVariable); password != "" {
		return password, nil
	}
	terminal := int(os.Stdin.Fd())
	initialState, err := term.GetState(terminal)
	if err != nil {
		return "", withHint(errors.New("no password was given, and there is no terminal for a prompt"), "set %s", passwordVariable)
	}
	// An interrupt ends the process during the read, which would leave the terminal's echo off.
	defer context.AfterFunc(ctx, func() {
		_ = term.Restore(terminal, initialState)
		os.Exit(reportError(ctx.Err()))
	})()
	fmt.Fprint(os.Stderr, "Password: ")
	defer fmt.Fprintln(os.Stderr)
	password, err := term.ReadPassword(terminal)
	return string(password), err
}

func readServerLibrary(ctx context.Context, client *subsonic.Client) ([]subsonic.Song, error) {
	progress := startProgress("reading the library", "tracks")
	songs, err := client.ListSongs(ctx, engine.MaxLibrary, func(count, total int) {
		progress.completed.Store(int64(count))
		progress.setFraction(int64(min(count, total)), int64(total))
	})
	progress.stop()
	switch {
	case errors.Is(err, subsonic.ErrEmptyLibrary):
		return nil, withHint(err, "check that the server has scanned its music, and that this user has access to it")
	case err != nil:
		return nil, withHint(err, "no playlist was changed; run it again")
	}
	logf("read     %s from the server", formatCount(len(songs), "track"))
	return songs, nil
}
