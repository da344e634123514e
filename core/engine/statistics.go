package engine

import (
	"github.com/ebb/ebb/core/internal/statistics"
	"github.com/ebb/ebb/core/track"
)

// The types of [Engine.GetStatistics].
type (
	// A StatisticsQuery selects the plays with From <= At < To, and sets the length of the rankings.
	StatisticsQuery = statistics.Query
	// Statistics describe the listening in a period.
	Statistics = statistics.Summary
	// A RankedArtist is an artist with its listen count.
	RankedArtist = statistics.Artist
	// A RankedTrack is a track with its listen count.
	RankedTrack = statistics.Track
	// A RankedAlbum is an album with its listen count.
	RankedAlbum = statistics.Album
	// An ArtistSeries contains an artist's listen counts over time.
	ArtistSeries = statistics.ArtistSeries
)

// GetStatistics returns the top artists, tracks and albums of a period, its
// listening time, its distribution over time, and its discoveries.
func (e *Engine) GetStatistics(query StatisticsQuery) Statistics {
	defer e.lock()()
	timeline := e.derived.GetTimeline()
	yieldPlays := func(yield func(*statistics.Play) bool) {
		var play statistics.Play
		var stored track.Play
		index := 0 // the timeline has one event for each entry of the log
		for entry := range e.log.All() {
			play.Event, play.Variant, play.IsUndecided = timeline.Events[index], entry.Variant, false
			if entry.IsPlaying() {
				entry.CopyTo(&stored)
				stored.DurationMs = e.log.Track(entry.Variant).DurationMs
				play.PlayedMs, play.IsUndecided = int32(stored.PlayedMs), !stored.Timed || stored.IsSkip()
			}
			if index++; !yield(&play) {
				return
			}
		}
	}
	return statistics.Summarize(timeline.Catalog, yieldPlays, e.log.Track, query)
}
