package engine

import (
	"math"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/internal/search"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/playlog"
)

// A Play is a [track.Play] that may be in progress.
type Play = history.Play

// Record stores plays atomically. It drops exact duplicates, and stores nothing while recording is paused.
// Unlike an import, it restores plays that were removed.
func (e *Engine) Record(plays ...Play) error { return e.RecordStream(history.StreamOf(plays)) }

// RecordStream is [Engine.Record] for more plays than fit comfortably in a slice.
func (e *Engine) RecordStream(plays history.Stream) error {
	return e.editLog(func(log *playlog.Log) error {
		return log.RecordStream(func(add func(*Play) error) error {
			e.lastRecordedAt = math.MinInt64
			return plays(func(play *Play) error {
				e.lastRecordedAt = max(e.lastRecordedAt, play.At)
				play, err := e.resolvePlay(play)
				if err != nil {
					return err
				}
				return add(play)
			})
		})
	})
}

// Update sets the played time of the recorded play that has the start and track of play, if there is one.
func (e *Engine) Update(play Play) error {
	return e.editLog(func(log *playlog.Log) error {
		resolved, err := e.resolvePlay(&play)
		if err != nil {
			return err
		}
		return log.Update(*resolved)
	})
}

// RemovePlay removes one play and everything derived from it. It returns 0 if there was no such play.
// Later imports skip the play, from any source.
func (e *Engine) RemovePlay(play track.Play) (int, error) {
	return e.removePlays(func(log *playlog.Log) (_ int, err error) {
		if play.Track, err = e.resolveTrack(play.Track); err != nil {
			return 0, err
		}
		return log.RemovePlay(play)
	})
}

// RemoveTrack removes every play of t and everything derived from them, and returns their count.
// Later imports skip its plays up to Options.Now.
func (e *Engine) RemoveTrack(t track.Track) (int, error) {
	return e.removePlays(func(log *playlog.Log) (_ int, err error) {
		if t, err = e.resolveTrack(t); err != nil {
			return 0, err
		}
		return log.RemoveTrack(t)
	})
}

// RemoveSpan is [Engine.RemoveTrack] for the plays with from <= At < to.
func (e *Engine) RemoveSpan(from, to int64) (int, error) {
	return e.removePlays(func(log *playlog.Log) (int, error) { return log.RemoveSpan(from, to) })
}

func (e *Engine) removePlays(remove func(*playlog.Log) (int, error)) (removedCount int, err error) {
	err = e.editLog(func(log *playlog.Log) error {
		removedCount, err = remove(log)
		return err
	})
	return removedCount, err
}

// A HistoryQuery selects plays. The zero value selects all, oldest first.
type HistoryQuery struct {
	Search      string       // words that must each occur in the title, artist or album
	Track       *track.Track // if set, only the plays that [Engine.RemoveTrack] would remove
	From, To    *int64       // if set, only the plays with From <= At < To
	Offset      int
	NewestFirst bool
}

// History calls yield with each selected play until it returns false. yield must not call the engine.
func (e *Engine) History(q HistoryQuery, yield func(Play) bool) {
	defer e.lock()()
	e.selectEntries(q, func(entry playlog.Entry) bool { return yield(e.log.Play(entry)) })
}

// ScanHistory is [Engine.History] for many plays. It numbers the distinct tracks from 0, in order
// of appearance, and sets play.Track only where trackIndex is new. It reuses play.
func (e *Engine) ScanHistory(q HistoryQuery, yield func(play *Play, trackIndex int) bool) {
	defer e.lock()()
	var play Play
	trackIndexes := map[playlog.VariantID]int{}
	e.selectEntries(q, func(entry playlog.Entry) bool {
		trackIndex, isRepeated := trackIndexes[entry.Variant]
		if !isRepeated {
			trackIndex = len(trackIndexes)
			trackIndexes[entry.Variant], play.Track = trackIndex, e.log.Track(entry.Variant)
		}
		entry.CopyTo(&play.Play)
		play.Playing = entry.IsPlaying()
		return yield(&play, trackIndex)
	})
}

func (e *Engine) selectEntries(q HistoryQuery, yield func(playlog.Entry) bool) {
	entries := e.log.All()
	if q.NewestFirst {
		entries = e.log.Backward()
	}
	terms, matchByVariant := search.ParseTerms(q.Search), map[playlog.VariantID]bool{}
	matchVariant := func(variant playlog.VariantID) bool {
		isMatch, isCached := matchByVariant[variant]
		if !isCached {
			isMatch = terms.MatchTrack(new(e.log.Track(variant)))
			matchByVariant[variant] = isMatch
		}
		return isMatch
	}
	matchTrack := func(playlog.Entry) bool { return true }
	if q.Track != nil {
		selected, err := e.resolveTrack(*q.Track)
		if err != nil {
			return // an unknown ID selects nothing
		}
		matchTrack = e.log.SelectTrack(selected)
	}
	for entry := range entries {
		if q.From != nil && entry.At < *q.From || q.To != nil && entry.At >= *q.To || !matchTrack(entry) {
			continue
		}
		if len(terms) > 0 && !matchVariant(entry.Variant) {
			continue
		}
		if q.Offset--; q.Offset < 0 && !yield(entry) {
			return
		}
	}
}
