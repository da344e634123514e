package rerank_test

import (
	"slices"
	"testing"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/rerank"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
)

// TestReasonsAreTrue replays each history, and checks every reason of every kind of list against docs/lists.md.
func TestReasonsAreTrue(t *testing.T) {
	published, histories := getDataset()
	causeCounts := map[mix.Cause]int{}
	for i, plays := range slices.Concat(histories, histories) {
		u := newTestUser(catalog.New(map[bool]*table.Table{true: published}[i < len(histories)]), nil, nil)
		u.addRule(history.Subject{Track: &plays[0].Track}, history.Like)
		for batch := range slices.Chunk(plays, len(plays)/12+1) {
			u.replay(batch)
			radio := withRadio(catalog.None, catalog.None, u.events[len(u.events)-1].Item)
			for _, option := range []requestOption{withKind(mix.Next), withKind(mix.Daily), withKind(mix.Forgotten), radio} {
				for _, recommendation := range u.buildList(20, option) {
					u.checkRecommendation(t, recommendation, causeCounts)
				}
			}
		}
	}
	for _, cause := range []mix.Cause{
		mix.OwnSequence, mix.CrowdSequence, mix.SameArtist, mix.RelatedArtist, mix.SameAlbum, mix.Favorite, mix.Recent,
		mix.Heard, mix.LikedArtist, mix.LikedAlbum, mix.LikedTags, mix.Popular, mix.Liked, mix.NearRadio, mix.LongUnplayed,
	} {
		if causeCounts[cause] == 0 {
			t.Errorf("no list has the cause %s, so its claim is untested", cause)
		}
	}
}

func (u *testUser) checkRecommendation(t *testing.T, recommendation rerank.Recommendation, causeCounts map[mix.Cause]int) {
	var totalShare float32
	for _, reason := range recommendation.Reasons {
		causeCounts[reason.Cause]++
		totalShare += reason.Share
		if !u.isTrueReason(reason, recommendation.Item) {
			t.Errorf("after %d events, reason %+v is false for item %d", len(u.events), reason, recommendation.Item)
		}
	}
	if totalShare > 1.001 || totalShare == 0 && !recommendation.Weak {
		t.Errorf("total share = %v, expected in (0, 1]: %+v", totalShare, recommendation)
	}
	if !(0 < recommendation.Probability && recommendation.Probability <= 1) {
		t.Errorf("probability is not in (0, 1]: %+v", recommendation)
	}
}

// findListens returns the organic listens of the last maxAgeDays days whose item matches.
func (u *testUser) findListens(maxAgeDays int64, matches func(catalog.Item) bool) []catalog.Event {
	return slices.DeleteFunc(slices.Clone(u.events), func(event catalog.Event) bool {
		return !event.IsOrganicListen() || u.now-event.At > maxAgeDays*decay.DayMs || !matches(event.Item)
	})
}

func (u *testUser) isTrueReason(reason rerank.Reason, item catalog.Item) bool {
	const allDays = 1 << 20
	source, conceptID := reason.Source, reason.Concept.ID
	isItem := func(other catalog.Item) bool { return other == item }
	isInSession := slices.ContainsFunc(catalog.FindOpenSession(u.events, u.now), func(event catalog.Event) bool { return event.Item == source })
	switch reason.Cause {
	case mix.OwnSequence:
		return isInSession && u.countSuccessions(source, item) >= 3
	case mix.CrowdSequence:
		return u.isSeen(source) && u.Table.Next.Weight(int(source), int(item))+u.Table.Near.Weight(int(source), int(item)) > 0
	case mix.SameArtist:
		return isInSession && u.Artist(source) == u.Artist(item)
	case mix.SameAlbum:
		return isInSession && u.Album(source) == u.Album(item)
	case mix.RelatedArtist:
		return u.isSeen(source) && u.Artist(source) != u.Artist(item) && u.Table.ArtistNear.Weight(int(u.Artist(source)), int(u.Artist(item))) > 0
	case mix.Favorite:
		listens := u.findListens(180, isItem)
		listenCount := len(listens)
		return listenCount >= 5 && len(slices.CompactFunc(listens, func(a, b catalog.Event) bool { return a.At/decay.DayMs == b.At/decay.DayMs })) >= 3
	case mix.Recent:
		return len(u.findListens(14, isItem)) > 0
	case mix.Heard:
		return len(u.findListens(allDays, isItem)) > 0
	case mix.LikedArtist:
		return conceptID == u.Artist(item) && len(u.findListens(allDays, u.matchArtist(conceptID))) >= 2
	case mix.LikedAlbum:
		return len(u.findListens(allDays, func(other catalog.Item) bool { return other != item && u.Album(other) == u.Album(item) })) >= 2
	case mix.LikedTags:
		return u.HasTag(item, conceptID) && len(u.findListens(366, u.matchTag(conceptID))) > 0
	case mix.Liked:
		return u.rules[0].Track.Key() == new(u.Track(item)).Key()
	case mix.NearRadio:
		seed := u.events[len(u.events)-1].Item
		return source == seed || reason.Concept.Kind == profile.Tag && u.HasTag(item, conceptID) && u.HasTag(seed, conceptID)
	case mix.LongUnplayed:
		return len(u.findListens(29, isItem)) == 0 && (len(u.findListens(allDays, isItem)) >= 4 || u.isTrueReason(rerank.Reason{Cause: mix.Liked}, item))
	}
	return reason.Cause == mix.Popular && u.Popularity(item) > 0
}

// countSuccessions returns the number of listens of item that come at most 3 plays after a listen of source.
func (u *testUser) countSuccessions(source, item catalog.Item) (count int) {
	for i, event := range u.events {
		isSource := func(other catalog.Event) bool {
			return other.Item == source && !other.Skip && event.At-other.At <= track.SessionGapMs
		}
		if event.Item == item && event.IsOrganicListen() && slices.ContainsFunc(u.events[max(i-3, 0):i], isSource) {
			count++
		}
	}
	return count
}
