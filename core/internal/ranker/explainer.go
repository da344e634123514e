package ranker

import (
	"cmp"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/userstate"
)

// A causeGroup is the features that are reported as one cause.
type causeGroup struct {
	cause    model.Cause
	features []feature
	// computeLink returns the strength with which the context play at lag leads
	// to item. It is nil if the cause has no source item.
	computeLink func(e *explainer, lag int, item catalog.Item) float32
}

// The order of causeGroups breaks ties between equal shares.
var causeGroups = [...]causeGroup{
	{model.OwnSequence, []feature{
		userNext, userNextCount, userNextRecency, userNextListen, userLookahead, userMatchLength,
		userAligned, userCooccurrence, userCooccurrenceSum, userContextOverlap,
	}, (*explainer).computeUserLink},
	{model.CrowdSequence, []feature{
		globalNext, globalNextAtLag2, globalNextSum, globalCooccurrence, globalCooccurrenceSum,
		globalCooccurrenceCount, globalTwoHop, globalExpansion, globalPrevious,
		globalRelated, globalRelatedSum, globalRelatedCount, globalRelatedExpansion,
	}, (*explainer).computeGlobalLink},
	{model.SameArtist, []feature{sameArtist, artistInterest}, (*explainer).computeSameArtistLink},
	{model.RelatedArtist, []feature{
		artistUserCooccurrence, artistUserNext, artistGlobalCooccurrence, userNextAfterArtist,
	}, (*explainer).computeRelatedArtistLink},
	{model.SameAlbum, []feature{sameAlbum, nextOnAlbum}, (*explainer).computeAlbumLink},
	{model.Favorite, []feature{organicListenCount, longTermCount, mediumTermCount, unpredictedCount, sessionStartCount}, nil},
	{model.Recent, []feature{shortTermCount, recencyInPlays, recencyInTime, isAtLag1, isAtLag2, inSession, recencyInLast16}, nil},
	{model.LikedArtist, []feature{artistShortTermCount, artistLongTermCount, artistRecency, profileArtist}, nil},
	{model.LikedTags, []feature{profileTags, sharedTags}, nil},
	{model.Popular, []feature{popularity}, nil},
}

// An explainer is the explanation stage. It attributes a score by ablation:
// a cause contributes the amount by which the score falls without its features.
type explainer struct {
	state   *userstate.State
	catalog *catalog.Catalog
	scorer  *scorer
}

// attributeScore returns the positive contributions to the score of item, whose vector is features, largest first.
func (e *explainer) attributeScore(weights *Weights, item catalog.Item, features []featureValue) []model.Contribution {
	var contributions []model.Contribution
	score, total := e.scorer.computeScore(features), float32(0)
	for _, group := range &causeGroups {
		ablated := removeFeatures(features, group.features)
		if len(ablated) == len(features) {
			continue
		}
		delta := score - e.scorer.computeScore(ablated)
		if source, ok := e.findSource(weights, group, item); delta > 0 && ok {
			contributions = append(contributions, model.Contribution{Cause: group.cause, Source: source, Share: delta})
			total += delta
		}
	}
	for i := range contributions {
		contributions[i].Share /= total
	}
	slices.SortStableFunc(contributions, func(a, b model.Contribution) int { return cmp.Compare(b.Share, a.Share) })
	return contributions
}

// removeFeatures returns a copy of vector without the features in removed.
func removeFeatures(vector []featureValue, removed []feature) []featureValue {
	return slices.DeleteFunc(slices.Clone(vector), func(value featureValue) bool { return slices.Contains(removed, value.feature) })
}

// findSource returns the context item with the greatest interest-weighted link
// to item. ok is false if group requires a source and no context item has a link.
func (e *explainer) findSource(weights *Weights, group causeGroup, item catalog.Item) (source catalog.Item, ok bool) {
	source = catalog.None
	if group.computeLink == nil {
		return source, true
	}
	maxWeight := float32(0)
	for lag := 1; lag <= getContextLength(e.state); lag++ {
		if weight := computeInterest(e.state, weights, lag) * group.computeLink(e, lag, item); weight > maxWeight {
			source, maxWeight = e.state.GetRecentPlay(lag).Item, weight
		}
	}
	return source, maxWeight > 0
}

func (e *explainer) computeUserLink(lag int, item catalog.Item) (link float32) {
	var buffer occurrenceBuffer
	for _, past := range findOccurrences(e.state, lag, &buffer) {
		window, center := getSessionWindow(e.state.Plays(), past.index)
		for i, play := range window {
			// A direct successor is stronger evidence than a co-occurrence.
			weight := distanceWeights[i-center+windowRadius] + fastmath.Indicator(i == center+1)
			link += past.share * play.Weight() * weight * fastmath.Indicator(play.Item == item && !play.Chosen)
		}
	}
	return link
}

func (e *explainer) computeGlobalLink(lag int, item catalog.Item) float32 {
	t, source := e.catalog.Table, int(e.state.GetRecentPlay(lag).Item)
	return t.Next.Weight(source, int(item)) + t.Near.Weight(source, int(item)) + relatedScale*t.Related.Weight(source, int(item))
}

func (e *explainer) computeSameArtistLink(lag int, item catalog.Item) float32 {
	source := e.state.GetRecentPlay(lag)
	return fastmath.Indicator(source.Artist == e.catalog.Artist(item) && !source.Skip)
}

// computeRelatedArtistLink sums the two artists' co-occurrence in the table and in the user's history.
func (e *explainer) computeRelatedArtistLink(lag int, item catalog.Item) float32 {
	source, artist := e.state.GetRecentPlay(lag), e.catalog.Artist(item)
	if source.Artist == artist || source.Artist == catalog.None {
		return 0
	}
	link := e.catalog.Table.ArtistNear.Weight(int(source.Artist), int(artist))
	plays, index := e.state.Plays(), source.PreviousOfArtist
	for rank := 0; rank < maxArtistOccurrences && index != userstate.NoIndex; rank, index = rank+1, plays[index].PreviousOfArtist {
		window, _ := getSessionWindow(plays, index)
		for _, play := range window {
			link += fastmath.Indicator(play.Artist == artist && !play.Chosen && !play.Skip) / (maxArtistOccurrences * windowRadius)
		}
	}
	return link
}

func (e *explainer) computeAlbumLink(lag int, item catalog.Item) float32 {
	return fastmath.Indicator(e.catalog.Album(e.state.GetRecentPlay(lag).Item) == e.catalog.Album(item))
}
