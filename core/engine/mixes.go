package engine

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/rerank"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/core/track"
)

// A Mix is a daily mix from one cluster of the listener's taste.
type Mix struct {
	ID      string   // the same from day to day, for as long as one artist leads the cluster
	Name    string   // its distinctive tags, or else its leading artists
	Artists []string // its leading artists, most played first
	Tracks  []Recommendation
}

// GetMixes returns the day's themed mixes, up to [mix.MaxMixCount], the largest taste first.
// Each is a list as r specifies, except that Kind is [mix.Daily] and a Count of 0 is [mix.DefaultMixLength].
func (e *Engine) GetMixes(r ListRequest) (mixes []Mix, err error) {
	if r.Count == 0 && r.DurationMs == 0 {
		r.Count = mix.DefaultMixLength
	}
	err = e.runListQuery(r, func(q listQuery) error {
		results, err := q.reranker.BuildMixes(q.user, q.request)
		for _, result := range results {
			mixes = append(mixes, resolveMix(q.catalog, result))
		}
		return err
	})
	return mixes, err
}

func resolveMix(c *catalog.Catalog, m rerank.Mix) Mix {
	resolved := Mix{ID: "all", Tracks: resolveRecommendations(c, m.Items)}
	if m.Leader != catalog.None {
		resolved.ID = fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(track.NameKey(c.ArtistName(m.Leader)))))
	}
	for _, artist := range m.Artists {
		resolved.Artists = append(resolved.Artists, c.ArtistName(artist))
	}
	var tagNames []string
	for _, tag := range m.Tags {
		tagNames = append(tagNames, c.TagName(tag))
	}
	resolved.Name = cmp.Or(strings.Join(tagNames, ", "), strings.Join(resolved.Artists, ", "), "Daily mix")
	return resolved
}
