package build

import (
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/intern"
)

// itemCounts maps each variant to its item and artist, and counts their listeners.
// Variant IDs cover the store's tracks, followed by the catalog's entries.
type itemCounts struct {
	Report
	listenCounts                   []uint32 // by variant
	itemByVariant, artistByVariant []int32  // table.None if the variant has none
	items, artists                 []listenerCounter
	itemKeys                       intern.Pool // by item
}

func (b *builder) getVariant(variant int32) track.Track {
	if entryIndex := int(variant) - b.TrackCount(); entryIndex >= 0 {
		return b.Catalog[entryIndex]
	}
	return b.Track(variant)
}

func (b *builder) countItems() (*itemCounts, error) {
	counts := &itemCounts{listenCounts: make([]uint32, b.TrackCount())}
	if err := b.forEachHistory(func(_ int32, history []Play) { counts.addHistory(history, b.SessionGapMs) }); err != nil {
		return nil, err
	}
	b.resolveIdentities(counts)
	var ids []int32
	countListener := func(listener int32, variants, idByVariant []int32, counters []listenerCounter) {
		ids = ids[:0]
		for _, variant := range variants {
			ids = append(ids, idByVariant[variant])
		}
		for _, id := range ids {
			if id != table.None {
				counters[id].add(listener)
			}
		}
	}
	err := b.forEachVariantSet(func(listener int32, variants []int32) {
		countListener(listener, variants, counts.itemByVariant, counts.items)
		countListener(listener, variants, counts.artistByVariant, counts.artists)
	})
	for _, item := range counts.items {
		counts.DistinctItems += int(boolToUint(item.listenerCount > 0))
		counts.SharedItems += int(boolToUint(int(item.listenerCount) >= b.MinListeners))
		counts.MaxItemListeners = max(counts.MaxItemListeners, int(item.listenerCount))
	}
	return counts, err
}

func (c *itemCounts) addHistory(history []Play, gapMs int64) {
	previousListens := c.Listens
	for session := range SplitSessions(history, gapMs) {
		c.Sessions++
		for _, play := range session {
			if play.Skip {
				c.Skips++
			} else {
				c.Listens++
				c.listenCounts[play.Item]++
			}
		}
	}
	c.Listeners += int(boolToUint(c.Listens > previousListens))
}
