package importer

import (
	"fmt"
	"slices"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/internal/playlog"
)

// extractTotals moves the rows of libraries from r.Plays to r.totals, so that they form no sequence, and adds a
// like for each favorite.
func (r *reader) extractTotals() {
	var likes []history.Rule
	trackCounts, favoriteCounts := make([]int, len(r.Files)), make([]int, len(r.Files))
	r.Plays = slices.DeleteFunc(r.Plays, func(play Play) bool {
		if !r.getFormat(&play).IsLibrary {
			return false
		}
		r.totals = append(r.totals, play)
		trackCounts[play.File]++
		if play.isFavorite {
			favoriteCounts[play.File]++
			// With the time 0, any rule that the listener sets or lifts takes precedence.
			likes = append(likes, history.Rule{Track: new(r.tracks.decodeTrack(play.Track)), Verdict: history.Like})
		}
		return true
	})
	if likes != nil {
		r.Preferences = append(r.Preferences, playlog.NewEdits(likes))
	}
	for i, trackCount := range trackCounts {
		if trackCount > 0 {
			r.Files[i].addNote(fmt.Sprintf("this is a library, not a log of plays: it adds to your taste but not to your history (tracks: %d, liked: %d)",
				trackCount, favoriteCounts[i]))
		}
	}
}
