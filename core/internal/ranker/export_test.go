package ranker

import (
	"math"
	"slices"
)

// An Ablation is a group of candidate features, or a range of context features, that are removed together.
type Ablation struct {
	Name                     string
	features                 []feature
	contextStart, contextEnd int
}

// Ablations covers every candidate feature except outsideOption.
var Ablations = []Ablation{
	{Name: "nothing"},
	{Name: "user-next", features: []feature{userNext, userNextCount, userNextRecency, userNextListen, userLookahead, userMatchLength, userAligned}},
	{Name: "user-cooccurrence", features: []feature{userCooccurrence, userCooccurrenceSum, userContextOverlap, lastPlayProximity, firstPlayProximity}},
	{Name: "global-next", features: []feature{globalNext, globalNextAtLag2, globalNextSum, globalPrevious}},
	{Name: "global-cooccurrence", features: []feature{globalCooccurrence, globalCooccurrenceSum, globalCooccurrenceCount}},
	{Name: "global-two-hop", features: []feature{globalTwoHop, globalExpansion}},
	{Name: "global-related", features: []feature{globalRelated, globalRelatedSum, globalRelatedCount, globalRelatedExpansion}},
	{Name: "popularity-and-transition-stats", features: []feature{popularity, maxOutgoingWeight, maxIncomingShare}},
	{Name: "counts", features: []feature{
		hasListens, organicListenCount, shortTermCount, mediumTermCount, longTermCount, unpredictedCount, sessionStartCount,
	}},
	{Name: "recency", features: []feature{recencyInPlays, recencyInTime, isAtLag1, isAtLag2, inSession, recencyInLast16}},
	{Name: "skips", features: []feature{skipRatio, skipPenalty, skipRecency, artistSkipPenalty}},
	{Name: "artist", features: []feature{
		sameArtist, artistInterest, artistUserCooccurrence, artistUserNext, artistGlobalCooccurrence,
		userNextAfterArtist, artistShortTermCount, artistLongTermCount, artistRecency,
	}},
	{Name: "album", features: []feature{sameAlbum, nextOnAlbum}},
	{Name: "shared-tags", features: []feature{sharedTags}},
	{Name: "profile", features: []feature{profileArtist, profileTags}},
	{Name: "transition-rates", contextStart: firstTransitionRate, contextEnd: contextFeatureCount},
}

// RemoveFeatures returns a copy of sets without the features of a.
func (a Ablation) RemoveFeatures(sets []ExampleSet) []ExampleSet {
	var result ExampleSet
	for _, set := range sets {
		for _, original := range set.examples {
			example := original
			example.features, example.endOffsets = nil, nil
			clear(example.context[a.contextStart:a.contextEnd])
			for i := range original.endOffsets {
				example.addItem(removeFeatures(original.getFeatures(i), a.features))
			}
			result.examples = append(result.examples, example)
		}
	}
	return []ExampleSet{result}
}

// ComputeLoss returns the mean cross-entropy of sets, in bits.
func (w *Weights) ComputeLoss(sets []ExampleSet) float64 {
	var pass forwardPass
	var bits, count float64
	for _, set := range sets {
		for _, example := range set.examples {
			bits -= math.Log2(float64(pass.computeProbabilities(w.network, &example)[example.targetIndex]))
			count++
		}
	}
	return bits / count
}

// FilterFirstListens returns the examples whose target is an unseen item and a top candidate.
func FilterFirstListens(sets []ExampleSet) []ExampleSet {
	isSeen := func(value featureValue) bool { return value.feature == hasListens }
	var result ExampleSet
	for _, set := range sets {
		for _, example := range set.examples {
			if example.targetIndex > 0 && !slices.ContainsFunc(example.getFeatures(example.targetIndex), isSeen) {
				result.examples = append(result.examples, example)
			}
		}
	}
	return []ExampleSet{result}
}
