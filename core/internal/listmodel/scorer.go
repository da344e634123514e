package listmodel

import (
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/profile"
)

// A Scorer scores items for one [Query]. It is valid until the model's next query.
type Scorer struct {
	extractor
	horizon  Horizon
	disabled Group
	weights  *[targetCount]weights
	features featureVector

	tagEstimates []float32 // by tag: 1 + the result of estimateTag, or 0 until it is needed
}

// NewScorer brings the model up to date with query, and returns a scorer for it.
func (m *Model) NewScorer(query Query) *Scorer {
	stats := m.GetStats(query.Events, query.MidnightCount)
	m.context.build(stats, query.Session, query.At)
	s := &Scorer{horizon: query.Horizon, disabled: m.Disabled, weights: &m.weights, extractor: extractor{
		catalog: m.catalog, stats: stats, context: &m.context, profile: query.Profile,
		isSuppressed: query.IsSuppressed, listedCounts: m.listedCounts, retentionHours: m.retentionHours,
	}}
	s.setTime(query.At)
	s.tagEstimates = make([]float32, m.catalog.TagCount())
	return s
}

// Stats returns the statistics as of the query.
func (s *Scorer) Stats() *Stats { return s.stats }

// UsesNextItemModel is false only in an ablation.
func (s *Scorer) UsesNextItemModel() bool { return s.disabled&NextItem == 0 }

// Score returns the log-odds that the user listens to item within the horizon.
func (s *Scorer) Score(item catalog.Item) float32 {
	s.extract(item, &s.features)
	return s.getWeights(item).score(&s.features)
}

// Explain calls yield with each positive term of the score of item that is evidence for a cause, and returns the score.
func (s *Scorer) Explain(item catalog.Item, yield func(cause model.Cause, logOdds float32)) float32 {
	score := s.Score(item)
	for _, t := range s.getWeights(item).terms {
		if cause, logOdds := featureInfo[t.feature].cause, t.weight*s.features[t.feature]; cause != "" && logOdds > 0 {
			yield(cause, logOdds)
		}
	}
	return score
}

func (s *Scorer) getWeights(item catalog.Item) *weights {
	return &s.weights[selectTarget(s.horizon, s.stats.Item(item).IsSeen)]
}

// LinkedItems returns the items that co-occur with the context, in the history or in the table.
func (s *Scorer) LinkedItems() []catalog.Item { return s.context.items.ids }

// GetLinks returns the links from the context to item and to its artist. They are read-only.
func (s *Scorer) GetLinks(item catalog.Item) (toItem, toArtist *Links) {
	return s.context.items.get(item), s.context.artists.get(s.catalog.Artist(item))
}

// The Estimate methods are cheap, non-negative proxies for the odds. They are for candidate generation.

// linkWeight is the worth of a link from the context, in recent listens.
const linkWeight = 8

// EstimateSeen estimates the odds of a seen item that has stats, apart from its links.
func (e *extractor) EstimateSeen(stats *ItemStats) float32 {
	const minRate = 0.01
	return minRate + stats.estimateRate(e.now)
}

// EstimateLinks estimates what the links from the context add to [Scorer.EstimateSeen].
func (e *extractor) EstimateLinks(item catalog.Item) float32 {
	links := e.context.items.get(item)
	return linkWeight * (links.follow + links.near/2 + links.Table)
}

// EstimateIdle estimates the odds of an item that has stats, and has been idle for a month or more.
func (e *extractor) EstimateIdle(stats *ItemStats) float32 {
	idleSeasons := float32(max(e.now-stats.hour, 0)) * (1.0 / (24 * 128))
	return stats.activeWeeks / (1 + idleSeasons)
}

// EstimatePopularity estimates the odds of an unseen item from its popularity alone.
func (e *extractor) EstimatePopularity(item catalog.Item) float32 {
	const popularityWeight = 1e-3
	return popularityWeight * fastmath.Sqrt(float32(e.catalog.Popularity(item)))
}

// EstimateArtist estimates the odds of an unseen item by artist, apart from the item's own attributes.
func (e *extractor) EstimateArtist(artist catalog.Artist) float32 {
	links, rate := e.context.artists.get(artist), float32(0)
	if e.stats.getArtist(artist).listenCount > 0 {
		a := e.getArtistActivity(artist)
		rate = a.estimateRate(e.now)
	}
	unplayedCount := e.countUnplayed(artist)
	if unplayedCount == 0 {
		return 0 // its unseen items have all been skipped
	}
	return (rate + linkWeight*(4*links.inContext+links.near/4+links.Table)) / (2 * fastmath.Sqrt(1+float32(unplayedCount)/unplayedCountScale))
}

// MaxTagEstimate is the maximum of [Scorer.EstimateTags].
const MaxTagEstimate = 0.5

// EstimateTags estimates the odds of an unseen item from its tags.
func (s *Scorer) EstimateTags(item catalog.Item) float32 {
	var sum, count float32
	for tag := range s.catalog.AllTags(item) {
		if s.tagEstimates[tag] == 0 {
			s.tagEstimates[tag] = 1 + s.estimateTag(tag)
		}
		sum, count = sum+s.tagEstimates[tag]-1, count+1
	}
	if count == 0 {
		return 0
	}
	return sum / count
}

func (s *Scorer) estimateTag(tag catalog.Tag) float32 {
	concept := profile.Concept{Kind: profile.Tag, ID: tag}
	affinity := s.profile.Weight(concept)
	if !s.isSuppressed(concept) {
		const maxCandidateAffinity = 0.25 // of a tag that is not yet in the profile
		affinity = max(affinity, s.stats.libraryTags.Get(tag), min(s.profile.Persistence(concept), maxCandidateAffinity))
	}
	return MaxTagEstimate / 2 * min(affinity+s.context.tags.Get(tag), 2)
}

// EstimateUnseen estimates the odds of an unseen item from its album and from the table.
func (e *extractor) EstimateUnseen(item catalog.Item) float32 {
	const albumWeight = 0.1
	estimate := tableScale*e.context.items.get(item).Table + e.EstimatePopularity(item)
	if e.stats.getArtist(e.catalog.Artist(item)).listenCount > 0 {
		estimate += albumWeight * compress(e.countAlbumListens(item))
	}
	return estimate / float32(1+20*e.stats.Item(item).SkipCount)
}
