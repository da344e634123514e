package rerank

import (
	"cmp"
	"math"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/cluster"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/listmodel"
	"github.com/ebb/ebb/core/mix"
)

// A candidateFilter is a set of flags that restrict the candidates for one position.
// The zero value accepts seen items only.
type candidateFilter uint8

const (
	unseenOnly candidateFilter = 1 << iota // accept unseen items instead of seen ones
	likedOnly
	radioArtistOnly
	candidateFilterCount
)

// A filter applies the hard constraints of one list.
type filter struct {
	*scope
	radio     *similarity // nil if the list is not a radio
	fatigue   *fatigueState
	matcher   *matcher
	theme     *cluster.Cluster // nil if the list is not a themed mix
	artistCap artistCap

	excluded         []bool // by canonical item
	noRepeatMs       int64
	forgottenAfterMs int64
	remainingMs      int64  // of Request.DurationMs
	language         string // of the unseen items, or "" for any
}

// newFilter returns a filter that reuses the buffer excluded.
func newFilter(s *scope, radio *similarity, fatigue *fatigueState, matches *matcher, theme *cluster.Cluster, excluded []bool) *filter {
	f := &filter{
		scope: s, radio: radio, fatigue: fatigue, matcher: matches, theme: theme, artistCap: newArtistCap(s), excluded: excluded,
		noRepeatMs: int64(min(s.NoRepeatHours*decay.HourMs, math.MaxInt64/4)), remainingMs: s.DurationMs, language: findLanguage(s),
	}
	if s.Kind == mix.Forgotten {
		f.forgottenAfterMs = s.stats.ComputeForgottenAfterMs()
	}
	// The window extends into the future too, for plays that a wrong clock has dated.
	start, end := catalog.CountEventsBefore(s.allEvents, s.now-f.noRepeatMs+1), catalog.CountEventsBefore(s.allEvents, s.now+f.noRepeatMs)
	for _, event := range slices.Concat(s.allEvents[min(start, end):end], s.Events[min(s.FinalizedCount, len(s.Events)):]) {
		f.exclude(event.Item)
	}
	for _, item := range slices.Concat(s.Queue, s.Exclude) {
		f.exclude(item)
	}
	if radio != nil {
		for _, item := range s.Radio.Items {
			f.exclude(item)
		}
	}
	return f
}

// findLanguage returns the language that the user is reading, on a site that has several.
// A request that names its own subject gets every language.
func findLanguage(s *scope) string {
	if s.Radio != nil || len(s.Filter.Artists)+len(s.Filter.Tags) > 0 {
		return ""
	}
	return cmp.Or(s.catalog.FindLatestLanguage(s.session), s.catalog.FindLatestLanguage(s.Events))
}

// accepts reports whether item satisfies flags and every constraint that is fast to check.
// An item must also pass acceptsCredits before it is recommended.
func (f *filter) accepts(item catalog.Item, flags candidateFilter) bool {
	c, stats := f.catalog, f.stats.Item(item)
	switch {
	case stats.IsSeen == (flags&unseenOnly != 0), !f.mayAccept(item, flags), !stats.IsSeen && f.isInOtherLanguage(item):
		return false
	case !c.InLibrary(item) && (f.LibraryOnly || !c.InTable(item) && !stats.IsSeen):
		return false
	case f.isWithinNoRepeatWindow(stats.LibraryPlayedAt):
		return false
	case f.DurationMs > 0 && f.getDurationMs(item) > f.remainingMs:
		return false
	case flags&likedOnly != 0 && !f.isLikedAndRested(item):
		return false
	case f.Kind == mix.Forgotten && !f.isForgotten(item, stats):
		return false
	}
	return !f.Rules.isBlockedByID(item) && (f.radio == nil || f.radio.getScore(item) > 0) && !f.isUnrequestedSpeech(item)
}

// mayAccept is the part of accepts that reads no statistics.
func (f *filter) mayAccept(item catalog.Item, flags candidateFilter) bool {
	return (f.radio == nil || f.radio.isReachable(item)) && f.matcher.mayMatch(item) &&
		f.acceptsArtist(f.catalog.Artist(item), flags) && !f.excluded[f.catalog.Canonical(item)]
}

// acceptsArtist reports whether any item of artist could be accepted.
func (f *filter) acceptsArtist(artist catalog.Artist, flags candidateFilter) bool {
	return (f.theme == nil || f.theme.Contains(artist)) && f.matcher.mayMatchArtist(artist) &&
		!f.artistCap.isReached(artist) && (flags&radioArtistOnly == 0 || artist == f.Radio.Artist)
}

// acceptsCredits reports whether item satisfies the constraints that require parsing its credits.
func (f *filter) acceptsCredits(item catalog.Item) bool {
	return !f.artistCap.isReachedByAnyCredit(item) && !f.Rules.isBlockedByName(item) && f.matcher.matchesCredits(item)
}

func (f *filter) isWithinNoRepeatWindow(at int64) bool {
	return at != 0 && max(f.now-at, at-f.now) < f.noRepeatMs
}

func (f *filter) isLikedAndRested(item catalog.Item) bool {
	const maxFatigue = 2
	return f.fatigue.getItemPenalty(item) < maxFatigue && f.isLiked(item)
}

// isForgotten reports whether item was once a favorite, and has been idle for unusually long.
func (f *filter) isForgotten(item catalog.Item, stats *listmodel.ItemStats) bool {
	return stats.LastPlayedAt != 0 && f.now-stats.LastPlayedAt >= f.forgottenAfterMs &&
		(stats.ListenCount() >= listmodel.MinForgottenListens && !f.isMostlySkipped(item) || f.isItemLiked(item))
}

// isInOtherLanguage keeps the translations of a site's pages out of a list, as it does out of a prediction of unseen pages.
func (f *filter) isInOtherLanguage(item catalog.Item) bool {
	return f.language != "" && cmp.Or(f.catalog.Language(item), f.language) != f.language
}

// isUnrequestedSpeech reports whether item is probably not music, and the user has not asked for it.
func (f *filter) isUnrequestedSpeech(item catalog.Item) bool {
	isRequested := len(f.Filter.Artists)+len(f.Filter.Tags) > 0 || f.radio != nil && f.radio.isSeedArtistOrTag(item)
	return !isRequested && f.stats.IsProbablySpeech(item) && !f.isLiked(item)
}

// exclude rejects item and its copies for the remainder of the list.
func (f *filter) exclude(item catalog.Item) { f.excluded[f.catalog.Canonical(item)] = true }

// addRecommendation counts item against the limits.
func (f *filter) addRecommendation(item catalog.Item) {
	f.exclude(item)
	f.artistCap.addCredits(item)
	f.remainingMs -= f.getDurationMs(item)
}
