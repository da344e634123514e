package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/subsonic"
)

const (
	minFavoriteRating = 4
	excludedRating    = 1
)

// A syncList is a playlist to write. Its name is the same every day, so that clients keep it pinned or downloaded.
type syncList struct {
	name, description string
	tracks            []engine.Recommendation
}

// buildSyncLists returns the non-empty lists of songs, given the server's dated plays and the files at historyPaths.
func (f *syncFlags) buildSyncLists(ctx context.Context, historyPaths []string, songs []subsonic.Song, plays []track.Play, now time.Time) ([]syncList, error) {
	recommender, err := f.openEmptyEngine()
	if err != nil {
		return nil, err
	}
	defer recommender.Close()
	if len(historyPaths) > 0 {
		if err := importHistory(ctx, recommender, historyPaths, f.dates.DateOrder, cmp.Or(f.listener, f.user)); err != nil {
			return nil, err
		}
	}
	if err := loadServerLibrary(recommender, songs, plays); err != nil {
		return nil, err
	}
	if err := f.applyRules(recommender); err != nil {
		return nil, err
	}

	_, utcOffsetSeconds := now.Zone()
	request := engine.ListRequest{At: now.UnixMilli(), UTCOffsetMs: int64(utcOffsetSeconds) * 1000, Count: f.count, LibraryOnly: new(true)}
	for i := range songs {
		if songs[i].Rating == excludedRating {
			request.Exclude = append(request.Exclude, songs[i].Track)
		}
	}
	return recommendSyncLists(recommender, request)
}

func loadServerLibrary(recommender *engine.Engine, songs []subsonic.Song, plays []track.Play) error {
	// An imported Ebb export may have recording paused.
	if err := recommender.EditSettings(func(settings *history.Settings) { settings.Paused = false }); err != nil {
		return err
	}
	records := make([]engine.Play, len(plays))
	for i, play := range plays {
		play.Tags = nil // the library has them, and they could exceed history.MaxTrackBytes
		records[i].Play = play
	}
	if err := recommender.Record(records...); err != nil {
		return err
	}

	// The server's counts include the dated plays, and probably any scrobbles in the history files.
	listenCounts := map[track.Key]int{}
	recommender.History(engine.HistoryQuery{}, func(play engine.Play) bool {
		if !play.IsSkip() {
			listenCounts[play.Key()]++
		}
		return true
	})
	library := make([]engine.LibraryTrack, len(songs))
	for i, song := range songs {
		library[i] = engine.LibraryTrack{Track: song.Track, LastPlayedAt: song.LastPlayedAt, Favorite: song.IsStarred || song.Rating >= minFavoriteRating}
		if song.PlayCount > 0 {
			key := song.Key()
			library[i].PlayCount, listenCounts[key] = max(song.PlayCount-listenCounts[key], 0), max(listenCounts[key]-song.PlayCount, 0)
		}
	}
	return recommender.SetLibrary(library)
}

func recommendSyncLists(recommender *engine.Engine, request engine.ListRequest) (lists []syncList, err error) {
	mixes, err := recommender.GetMixes(request)
	if err != nil {
		return nil, err
	}
	for i, dailyMix := range mixes {
		description := strings.Join(slices.Compact([]string{dailyMix.Name, strings.Join(dailyMix.Artists, ", ")}), ": ")
		lists = append(lists, syncList{fmt.Sprint("Ebb: Daily mix ", i+1), strings.TrimSuffix(description, ": ") + ".", dailyMix.Tracks})
	}

	request.Kind = mix.Forgotten
	forgotten, err := recommender.Recommend(request)
	if err != nil {
		return nil, err
	}
	// A daily list ignores today's plays, which would leave their tracks unplayed.
	recommender.History(engine.HistoryQuery{From: new(request.At - (24 * time.Hour).Milliseconds())}, func(play engine.Play) bool {
		request.Exclude = append(request.Exclude, play.Track)
		return true
	})
	request.Kind, request.Settings.Novelty = mix.Daily, new(1.0)
	unplayed, err := recommender.Recommend(request)
	lists = append(lists,
		syncList{"Ebb: Forgotten favourites", "Once played often, long unplayed.", forgotten},
		syncList{"Ebb: Worth trying", "Tracks that you have not played.", unplayed})
	return slices.DeleteFunc(lists, func(list syncList) bool { return len(list.tracks) == 0 }), err
}

func convertToPlaylists(lists []syncList) []subsonic.Playlist {
	playlists := make([]subsonic.Playlist, len(lists))
	for i, list := range lists {
		playlists[i] = subsonic.Playlist{Name: list.name, Description: list.description}
		for _, recommendation := range list.tracks {
			playlists[i].SongIDs = append(playlists[i].SongIDs, recommendation.ID.Text)
		}
	}
	return playlists
}

func printSyncLists(lists []syncList) {
	for _, list := range lists {
		fmt.Fprintf(stdout, "%s\n%s\n", list.name, escapeControls(list.description))
		printList(list.tracks)
		fmt.Fprintln(stdout)
	}
}
