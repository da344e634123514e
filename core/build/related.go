package build

import (
	"cmp"
	"math"
	"slices"

	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/internal/topk"
)

// Two rare items seldom share enough sessions for a Near entry, even on one album, but they often
// share enough listeners. A Related entry is the cosine similarity of two rare items' listener sets.
// It depends on no play's time or order, and its weight is computed from coarsened counts: an exact
// cosine would show that one listener played one item and not the other.

const (
	maxRareListenerCount = 40 // more popular items have enough Near entries; it must fit in a uint8
	minRelatedSimilarity = 0.4

	// A row has at most maxRelatedLength entries, less one for every few in the item's Near row.
	maxRelatedLength      = 14
	nearEntriesPerRelated = 3
)

// maxRelatedSteps bounds the sum of the listeners' squared rare item counts to a few seconds of counting.
var maxRelatedSteps int64 = 3e9

func (e *entity) isRare() bool { return 0 < e.listenerCount && e.listenerCount <= maxRareListenerCount }

// rareItems are the input of the Related rows.
type rareItems struct {
	byListener     [][]int32
	listenerCounts []uint8 // by item; unlike the entities, they fit in the CPU cache
}

// listRareItems returns each listener's distinct rare items. To stay within
// maxRelatedSteps it empties the longest lists, which say the least about any one pair.
func (s *sequence) listRareItems(items []*entity) rareItems {
	lists, lengths := make([][]int32, len(s.listenerEnds)), make([]int64, len(s.listenerEnds))
	nextListener := make([]int32, len(items)) // by item: the first listener who may add it
	listenerCounts := make([]uint8, len(items))
	for item, e := range items {
		if e.isRare() {
			listenerCounts[item] = uint8(e.listenerCount)
		} else {
			nextListener[item] = math.MaxInt32
		}
	}
	start := uint32(0)
	for listener, end := range s.listenerEnds {
		for _, item := range s.values[start:end] {
			if item >= 0 && nextListener[item] <= int32(listener) {
				nextListener[item], lists[listener] = int32(listener)+1, append(lists[listener], item)
			}
		}
		start, lengths[listener] = end, int64(len(lists[listener]))
	}
	slices.Sort(lengths)
	stepCount := int64(0)
	firstExcluded := slices.IndexFunc(lengths, func(length int64) bool {
		stepCount += length * length
		return stepCount > maxRelatedSteps
	})
	for listener, list := range lists {
		if firstExcluded >= 0 && int64(len(list)) >= lengths[firstExcluded] {
			lists[listener] = nil
		}
	}
	return rareItems{lists, listenerCounts}
}

// countRelated returns the rare items most similar to source, which occurs at positions, except those in its Near row.
func (r *rowCounter) countRelated(u *unprunedTable, rare rareItems, source int32, positions []uint32) []table.Entry {
	maxLength := maxRelatedLength - len(u.near[source])/nearEntriesPerRelated
	if !u.items[source].isRare() || maxLength <= 0 {
		return nil
	}
	var lists [][]int32
	for _, listenerPositions := range r.groupByListener(positions) {
		lists = append(lists, rare.byListener[r.findListenerIndex(listenerPositions[0])])
	}
	best := topk.NewCollector(maxLength, func(a, b table.Entry) int {
		// Items are sorted by artist and album, so of equally similar targets the nearest are the most related.
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(max(a.To-source, source-a.To), max(b.To-source, source-b.To)), cmp.Compare(a.To, b.To))
	})
	r.forEachSharedItem(lists, func(target int32, sharedCount uint8) {
		similarity := computeCosine(int32(sharedCount), int32(rare.listenerCounts[source]), int32(rare.listenerCounts[target]))
		if similarity >= minRelatedSimilarity && target != source && !containsTarget(u.near[source], target) {
			best.Add(table.Entry{To: target, Weight: similarity})
		}
	})
	row := best.Sort()
	for i, entry := range row {
		x, y := u.items[source], u.items[entry.To]
		sharedCount := int32(math.Round(float64(entry.Weight) * math.Sqrt(float64(x.listenerCount*y.listenerCount))))
		row[i].Weight = computeCosine(coarsenListenerCount(sharedCount, int(r.minListeners)), x.popularity, y.popularity)
	}
	return row
}

// computeCosine returns the cosine similarity of two sets, from their sizes and that of their intersection.
func computeCosine(sharedCount, firstCount, secondCount int32) float32 {
	return float32(sharedCount) / float32(math.Sqrt(float64(firstCount*secondCount)))
}

// forEachSharedItem visits each item that at least minListeners of lists contain, with their number.
func (r *rowCounter) forEachSharedItem(lists [][]int32, visit func(item int32, listCount uint8)) {
	counts, shared, stepCount := r.sharedCounts, r.touchedTargets, 0
	for _, list := range lists {
		stepCount += len(list)
		shared = countItems(counts, list, r.minListeners, shared)
	}
	for _, item := range shared {
		visit(item, counts[item])
	}
	r.touchedTargets = shared[:0]

	const bytesClearedPerStep = 32
	if stepCount > len(counts)/bytesClearedPerStep {
		clear(counts)
		return
	}
	for _, list := range lists {
		for _, item := range list {
			counts[item] = 0
		}
	}
}

// countItems increments the counts of items, and appends to reached each whose count becomes threshold.
// It is the hottest loop of a build, and does not branch on that unpredictable condition.
func countItems(counts []uint8, items []int32, threshold int32, reached []int32) []int32 {
	end := int32(len(reached))
	reached = slices.Grow(reached, len(items))[:len(reached)+len(items)]
	for _, item := range items {
		count := counts[item] + 1
		counts[item], reached[end] = count, item
		end += fastmath.IntIndicator(int32(count) == threshold)
	}
	return reached[:end]
}

// selectMutualEntries returns the upper triangle of the entries that are in both items' rows.
// The result is symmetric, so that the file contains each pair once, and no row gets longer.
func selectMutualEntries(rows [][]table.Entry) [][]table.Entry {
	mutual := make([][]table.Entry, len(rows))
	for source, row := range rows {
		for _, entry := range row {
			if int(entry.To) > source && containsTarget(rows[entry.To], int32(source)) {
				mutual[source] = append(mutual[source], entry)
			}
		}
	}
	return mutual
}

func containsTarget(row []table.Entry, target int32) bool {
	return slices.ContainsFunc(row, func(entry table.Entry) bool { return entry.To == target })
}
