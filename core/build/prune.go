package build

import (
	"cmp"
	"slices"

	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/container"
)

// A prunedTable is a subset of an unprunedTable.
type prunedTable struct {
	*table.Table
	itemIndexes, artistIndexes []int32 // by unpruned index: the index in Table, or table.None
	tagIDByKey                 map[string]int32
}

// prune returns the items, artists and pairs whose priority is at least threshold.
func (u *unprunedTable) prune(threshold float64) *prunedTable {
	header := u.header
	pruned := &prunedTable{Table: &header, tagIDByKey: map[string]int32{}}

	var items, artists []*entity
	items, pruned.itemIndexes = filterEntities(u.items, func(i int) bool { return u.items[i].computePriority(i) >= threshold })
	isRequired := u.markRequiredArtists(items, threshold)
	artists, pruned.artistIndexes = filterEntities(u.artists, func(i int) bool { return isRequired[i] })

	for _, item := range items {
		artist := item.artistIndex
		if artist != table.None {
			artist = pruned.artistIndexes[artist]
		}
		pruned.Artist, pruned.Popularity = append(pruned.Artist, artist), append(pruned.Popularity, item.popularity)
	}
	pruned.Titles, pruned.ArtistNames = buildColumn(items, titleField), buildColumn(artists, titleField)
	pruned.Credits, pruned.Albums = buildColumn(items, creditField), buildColumn(items, albumField)
	pruned.IDs, pruned.URLs, pruned.MBIDs = buildColumn(items, idField), buildColumn(items, urlField), buildColumn(items, mbidField)
	pruned.Languages = buildColumn(items, languageField)
	pruned.Tags, pruned.ArtistTags = pruned.buildTagLists(items), pruned.buildTagLists(artists)
	pruned.Next = pruneRows(u.next, u.items, pruned.itemIndexes, threshold/nextFactor)
	pruned.Near = pruneRows(u.near, u.items, pruned.itemIndexes, threshold/nearFactor)
	related := pruneRows(u.related, u.items, pruned.itemIndexes, threshold/relatedFactor)
	pruned.Related = related.Symmetrize()
	pruned.ArtistNear = pruneRows(u.artistNear, u.artists, pruned.artistIndexes, threshold/artistNearFactor)
	return pruned
}

// markRequiredArtists marks the artists of items, and the artists above threshold
// that have tags or a pair. An artist with only a name is of no use to a client.
func (u *unprunedTable) markRequiredArtists(items []*entity, threshold float64) []bool {
	isRequired := make([]bool, len(u.artists))
	for _, item := range items {
		if item.artistIndex != table.None {
			isRequired[item.artistIndex] = true
		}
	}
	for i, artist := range u.artists {
		if artist.computePriority(i) < threshold {
			continue
		}
		isRequired[i] = isRequired[i] || len(artist.tags) > 0
		for _, entry := range u.artistNear[i] {
			if target := int(entry.To); artist.computePairPriority(entry) >= threshold/artistNearFactor && u.artists[target].computePriority(target) >= threshold {
				isRequired[i], isRequired[target] = true, true
			}
		}
	}
	return isRequired
}

// rankItemsWithinArtists sets each item's rankInArtist, which divides its priority and that of its pairs.
func (u *unprunedTable) rankItemsWithinArtists() {
	items := slices.Clone(u.items)
	slices.SortStableFunc(items, func(a, b *entity) int { return cmp.Compare(b.listenerCount, a.listenerCount) })
	itemCounts := make([]int32, len(u.artists))
	for _, item := range items {
		if item.artistIndex != table.None {
			item.rankInArtist = itemCounts[item.artistIndex]
			itemCounts[item.artistIndex]++
		}
	}
}

// contentListenerCount is the listener count of a page whose rows come from its content alone.
// It is so small that a size limit shortens such rows before it drops more than 0.04% of the pages.
const contentListenerCount = 1e-4

func (e *entity) computePairPriority(entry table.Entry) float64 {
	return max(float64(e.listenerCount), contentListenerCount) * float64(entry.Weight) / float64(1+e.rankInArtist)
}

// computePriority returns the listener count plus a low-discrepancy tie-breaker in [0, 1),
// so that a threshold can split equal counts, such as those of catalog-only items.
func (e *entity) computePriority(index int) float64 {
	const goldenRatio = 0x9e3779b9
	return (float64(e.listenerCount) + float64(uint32(index)*goldenRatio)/(1<<32)) / float64(1+e.rankInArtist)
}

func filterEntities(unfiltered []*entity, predicate func(index int) bool) (kept []*entity, newIndexes []int32) {
	newIndexes = slices.Repeat([]int32{table.None}, len(unfiltered))
	for i, e := range unfiltered {
		if predicate(i) {
			newIndexes[i], kept = int32(len(kept)), append(kept, e)
		}
	}
	return kept, newIndexes
}

func buildColumn(entities []*entity, f field) (result container.StringColumn) {
	if slices.ContainsFunc(entities, func(e *entity) bool { return e.values[f] != "" }) {
		for _, e := range entities {
			result.Append(e.values[f])
		}
	}
	return result
}

func (p *prunedTable) buildTagLists(entities []*entity) (lists table.Lists) {
	if !slices.ContainsFunc(entities, func(e *entity) bool { return len(e.tags) > 0 }) {
		return lists
	}
	var tagIDs []int32
	lastOwner := map[int32]*entity{}
	for _, e := range entities {
		tagIDs = tagIDs[:0]
		for _, name := range e.tags {
			key := track.NameKey(name)
			tag, exists := p.tagIDByKey[key]
			if !exists {
				tag = int32(len(p.tagIDByKey))
				p.tagIDByKey[key] = tag
				p.TagNames.Append(name)
			}
			if lastOwner[tag] != e {
				lastOwner[tag], tagIDs = e, append(tagIDs, tag)
			}
		}
		lists.Append(tagIDs)
	}
	return lists
}

func pruneRows(unfiltered [][]table.Entry, sources []*entity, newIndexes []int32, threshold float64) (rows table.Rows) {
	var kept []table.Entry
	for i, row := range unfiltered {
		if newIndexes[i] == table.None {
			continue
		}
		kept = kept[:0]
		for _, entry := range row {
			if target := newIndexes[entry.To]; target != table.None && sources[i].computePairPriority(entry) >= threshold {
				kept = append(kept, table.Entry{To: target, Weight: entry.Weight})
			}
		}
		rows.Append(kept)
	}
	return rows
}
