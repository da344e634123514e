package ranker

import "github.com/ebb/ebb/core/internal/fastmath"

// A feature identifies one per-candidate input of the network. Weights are stored by
// index: after any change to the features, increment featureRevision, and convert older weights in migration.go.
type feature uint8

// The retrieval features, which the retriever accumulates for every candidate.
const (
	globalNext              feature = iota // the weight in the table's Next row of the last play
	globalNextAtLag2                       // and of the play before it
	globalNextSum                          // Eq. 4 over the Next rows
	globalCooccurrence                     // the weight in the Near row of the last play
	globalCooccurrenceSum                  // Eq. 4 over the Near rows
	globalCooccurrenceCount                // the number of the last session's Near rows that contain the item
	globalTwoHop                           // the last play's Near row, multiplied by the Next rows
	globalExpansion                        // the Near rows of the strongest candidates
	userNext                               // the item directly followed past occurrences of the last item
	userNextCount                          // the number of those occurrences
	userNextRecency                        // the reciprocal rank of the newest one
	userNextListen                         // it was the first listen after an occurrence, ignoring skips
	userLookahead                          // it came 2 or 3 plays after an occurrence
	userMatchLength                        // the number of plays before an occurrence that match the context
	userAligned                            // Eq. 4 over the item j plays after each occurrence of the item at lag j
	userCooccurrence                       // it was in the window around an occurrence of the last item
	userCooccurrenceSum                    // Eq. 4 over the windows of all context items
	userContextOverlap                     // it was in windows that share many items with the context
	userNextAfterArtist                    // it directly followed a play of the last artist
	globalRelated                          // the weight in the Related row of the last play
	globalRelatedSum                       // Eq. 4 over the Related rows
	globalRelatedCount                     // the number of the last session's Related rows that contain the item
	globalRelatedExpansion                 // the Related rows of the strongest candidates
	retrievalFeatureCount
)

// The features that the extractor computes for scored candidates only.
const (
	outsideOption feature = retrievalFeatureCount + iota // marks the pseudo-item for all items outside the top candidates

	popularity
	globalPrevious    // the weight of the reverse transition, from the item to the last item
	maxOutgoingWeight // high if the item has a usual successor
	maxIncomingShare  // high if it has a usual predecessor, and so does not start an album

	hasListens
	organicListenCount
	shortTermCount
	mediumTermCount
	longTermCount
	recencyInPlays
	recencyInTime
	isAtLag1
	isAtLag2
	inSession
	recencyInLast16
	lastPlayProximity  // of its last listen to the last item's previous play
	firstPlayProximity // of its first play to the last item's first play
	unpredictedCount   // recent listens that no transition predicted
	sessionStartCount

	sameArtist
	artistInterest
	artistUserCooccurrence
	artistUserNext
	artistGlobalCooccurrence
	artistShortTermCount
	artistLongTermCount
	artistRecency

	sameAlbum
	nextOnAlbum
	profileArtist

	// The monotone-constrained features bypass the hidden layer: see monotoneBounds.
	sharedTags
	profileTags
	skipRatio
	skipPenalty
	skipRecency
	artistSkipPenalty

	featureCount
)

const firstMonotoneFeature = sharedTags

// monotoneBounds fixes the sign and the minimum magnitude of each monotone-constrained feature's weight.
// Unconstrained, the network ranks a skipped track above one with no recent play: accurate, but undesirable.
var monotoneBounds = [featureCount]float32{
	sharedTags: 0.5, profileTags: 0.1,
	skipRatio: -0.2, skipPenalty: -0.5, skipRecency: -0.5, artistSkipPenalty: -0.5,
}

// A featureValue is one element of a sparse feature vector. Most features are zero for most candidates, and are omitted.
type featureValue struct {
	feature   feature
	quantized uint8 // in units of 1/quantizationScale
}

const quantizationScale = 96

var dequantizationTable = func() (values [256]float32) {
	for quantized := range values {
		values[quantized] = float32(quantized) * (1.0 / quantizationScale)
	}
	return values
}()

func (v featureValue) dequantize() float32 { return dequantizationTable[v.quantized] }

var outsideOptionFeatures = []featureValue{{outsideOption, quantizationScale}}

// A featureVector is the buffer in which one candidate's nonzero features are collected.
type featureVector struct {
	values [256 + maxGroupLength]featureValue // any uint8 is a valid index, which eliminates bounds checks
	length uint8
}

func (v *featureVector) addValue(f feature, value float32) {
	v.length = v.put(v.length, f, int64(value*quantizationScale+0.5))
}

// addLog adds log2(1+x)/divisor.
func (v *featureVector) addLog(f feature, x float32, divisor int64) {
	v.length = v.put(v.length, f, quantizeLog(x, divisor))
}

// quantizeLog computes log2(1+x)/divisor in fixed point.
func quantizeLog(x float32, divisor int64) int64 {
	const shift = fastmath.FractionBits + 16
	return (fastmath.FixedLog2p(x)*(quantizationScale<<16/divisor) + 1<<(shift-1)) >> shift
}

// put writes at index, and returns the next one. It advances only for a nonzero value: a branch on zero would be unpredictable.
func (v *featureVector) put(index uint8, f feature, quantized int64) uint8 {
	clamped := min(max(quantized, 0), 255)
	v.values[index] = featureValue{f, uint8(clamped)}
	return index + uint8(min(clamped, 1))
}

const maxGroupLength = 12

// A featureGroup is a part of a feature vector that several candidates share.
type featureGroup struct {
	values     [maxGroupLength]featureValue
	length     uint8
	isComputed bool
}

// saveGroup copies the features from index start on to group.
func (v *featureVector) saveGroup(start uint8, group *featureGroup) {
	group.values, group.length, group.isComputed = [maxGroupLength]featureValue(v.values[start:]), v.length-start, true
}

func (v *featureVector) addGroup(group *featureGroup) {
	*(*[maxGroupLength]featureValue)(v.values[v.length:]) = group.values
	v.length += group.length
}
