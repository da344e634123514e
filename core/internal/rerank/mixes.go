package rerank

import (
	"cmp"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/cluster"
	"github.com/ebb/ebb/core/mix"
)

// A Mix is a daily mix from one cluster of the user's taste.
type Mix struct {
	Artists []catalog.Artist // the cluster's leading artists that are in Items, most played first
	Tags    []catalog.Tag    // the tags that distinguish it from the other clusters
	Leader  catalog.Artist   // the cluster's most played artist, or catalog.None
	Items   []Recommendation
}

const (
	maxLeadingArtistCount = 3
	minMixLength          = 5
)

// BuildMixes returns up to [mix.MaxMixCount] themed mixes, the largest taste first. Each is a
// daily mix as request specifies. A user whose taste has no clusters gets one unrestricted mix.
func (r *Reranker) BuildMixes(user UserContext, request Request) (mixes []Mix, err error) {
	request.Kind = mix.Daily
	if err := request.validate(); err != nil {
		return nil, err
	}
	s := r.beginRequest(user, request)
	for _, taste := range r.clusters.get(s) {
		if len(mixes) == mix.MaxMixCount {
			break
		}
		// A taste of few artists could not fill a list under the default cap.
		s.MaxPerArtist = cmp.Or(request.MaxPerArtist, max(2, request.Count/10, 2*request.Count/len(taste.Artists)))
		if items := r.buildPipeline(s, taste).selectItems(); len(items) >= max(min(minMixLength, request.Count), 1) {
			mixes = append(mixes, Mix{r.findLeadingArtists(taste.Artists, items), taste.Tags, taste.Artists[0], items})
		}
	}
	if len(mixes) > 0 {
		return mixes, nil
	}
	s.MaxPerArtist = request.MaxPerArtist
	if items := r.buildPipeline(s, nil).selectItems(); len(items) > 0 {
		mixes = []Mix{{Leader: catalog.None, Items: items}}
	}
	return mixes, nil
}

func (r *Reranker) findLeadingArtists(artists []catalog.Artist, items []Recommendation) (leading []catalog.Artist) {
	for _, artist := range artists {
		isByArtist := func(item Recommendation) bool { return r.catalog.Artist(item.Item) == artist }
		if len(leading) < maxLeadingArtistCount && slices.ContainsFunc(items, isByArtist) {
			leading = append(leading, artist)
		}
	}
	return leading
}

// A clusterCache holds the clusters of the user's taste as of the last midnight.
type clusterCache struct {
	clusters   []*cluster.Cluster
	eventCount int
	rules      *Rules
}

func (c *clusterCache) get(s *scope) []*cluster.Cluster {
	if c.eventCount != len(s.Events) || c.rules != s.Rules {
		getWeight := func(artist catalog.Artist) float32 {
			if concept := newArtistConcept(artist); s.Rules.isSuppressed(concept) || s.Rules.getVerdict(concept) == blocked {
				return 0
			}
			return s.stats.EstimateArtistRate(artist)
		}
		*c = clusterCache{cluster.Find(s.catalog, s.Events, getWeight), len(s.Events), s.Rules}
	}
	return c.clusters
}
