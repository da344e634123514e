package ranker

import (
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/internal/userstate"
	"github.com/ebb/ebb/internal/dense"
	"github.com/ebb/ebb/internal/topk"
)

// topCandidateCount is the number of candidates that the network scores.
const topCandidateCount = 128

// A retriever is the candidate generation stage. Its outputs, context
// and candidates, are valid until the next call to generateCandidates.
type retriever struct {
	state   *userstate.State
	catalog *catalog.Catalog

	context    requestContext
	candidates candidateSet

	inContext      []bool     // by item; all false outside generateCandidates
	keys           []topk.Key // scratch space for top-k selection
	listedByArtist map[catalog.Artist][]catalog.Item
	libraryVersion int // of listedByArtist
}

func newRetriever(state *userstate.State) *retriever {
	return &retriever{state: state, catalog: state.Catalog(), listedByArtist: map[catalog.Artist][]catalog.Item{}}
}

// generateCandidates computes the candidates and their retrieval features at time at. Its loop is Eq. 4.
func (r *retriever) generateCandidates(weights *Weights, at int64) {
	r.clearCandidates()
	r.context.reset(r.state, at)
	r.markContextItems(true)
	for lag := 1; lag <= getContextLength(r.state); lag++ {
		r.accumulateLag(lag, computeInterest(r.state, weights, lag))
	}
	r.markContextItems(false)
	if r.state.Len() > 0 {
		r.accumulateTwoHop()
		r.accumulateExpansion()
		r.accumulateArtistSuccessors()
	}
	r.addSourceCandidates()
}

// selectTopCandidates partitions the candidates' indexes by retrieval score. Neither part is sorted.
func (r *retriever) selectTopCandidates() (top, remaining []topk.Key) {
	r.keys = r.candidates.rankByRetrievalScore(r.keys)
	top = topk.Select(r.keys, topCandidateCount)
	return top, r.keys[len(top):]
}

func (r *retriever) clearCandidates() {
	r.candidates.reset(r.catalog)
	r.inContext = dense.Grow(r.inContext, r.catalog.Len())
}

func (r *retriever) markContextItems(inContext bool) {
	for lag := 1; lag <= getContextLength(r.state); lag++ {
		r.inContext[r.state.GetRecentPlay(lag).Item] = inContext
	}
}

// accumulateLag adds one term of Eq. 4: the transitions from the play at lag, weighted by interest.
func (r *retriever) accumulateLag(lag int, interest float32) {
	r.accumulateGlobalTransitions(lag, interest)
	r.accumulateUserTransitions(lag, interest)

	candidates, play := &r.candidates, r.state.GetRecentPlay(lag)
	if play.Skip {
		return
	}
	if play.Artist != catalog.None {
		candidates.getOrAddArtist(play.Artist).interest += interest
	}
	itemTags, artistTags := r.catalog.Tags(play.Item)
	start := len(candidates.tags)
	candidates.tags = append(append(candidates.tags, itemTags...), artistTags...)
	for _, tag := range candidates.tags[start:] {
		candidates.tagInterests[tag] += interest * r.computeIDF(tag)
	}
}

// computeIDF returns the inverse document frequency of tag, scaled to about 1 for one item in 500.
func (r *retriever) computeIDF(tag catalog.Tag) float32 {
	return fastmath.Log2p(float32(r.catalog.Len())/float32(len(r.catalog.ItemsByTag(tag))+1)) / 9
}
