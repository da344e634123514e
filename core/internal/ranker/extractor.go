package ranker

import (
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/internal/userstate"
)

// A retrieval feature is log-transformed, and starts to rise at about 1/gain.
var retrievalGains = [retrievalFeatureCount]float32{
	globalNext: 100, globalNextAtLag2: 100, globalNextSum: 100,
	globalCooccurrence: 200, globalCooccurrenceSum: 200, globalCooccurrenceCount: 3, globalTwoHop: 500, globalExpansion: 1000,
	userNext: 30, userNextCount: 2, userNextRecency: 8, userNextListen: 30, userLookahead: 30, userMatchLength: 6, userAligned: 50,
	userCooccurrence: 100, userCooccurrenceSum: 100, userContextOverlap: 20, userNextAfterArtist: 30,
	globalRelated: 20, globalRelatedSum: 10, globalRelatedCount: 3, globalRelatedExpansion: 100,
}

// An extractor is the feature stage. Its multipliers and divisors only scale each feature to about [0, 2].
type extractor struct {
	state      *userstate.State
	catalog    *catalog.Catalog
	context    *requestContext
	candidates *candidateSet
	vector     featureVector
}

// newExtractor returns an extractor that reads the latest outputs of r.
func newExtractor(r *retriever) *extractor {
	return &extractor{state: r.state, catalog: r.catalog, context: &r.context, candidates: &r.candidates}
}

// extractFeatures returns the sparse feature vector of c, which is valid until the next call.
func (e *extractor) extractFeatures(c *candidate) []featureValue {
	vector := &e.vector
	e.setRetrievalFeatures(c)
	if e.catalog.InTable(c.item) {
		e.addGlobalFeatures(c)
	}
	stats := e.state.GetItemStats(c.item)
	if stats.ListenCount > 0 {
		e.addListenFeatures(stats)
	}
	if stats.SkipCount > 0 {
		e.addSkipFeatures(stats)
	}
	artist := e.catalog.Artist(c.item)
	scores := e.candidates.getOrAddArtist(artist)
	cache := e.candidates.getArtistCache(scores)
	if cache.artistFeatures.isComputed {
		vector.addGroup(&cache.artistFeatures)
	} else if start := vector.length; artist != catalog.None {
		e.addArtistFeatures(scores)
		vector.saveGroup(start, &cache.artistFeatures)
	}
	if e.context.lastAlbum != catalog.None && artist == e.context.lastPlay.Artist {
		e.addAlbumFeatures(c.item)
	}
	if e.catalog.ArtistCount()+e.catalog.TagCount() > 0 {
		e.addContentFeatures(c.item, cache)
	}
	return vector.values[:vector.length]
}

// setRetrievalFeatures starts the vector. It is unrolled, because in WebAssembly an iteration costs as much as a feature.
func (e *extractor) setRetrievalFeatures(c *candidate) {
	const divisor, last = 5, retrievalFeatureCount - 1
	vector, length := &e.vector, uint8(0)
	f := feature(0)
	for ; f <= last-3; f += 4 {
		length = vector.put(length, f, quantizeLog(retrievalGains[f]*c.features[f], divisor))
		length = vector.put(length, f+1, quantizeLog(retrievalGains[f+1]*c.features[f+1], divisor))
		length = vector.put(length, f+2, quantizeLog(retrievalGains[f+2]*c.features[f+2], divisor))
		length = vector.put(length, f+3, quantizeLog(retrievalGains[f+3]*c.features[f+3], divisor))
	}
	for ; f <= last; f++ {
		length = vector.put(length, f, quantizeLog(retrievalGains[f]*c.features[f], divisor))
	}
	vector.length = length
}

func (e *extractor) addGlobalFeatures(c *candidate) {
	vector, t := &e.vector, e.catalog.Table
	vector.addLog(popularity, float32(t.Popularity[c.item]), 6)
	transitions := e.catalog.TransitionStats(c.item)
	vector.addValue(maxOutgoingWeight, transitions.Out)
	vector.addValue(maxIncomingShare, transitions.In)
	if c.features[globalCooccurrence] > 0 {
		vector.addLog(globalPrevious, 100*t.Next.Weight(int(c.item), int(e.context.lastPlay.Item)), 5)
	}
}

