package ranker

import "slices"

// Revision 1 lacks the retrieval features from firstRevision2Feature on.
const (
	firstRevision2Feature = int(globalRelated)
	revision2FeatureCount = int(retrievalFeatureCount) - firstRevision2Feature
)

// migrateRevision1 converts flattened weights of revision 1, which the first release stored in tables.
// The added features get zero weights, so every score is unchanged. It returns nil for a wrong length.
func migrateRevision1(values []float32) []float32 {
	const (
		inputLength   = (int(featureCount) - revision2FeatureCount) * hiddenSize
		contextLength = 4 * hiddenSize // bias, output, and two layers of linear weights
	)
	if len(values) != 1+inputLength+contextFeatureCount*contextLength {
		return nil
	}
	inputs, contexts := values[1:1+inputLength], values[1+inputLength:]
	migrated := slices.Concat([]float32{featureRevision},
		inputs[:firstRevision2Feature*hiddenSize], make([]float32, revision2FeatureCount*hiddenSize), inputs[firstRevision2Feature*hiddenSize:])
	for context := range slices.Chunk(contexts, contextLength) {
		// The last linear weights are unused padding.
		const offset = 2*hiddenSize + firstRevision2Feature
		migrated = append(migrated, slices.Concat(context[:offset], make([]float32, revision2FeatureCount), context[offset:])[:contextLength]...)
	}
	return migrated
}
