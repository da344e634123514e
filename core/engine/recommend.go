package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/rerank"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/core/track"
)

// A ListRequest specifies a list. It needs At, and Count or DurationMs.
type ListRequest struct {
	At          int64
	UTCOffsetMs int64 // determines when the daily mix's day begins
	Count       int
	DurationMs  int64         // the maximum total duration; with it, a Count of 0 means no limit
	Seed        int64         // another seed gives another list
	Kind        mix.Kind      // "" is [mix.Next]
	Queue       []track.Track // the tracks that will play before the list
	Exclude     []track.Track
	Radio       *Radio
	Filter      Filter
	LibraryOnly *bool            // nil is true if there is a library
	Settings    history.Settings // override the stored settings for this list
}

// A Filter restricts a list. A track must match at least one element of each non-empty field.
type Filter struct {
	Artists []string // any credited artist
	Tags    []string
	Years   []mix.YearRange
}

// A Radio is the seed that a list stays similar to. Exactly one of its fields is set.
type Radio struct {
	Tracks      []track.Track
	Artist, Tag string
}

// A Recommendation is one track of a list. Its Probability is that of a listen within the session,
// the week or the month that the kind of list is for.
type Recommendation struct {
	Prediction
	Weak    bool // no candidate with personal evidence was left
	Reasons []Reason
}

// A Reason is one cause's share of a recommendation's score, with the track, artist or tag that it refers to, if any.
type Reason struct {
	Cause       mix.Cause
	Track       *track.Track
	Artist, Tag string
	Share       float64
}

// Recommend returns a list in playing order. Record its plays with Chosen set.
func (e *Engine) Recommend(r ListRequest) (list []Recommendation, err error) {
	err = e.runListQuery(r, func(q listQuery) error {
		items, err := q.reranker.BuildList(q.user, q.request)
		list = resolveRecommendations(q.catalog, items)
		return err
	})
	return list, err
}

// A listQuery is a ListRequest in catalog IDs, and the state that answers it.
type listQuery struct {
	catalog  *catalog.Catalog
	reranker *rerank.Reranker
	user     rerank.UserContext
	request  rerank.Request
}

// runListQuery calls run under the lock, and then rolls back all that r has added to the catalog and the model.
func (e *Engine) runListQuery(r ListRequest, run func(listQuery) error) (err error) {
	if err := r.Settings.Validate(); err != nil {
		return err
	}
	defer e.lock()()
	if err := e.resolveListTracks(&r); err != nil {
		return err
	}
	user, timeline, modelAt := e.prepareUser(r.At)
	// A list must not depend on whether a background fit has finished.
	defer e.derived.UseDefaultWeights()()
	q := listQuery{catalog: timeline.Catalog, reranker: e.derived.GetReranker(), user: rerank.UserContext{
		Events: timeline.Events, FinalizedCount: len(timeline.FinalizedEvents()),
		Profile: user.State.Profile(), Rules: e.derived.GetRules(), Model: user.Model, ModelAt: modelAt,
	}}

	q.catalog.BeginTentative()
	defer q.catalog.Rollback()
	if q.request, err = e.resolveRequest(q.catalog, r); err != nil {
		return fmt.Errorf("the radio is %w: %w", history.ErrInvalid, err)
	}
	if err := run(q); err != nil {
		return fmt.Errorf("the request is %w: %w", history.ErrInvalid, err)
	}
	return nil
}

// resolveRequest applies the defaults to r, and converts its names to IDs.
func (e *Engine) resolveRequest(c *catalog.Catalog, r ListRequest) (request rerank.Request, err error) {
	stored, overrides := e.log.Settings(), r.Settings
	request = rerank.Request{
		Kind: cmp.Or(r.Kind, mix.Next), Count: r.Count, At: r.At, UTCOffsetMs: r.UTCOffsetMs,
		DurationMs: r.DurationMs, Seed: r.Seed, Filter: rerank.Filter(r.Filter),
		Exclude:       addTentativeItems(c, r.Exclude),
		Queue:         addTentativeItems(c, r.Queue),
		Novelty:       *cmp.Or(overrides.Novelty, stored.Novelty, new(mix.DefaultNovelty)),
		NoRepeatHours: *cmp.Or(overrides.NoRepeatHours, stored.NoRepeatHours, new(float64(mix.DefaultNoRepeatHours))),
		MaxPerArtist:  *cmp.Or(overrides.MaxPerArtist, stored.MaxPerArtist, new(0)),
		LibraryOnly:   *cmp.Or(r.LibraryOnly, new(e.library.Len() > 0)),
	}
	if r.Count == 0 && r.DurationMs > 0 {
		request.Count = mix.MaxCount
	}
	if r.Radio != nil {
		request.Radio, err = resolveRadio(c, r.Radio)
	}
	return request, err
}

func resolveRadio(c *catalog.Catalog, r *Radio) (*rerank.Radio, error) {
	radio := &rerank.Radio{Items: addTentativeItems(c, r.Tracks), Artist: c.LeadArtist(c.FindArtist(r.Artist)), Tag: c.FindTag(r.Tag)}
	setFields := slices.DeleteFunc([]int{len(r.Tracks), len(r.Artist), len(r.Tag)}, func(length int) bool { return length == 0 })
	switch {
	case len(setFields) != 1:
		return nil, errors.New("it must name one artist, one tag, or some tracks")
	case r.Artist != "" && radio.Artist == catalog.None:
		return nil, fmt.Errorf("no track in the history, library or table is by %.60q", r.Artist)
	case r.Tag != "" && radio.Tag == catalog.None:
		return nil, fmt.Errorf("no track in the history, library or table has the tag %.60q", r.Tag)
	}
	return radio, nil
}

func addTentativeItems(c *catalog.Catalog, tracks []track.Track) []catalog.Item {
	items := make([]catalog.Item, len(tracks))
	for i := range tracks {
		items[i] = c.AddTentative(&tracks[i])
	}
	return items
}

func resolveRecommendations(c *catalog.Catalog, items []rerank.Recommendation) []Recommendation {
	list := make([]Recommendation, len(items))
	for i, item := range items {
		list[i] = Recommendation{Prediction: Prediction{c.Track(item.Item), float64(item.Probability)}, Weak: item.Weak}
		for _, reason := range item.Reasons {
			list[i].Reasons = append(list[i].Reasons, resolveReason(c, reason))
		}
	}
	return list
}

func resolveReason(c *catalog.Catalog, r rerank.Reason) Reason {
	reason := Reason{Cause: r.Cause, Share: float64(r.Share)}
	if r.Source != catalog.None {
		reason.Track = new(c.Track(r.Source))
	}
	switch {
	case r.Concept.ID == catalog.None:
	case r.Concept.Kind == profile.Artist:
		reason.Artist = r.Concept.Name(c)
	default:
		reason.Tag = r.Concept.Name(c)
	}
	return reason
}