func (e *extractor) addListenFeatures(stats *userstate.ItemStats) {
	vector, context := &e.vector, e.context
	vector.addValue(hasListens, 1)
	vector.addLog(organicListenCount, float32(stats.OrganicListenCount), 4)
	vector.addLog(shortTermCount, 4*stats.GetDecayedCount(userstate.ShortTerm, context.at), 3)
	vector.addLog(mediumTermCount, 4*stats.GetDecayedCount(userstate.MediumTerm, context.at), 4)
	vector.addLog(longTermCount, 2*stats.GetDecayedCount(userstate.LongTerm, context.at), 4)
	if stats.LastListen == userstate.NoIndex {
		return
	}
	lag := context.nextIndex - stats.LastListen
	vector.addValue(recencyInPlays, 1.5-userstate.ScaleDistance(lag))
	vector.addValue(recencyInTime, 1.5-fastmath.Log2p(float32(max(context.at-stats.LastListenAt, 0))/decay.HourMs)/9)
	vector.addValue(isAtLag1, fastmath.Indicator(lag == 1))
	vector.addValue(isAtLag2, fastmath.Indicator(lag == 2))
	vector.addValue(inSession, fastmath.Indicator(stats.LastListen >= context.sessionStart))
	vector.addValue(recencyInLast16, 1-float32(lag)/16)
	if last := &context.lastPlay; lag > 1 {
		vector.addValue(firstPlayProximity, computeProximity(stats.FirstPlay, e.state.GetItemStats(last.Item).FirstPlay))
		if last.PreviousOfItem != userstate.NoIndex {
			vector.addValue(lastPlayProximity, computeProximity(stats.LastListen, last.PreviousOfItem))
		}
	}
	vector.addLog(unpredictedCount, 4*stats.UnpredictedCount, 4)
	if context.sessionStart == context.nextIndex {
		vector.addLog(sessionStartCount, float32(stats.SessionStartCount), 2)
	}
}

// computeProximity is 1 if a equals b, and falls to 0 at a distance of about 1,000 plays.
func computeProximity(a, b userstate.Index) float32 {
	return 1 - userstate.ScaleDistance(max(a-b, b-a))
}

func (e *extractor) addSkipFeatures(stats *userstate.ItemStats) {
	vector := &e.vector
	vector.addValue(skipRatio, 2*stats.SkipCount/(stats.SkipCount+float32(stats.OrganicListenCount)+1))
	vector.addValue(skipPenalty, 2*stats.SkipPenalty)
	if index := stats.LastPlay(); index >= e.context.sessionStart && e.state.Plays()[index].Skip {
		vector.addValue(skipRecency, 1-userstate.ScaleDistance(e.context.nextIndex-index))
	}
}

func (e *extractor) addArtistFeatures(scores *artistScores) {
	vector, context, artist := &e.vector, e.context, scores.artist
	stats := e.state.GetArtistStats(artist)
	vector.addValue(sameArtist, fastmath.Indicator(artist == context.lastPlay.Artist && !context.lastPlay.Skip))
	vector.addLog(artistInterest, 10*scores.interest, 4)
	vector.addLog(artistUserCooccurrence, 50*scores.userCooccurrence, 5)
	vector.addLog(artistUserNext, 20*scores.userNext, 4)
	vector.addLog(artistGlobalCooccurrence, 200*scores.globalCooccurrence, 4)
	vector.addLog(artistShortTermCount, 2*stats.GetDecayedCount(userstate.ShortTerm, context.at), 5)
	vector.addLog(artistLongTermCount, stats.GetDecayedCount(userstate.LongTerm, context.at), 7)
	if stats.LastListen != userstate.NoIndex {
		vector.addValue(artistRecency, 1.5-userstate.ScaleDistance(context.nextIndex-stats.LastListen))
	}
	vector.addValue(artistSkipPenalty, 2*stats.SkipPenalty)
}

// addAlbumFeatures is for an item by the last play's artist.
func (e *extractor) addAlbumFeatures(item catalog.Item) {
	if e.catalog.Album(item) == e.context.lastAlbum {
		e.vector.addValue(sameAlbum, 1)
		e.vector.addValue(nextOnAlbum, fastmath.Indicator(e.context.isNextOnAlbum(e.catalog.TrackNumber(item))))
	}
}

// addContentFeatures adds the features of the artist and the tags of item. It reuses
// those in cache if the artist's previous candidate had the same tags.
func (e *extractor) addContentFeatures(item catalog.Item, cache *artistCache) {
	vector := &e.vector
	itemTags, artistTags := e.catalog.Tags(item)
	if cache.contentFeatures.isComputed && slices.Equal(itemTags, cache.itemTags) {
		vector.addGroup(&cache.contentFeatures)
		return
	}
	start := vector.length
	artistAffinity, tagAffinity := e.state.Profile().ComputeAffinity(item)
	vector.addValue(profileArtist, artistAffinity)
	vector.addValue(profileTags, tagAffinity)

	tagInterests, totalInterest := e.candidates.tagInterests, float32(0)
	for _, tag := range itemTags {
		totalInterest += tagInterests[tag]
	}
	for _, tag := range artistTags {
		totalInterest += tagInterests[tag]
	}
	vector.addLog(sharedTags, 8*totalInterest/float32(len(itemTags)+len(artistTags)+1), 3)
	vector.saveGroup(start, &cache.contentFeatures)
	cache.itemTags = itemTags
}
