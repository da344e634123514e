package rerank

import (
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/listmodel"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/core/track"
)

// The thresholds of what each cause claims. docs/lists.md states them. A listen is one that the user chose.
const (
	minSequenceCount, maxSequenceLag = 3, 3

	minFavoriteListens, minFavoriteDays = 5, 3
	favoriteWindowMs                    = 180 * decay.DayMs
	recentWindowMs                      = 14 * decay.DayMs

	minArtistListens, minAlbumListens = 2, 2
)

// confirmCause returns the reason for cause, with the item or concept that it refers to, if the
// history confirms its claim. An unconfirmed claim about the item's own listens falls back to a weaker one.
func (e *explainer) confirmCause(cause mix.Cause, item catalog.Item) (reason Reason, isConfirmed bool) {
	c, artist := e.catalog, e.catalog.Artist(item)
	reason = Reason{Cause: cause, Source: catalog.None, Concept: noConcept}
	switch cause {
	case mix.OwnSequence:
		counts := e.countPredecessors(item)
		return e.findSource(reason, func(source catalog.Item) bool { return counts[c.Canonical(source)] >= minSequenceCount })
	case mix.SameArtist:
		return e.findSource(reason, func(source catalog.Item) bool { return artist != catalog.None && c.Artist(source) == artist })
	case mix.SameAlbum:
		return e.findSource(reason, func(source catalog.Item) bool {
			return c.Album(item) != catalog.None && c.Album(source) == c.Album(item)
		})
	case mix.CrowdSequence:
		links, _ := e.predictions.GetLinks(item)
		reason.Source = links.TableSeed
		return reason, links.Table > 0
	case mix.RelatedArtist:
		_, links := e.predictions.GetLinks(item)
		reason.Source = links.TableSeed
		return reason, links.Table > 0 && c.Artist(links.TableSeed) != artist
	case mix.Favorite, mix.Recent:
		reason.Cause, isConfirmed = e.classifyListens(cause, item)
		return reason, isConfirmed
	case mix.LikedArtist:
		reason.Concept = newArtistConcept(artist)
		return reason, e.stats.ArtistListenCount(artist) >= minArtistListens && !e.Rules.isSuppressed(reason.Concept)
	case mix.LikedAlbum:
		return reason, e.stats.AlbumListenCount(c.Album(item))-e.stats.Item(item).ListenCount() >= minAlbumListens
	case mix.LikedTags:
		return e.findTag(reason, item, e.getTagAffinity)
	case mix.Liked:
		reason.Concept, isConfirmed = e.findLike(item)
		return reason, isConfirmed
	case mix.NearRadio:
		return e.findRadioLink(reason, item), true
	case mix.Popular:
		return reason, c.Popularity(item) > 0
	}
	return reason, cause == mix.LongUnplayed // the filter has confirmed it
}

// findSource sets the source of reason to the latest listen or queued item of the session that matches.
func (e *explainer) findSource(reason Reason, matches func(source catalog.Item) bool) (Reason, bool) {
	for _, event := range slices.Backward(takeLast(e.session, listmodel.MaxContextLength)) {
		if !event.Skip && matches(event.Item) {
			reason.Source = event.Item
			return reason, true
		}
	}
	return reason, false
}

// countPredecessors returns, by canonical item, how many of the latest listens of item closely follow a listen of it.
// It counts only the items of the session's context.
func (e *explainer) countPredecessors(item catalog.Item) map[catalog.Item]int {
	const maxOccurrenceCount = 100
	counts, events, occurrenceCount := map[catalog.Item]int{}, e.stats.Events(), 0
	var buffer [listmodel.MaxContextLength]catalog.Item
	sources := buffer[:0]
	for _, event := range takeLast(e.session, listmodel.MaxContextLength) {
		sources = append(sources, e.catalog.Canonical(event.Item))
	}
	for i := range e.stats.Occurrences(item) {
		var counted [maxSequenceLag]catalog.Item
		countedLength := 0
		for j := max(i-maxSequenceLag, 0); j < i && events[i].IsOrganicListen(); j++ {
			source := e.catalog.Canonical(events[j].Item)
			isClose := !events[j].Skip && events[i].At-events[j].At <= track.SessionGapMs
			if isClose && slices.Contains(sources, source) && !slices.Contains(counted[:countedLength], source) {
				counts[source]++
				counted[countedLength], countedLength = source, countedLength+1
			}
		}
		if occurrenceCount++; occurrenceCount == maxOccurrenceCount {
			break
		}
	}
	return counts
}

// classifyListens returns preferred if it is true of item, or else the strongest true cause of Favorite, Recent and Heard.
func (e *explainer) classifyListens(preferred mix.Cause, item catalog.Item) (cause mix.Cause, isConfirmed bool) {
	stats, events := e.stats.Item(item), e.stats.Events()
	var isRecent bool
	listenCount, dayCount, previousAt := 0, 0, int64(0)
	for i := range e.stats.Occurrences(item) {
		ageMs := e.At - events[i].At
		if ageMs > favoriteWindowMs || listenCount >= minFavoriteListens && dayCount >= minFavoriteDays {
			break
		}
		if events[i].IsOrganicListen() {
			if listenCount++; dayCount == 0 || previousAt-events[i].At >= decay.DayMs {
				dayCount, previousAt = dayCount+1, events[i].At
			}
			isRecent = isRecent || ageMs <= recentWindowMs
		}
	}
	isFavorite := listenCount >= minFavoriteListens && dayCount >= minFavoriteDays
	if stats.LibraryPlayedAt != 0 {
		ageMs := e.At - stats.LibraryPlayedAt
		isRecent = isRecent || ageMs <= recentWindowMs
		isFavorite = isFavorite || stats.LibraryPlayCount >= minFavoriteListens && ageMs <= favoriteWindowMs
	}
	switch {
	case isRecent && (preferred == mix.Recent || !isFavorite):
		return mix.Recent, true
	case isFavorite:
		return mix.Favorite, true
	}
	return mix.Heard, stats.ListenCount() > 0
}

func (e *explainer) getTagAffinity(tag catalog.Tag) float32 {
	concept := newTagConcept(tag)
	if e.Rules.isSuppressed(concept) {
		return e.Profile.Weight(concept)
	}
	return max(e.Profile.Persistence(concept), e.stats.LibraryTagAffinity(tag))
}

// findTag sets the concept of reason to the tag of item with the highest value, if that is positive.
func (e *explainer) findTag(reason Reason, item catalog.Item, getValue func(catalog.Tag) float32) (Reason, bool) {
	var bestValue float32
	for tag := range e.catalog.AllTags(item) {
		if value := getValue(tag); value > bestValue {
			reason.Concept, bestValue = newTagConcept(tag), value
		}
	}
	return reason, reason.Concept != noConcept
}

// findRadioLink sets the subject of reason to the item's strongest link to the radio.
func (e *explainer) findRadioLink(reason Reason, item catalog.Item) Reason {
	byItem, byArtist, byTags := e.radio.computeComponents(item)
	switch {
	case e.Radio.Tag != catalog.None:
		reason.Concept = newTagConcept(e.Radio.Tag)
	case e.Radio.Artist != catalog.None:
		reason.Concept = newArtistConcept(e.Radio.Artist)
	case byTags > max(byItem.score, byArtist.score):
		reason, _ = e.findTag(reason, item, e.radio.tagFractions.Get)
	case byItem.score > byArtist.score:
		reason.Source = byItem.seed
	default:
		reason.Source = byArtist.seed
	}
	return reason
}
