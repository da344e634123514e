package engine

import (
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/search"
	"github.com/ebb/ebb/core/track"
)

// Search finds up to count tracks in the table, the library and the history by the words of
// their title, artist and album, ignoring case and accents. Exact titles come first, then
// the most played tracks, then the library's, then popular ones.
func (e *Engine) Search(text string, count int) []track.Track {
	defer e.lock()()
	user, timeline := e.derived.GetUser(), e.derived.GetTimeline()
	c := timeline.Catalog
	items := e.derived.GetSearchIndex().Search(search.ParseTerms(text), count, func(item catalog.Item) (uint64, bool) {
		listenCount, _ := user.State.GetListenStats(item)
		priority := uint64(listenCount)<<32 | uint64(c.Popularity(item))
		if c.InLibrary(item) {
			return priority | 1<<31, true
		}
		return priority, c.InTable(item) || timeline.HasPlays(item)
	})
	tracks := make([]track.Track, len(items))
	for i, item := range items {
		tracks[i] = c.Track(item)
	}
	return tracks
}
