package ranker

import "github.com/ebb/ebb/core/internal/fastmath"

// A scorer is the scoring stage: it evaluates a network in one request context.
type scorer struct {
	network        *network
	context        sparseContext
	contextWeights contextWeights
	outsideScore   float32     // of the outside option
	activations    activations // scratch space
}

// setContext prepares s to score with net in context.
func (s *scorer) setContext(net *network, context *contextFeatures) {
	s.network = net
	s.context.reset(context)
	s.contextWeights.reset(net, &s.context)
	s.outsideScore = s.computeScore(outsideOptionFeatures)
}

// computeScore returns the logit of a feature vector.
func (s *scorer) computeScore(features []featureValue) float32 {
	return s.network.computeScore(&s.contextWeights, features, &s.activations)
}

// computeOdds returns the odds of a feature vector against the outside option.
func (s *scorer) computeOdds(features []featureValue) float32 {
	return fastmath.Exp(s.computeScore(features) - s.outsideScore)
}
