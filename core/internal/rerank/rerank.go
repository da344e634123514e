// Package rerank builds recommendation lists from the list model's scores, under the
// user's rules. Call [New], then [Reranker.BuildList] or [Reranker.BuildMixes].
//
// Each stage is a type, in a file of the same name. A stage depends only on those above it:
//
//	similarity  measures how similar an item is to the seeds of a radio
//	matcher     evaluates the request's filter by artists, tags and years
//	filter      applies the hard constraints: blocks, artist caps and the no-repeat window
//	scorer      combines the model's odds with similarity, likes, fatigue and rotation
//	retriever   generates a pool of candidates from the whole catalog
//	explainer   attributes a score to causes that the history confirms
//	selector    selects the item for each position of the list
//
// pipeline.go connects them for one request.
package rerank

import (
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/listmodel"
)

// A Reranker builds one user's lists. Create a new one when the library's
// statistics change. It is not safe for concurrent use.
type Reranker struct {
	catalog   *catalog.Catalog
	listModel *listmodel.Model
	hashes    itemHashes
	credits   *creditIndex
	daily     dailyProfile
	clusters  clusterCache

	// These are reset for each request. They are retained for their catalog-sized
	// buffers, because WebAssembly memory is slow to grow.
	similarity similarity
	fatigue    fatigueState
	matcher    matcher
	excluded   []bool
}

// New returns a Reranker for the items of c, which listModel scores.
func New(c *catalog.Catalog, listModel *listmodel.Model) *Reranker {
	return &Reranker{catalog: c, listModel: listModel, credits: newCreditIndex(c)}
}

// RefreshLibrary accounts for items that have joined or left the library. They must have no plays and no library statistics.
func (r *Reranker) RefreshLibrary() {
	r.listModel.RefreshLibrary()
	*r = *New(r.catalog, r.listModel)
}

// TruncateEvents discards what depends on the events from index count on, which have changed.
func (r *Reranker) TruncateEvents(count int) {
	r.listModel.TruncateEvents(count)
	r.credits.eventCount = min(r.credits.eventCount, count)
	if count < r.daily.eventCount {
		r.daily = dailyProfile{}
	}
	if count < r.clusters.eventCount {
		r.clusters = clusterCache{}
	}
}

// Prepare does the work that is proportional to the size of the history and of the
// catalog. It is optional, and reduces the latency of the first list.
func (r *Reranker) Prepare(events []catalog.Event) {
	r.hashes.update(r.catalog)
	if len(events) == 0 {
		r.listModel.GetStats(nil, 0)
		return
	}
	// No midnight that a later request can have is earlier than this, or than that of the current fit.
	midnightCount := catalog.CountEventsBefore(events, events[len(events)-1].At-decay.DayMs)
	r.listModel.GetStats(events, min(max(midnightCount, r.listModel.TrainingCount()), len(events)))
}

// BuildList returns recommendations in playback order. It returns fewer than
// request specifies only if request and user.Rules exclude every other item.
func (r *Reranker) BuildList(user UserContext, request Request) ([]Recommendation, error) {
	if err := request.validate(); err != nil {
		return nil, err
	}
	defer user.Model.Rollback()
	return r.buildPipeline(r.beginRequest(user, request), nil).selectItems(), nil
}
