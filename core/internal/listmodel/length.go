package listmodel

import (
	"math"

	"github.com/ebb/ebb/core/internal/catalog"
)

// minLongFormMs is longer than nearly every song, and shorter than most podcast episodes.
const minLongFormMs = 18 * 60 * 1000

// lengthCounts count the played items of known length.
type lengthCounts struct{ short, long int32 }

func (c *lengthCounts) add(lengthMs, delta int32) {
	if lengthMs >= minLongFormMs {
		c.long += delta
	} else if lengthMs > 0 {
		c.short += delta
	}
}

func (s *Stats) observeLength(event *catalog.Event, item *ItemStats, artist *artistStats) {
	lengthMs := int32(min(s.catalog.DurationMs(event.Item), math.MaxInt32))
	if lengthMs == 0 && !event.Skip {
		lengthMs = event.PlayedMs
	}
	if lengthMs > item.LengthMs {
		for _, counts := range [...]*lengthCounts{&s.lengths, &artist.lengths} {
			counts.add(item.LengthMs, -1)
			counts.add(lengthMs, 1)
		}
		item.LengthMs = lengthMs
	}
}

// GetLengthMs returns the duration of item, or else its longest play, or else 0.
func (s *Stats) GetLengthMs(item catalog.Item) int64 {
	if durationMs := s.catalog.DurationMs(item); durationMs > 0 {
		return durationMs
	}
	return int64(s.Item(item).LengthMs)
}

// IsProbablySpeech reports whether item looks like an episode or an audiobook in a history of music.
// Length is the only evidence, so the artist's other items decide: they excuse a band's one
// long piece, and reveal an episode that was abandoned early.
func (s *Stats) IsProbablySpeech(item catalog.Item) bool {
	artist := s.catalog.Artist(item)
	if artist == catalog.None || s.lengths.long > 4*s.lengths.short {
		return false // the items are not music in the first place
	}
	counts, stats := s.getArtist(artist).lengths, s.Item(item)
	const minReplayCount = 5 // an episode is resumed a few times, but only music is replayed this often
	switch {
	case stats.listenCount >= minReplayCount && stats.listenCount >= 2*counts.long:
		return false
	case s.GetLengthMs(item) >= minLongFormMs:
		return counts.short <= 2*counts.long
	}
	return s.catalog.DurationMs(item) == 0 && counts.long >= max(counts.short, 2)
}
