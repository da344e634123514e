package ranker

import (
	"math"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/internal/topk"
)

const (
	hardNegativeCount    = 12 // the non-targets with the highest retrieval scores
	sampledNegativeCount = 12 // a uniform sample of the other top candidates
	maxExampleItems      = 2 + hardNegativeCount + sampledNegativeCount
)

// A trainingExample is one listen with its negatives. Its items are, in order: the outside
// option, the target if it is a top candidate, the hard negatives, and the sampled negatives.
type trainingExample struct {
	context            contextFeatures
	features           []featureValue // the items' feature vectors, concatenated
	endOffsets         []uint16       // by item, into features
	targetIndex        int            // 0, the outside option, if the target is not a top candidate
	firstSampledIndex  int
	samplingCorrection float32 // the log of the number of candidates that each sampled negative represents
}

func (e *trainingExample) addItem(features []featureValue) {
	e.features = append(e.features, features...)
	e.endOffsets = append(e.endOffsets, uint16(len(e.features)))
}

// getFeatures returns the feature vector of the item at index.
func (e *trainingExample) getFeatures(index int) []featureValue {
	if index == 0 {
		return e.features[:e.endOffsets[0]]
	}
	return e.features[e.endOffsets[index-1]:e.endOffsets[index]]
}

// buildExample returns the training example for event, which t.state must not have
// observed yet: its target, and up to 12 hard and 12 sampled negatives.
func (t *trainer) buildExample(weights *Weights, event catalog.Event) trainingExample {
	t.retriever.generateCandidates(weights, event.At)
	negatives, _ := t.retriever.selectTopCandidates()
	candidates := t.retriever.candidates.items

	example := trainingExample{context: t.retriever.context.features, features: t.buffer[:0], endOffsets: make([]uint16, 0, maxExampleItems)}
	addCandidate := func(key topk.Key) { example.addItem(t.extractor.extractFeatures(&candidates[key.Index()])) }
	example.addItem(outsideOptionFeatures)
	if i := slices.IndexFunc(negatives, func(key topk.Key) bool { return candidates[key.Index()].item == event.Item }); i >= 0 {
		addCandidate(negatives[i])
		example.targetIndex = 1
		negatives[i] = negatives[0]
		negatives = negatives[1:]
	}
	hardNegatives := topk.Select(negatives, hardNegativeCount)
	for _, key := range hardNegatives {
		addCandidate(key)
	}
	example.firstSampledIndex = len(example.endOffsets)
	remaining := negatives[len(hardNegatives):]
	for i := range min(sampledNegativeCount, len(remaining)) {
		k := i + t.rng.IntN(len(remaining)-i)
		remaining[i], remaining[k] = remaining[k], remaining[i]
		addCandidate(remaining[i])
	}
	example.samplingCorrection = float32(math.Log(max(float64(len(remaining))/float64(sampledNegativeCount), 1)))
	t.buffer, example.features = example.features, slices.Clone(example.features)
	return example
}

// A fifth of a prior's examples come from short segments of a history, each
// replayed from an empty state, so that the prior also serves cold-start users.
const (
	coldStartDivisor   = 5
	segmentLength      = 30 // events
	examplesPerSegment = 3  // on average
)

// sampleExamples observes events, and returns examples for up to count of their organic listens.
func (t *trainer) sampleExamples(weights *Weights, events []catalog.Event, count int) []trainingExample {
	listenCount := 0
	for _, event := range events {
		if event.IsOrganicListen() {
			listenCount++
		}
	}
	count = min(count, listenCount)

	var examples []trainingExample
	for range count / coldStartDivisor / examplesPerSegment {
		start := t.rng.IntN(len(events))
		for _, event := range events[start:min(start+segmentLength, len(events))] {
			if event.IsOrganicListen() && t.rng.IntN(segmentLength) < examplesPerSegment {
				examples = append(examples, t.buildExample(weights, event))
			}
			t.state.ObserveTentative(event)
		}
		t.state.Rollback()
	}

	// Selection sampling: each listen is selected with probability missingCount/listenCount.
	missingCount := count - len(examples)
	for _, event := range events {
		if event.IsOrganicListen() {
			if t.rng.IntN(listenCount) < missingCount {
				examples = append(examples, t.buildExample(weights, event))
				missingCount--
			}
			listenCount--
		}
		t.state.Observe(event)
	}
	return examples
}
