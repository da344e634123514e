package rerank

import (
	"slices"

	"github.com/ebb/ebb/internal/topk"
)

// A keyCollector retains the IDs with the highest scores. It prunes by quickselect, several times faster than a [topk.Collector].
type keyCollector struct {
	keys   []topk.Key
	size   int
	cutoff float32 // a score must be higher to be retained; negative until an ID has been discarded
}

func newKeyCollector(size int) keyCollector { return keyCollector{size: size, cutoff: -1} }

// addKey considers id, whose score is not negative.
func (c *keyCollector) addKey(id int32, score float32) {
	if c.keys = append(c.keys, topk.NewKey(score, int(id))); len(c.keys) > 2*c.size {
		c.prune()
	}
}

func (c *keyCollector) prune() {
	if len(c.keys) > c.size {
		retained := topk.Select(c.keys, c.size)
		c.keys, c.cutoff = retained, slices.Min(c.keys[c.size:]).Score()
	}
}

// appendIDs appends the retained IDs, best first, and reports whether none was discarded.
func (c *keyCollector) appendIDs(ids []int32) (_ []int32, isComplete bool) {
	c.prune()
	slices.Sort(c.keys)
	for _, key := range c.keys {
		ids = append(ids, int32(key.Index()))
	}
	return ids, c.cutoff < 0
}
