package rerank

import (
	"cmp"
	"iter"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/core/internal/listmodel"
	"github.com/ebb/ebb/core/mix"
)

// A retriever generates candidates: it scans the catalog with a cheap estimate
// of the score, and runs the scorer only on the best items.
type retriever struct {
	*scope
	radio     *similarity // nil if the list is not a radio
	filter    *filter
	scorer    *scorer
	copies    []catalog.Item // the items that are not canonical
	itemCount int            // the expected length of the list

	pools [candidateFilterCount]pool
}

// A pool caches the candidates for one candidateFilter.
type pool struct {
	candidates  []candidate // by descending score
	isRetrieved bool
	refillAt    int // retrieve again at this length or below; -1 if no acceptable item is missing
}

// getPool returns the pool for flags. Its candidates may have become unacceptable.
func (r *retriever) getPool(flags candidateFilter) *pool {
	p := &r.pools[flags]
	if p.isRetrieved && len(p.candidates) > p.refillAt {
		return p
	}
	items, isComplete := r.retrieveItems(flags)
	for _, item := range r.scorer.nextItems {
		if r.filter.accepts(item, flags) {
			items = append(items, item)
		}
	}
	p.isRetrieved = true
	slices.Sort(items)
	p.candidates = p.candidates[:0]
	for _, item := range slices.Compact(items) {
		p.candidates = append(p.candidates, r.scorer.scoreItem(item))
	}
	slices.SortStableFunc(p.candidates, compareCandidates)
	if p.refillAt = len(p.candidates) / 3; isComplete {
		p.refillAt = -1
	}
	return p
}

// advance rescores the successors of item, which was just selected.
func (r *retriever) advance(item catalog.Item) {
	var flags candidateFilter
	if !r.isSeen(item) {
		flags = unseenOnly
	}
	p := &r.pools[flags]
	for _, successor := range r.scorer.followSequence(item, flags) {
		p.candidates = slices.DeleteFunc(p.candidates, func(c candidate) bool { return c.item == successor })
		rescored := r.scorer.scoreItem(successor)
		index, _ := slices.BinarySearchFunc(p.candidates, rescored, compareCandidates)
		p.candidates = slices.Insert(p.candidates, index, rescored)
	}
}

func compareCandidates(a, b candidate) int { return cmp.Compare(b.score, a.score) }

// getPoolSize grows with the number of positions that the novelty assigns to flags.
func (r *retriever) getPoolSize(flags candidateFilter) int {
	share := 1 - r.Novelty
	if flags&unseenOnly != 0 {
		share = r.Novelty
	}
	return 80 + int(4*share*float64(r.itemCount))
}

// An itemCollector retains the acceptable items with the highest estimated scores.
type itemCollector struct {
	*retriever
	keyCollector
	flags candidateFilter
}

func (r *retriever) newCollector(flags candidateFilter, size int) itemCollector {
	return itemCollector{r, newKeyCollector(size), flags}
}

// add considers item, whose estimate is positive and has no penalties yet.
func (c *itemCollector) add(item catalog.Item, estimate float32) {
	if estimate <= c.cutoff || !c.filter.mayAccept(item, c.flags) {
		return
	}
	// The jitter is cheap, and alone rejects most of a long run of ties.
	if estimate *= 1 - c.scorer.rotation.getJitter(item)/8; estimate <= c.cutoff {
		return
	}
	if c.isSeen(item) == (c.flags&unseenOnly != 0) {
		return
	}
	estimate *= fastmath.Exp(-c.scorer.computePenalty(item))
	if estimate > c.cutoff && c.filter.accepts(item, c.flags) {
		c.addKey(item, estimate)
	}
}

func (c *itemCollector) addItems(items []catalog.Item) {
	for _, item := range items {
		c.add(item, c.estimateItem(item))
	}
}

// minEstimate gives an item with no evidence a positive estimate, so that jitter orders such items.
const minEstimate = 1e-4

// retrieveItems returns the items with the best estimates, and whether they are all that flags accept.
func (r *retriever) retrieveItems(flags candidateFilter) (items []catalog.Item, isComplete bool) {
	collector := r.newCollector(flags, r.getPoolSize(flags))
	switch {
	case flags&radioArtistOnly != 0:
		collector.addItems(r.catalog.ItemsByArtist(r.Radio.Artist))
	case r.radio != nil && r.Radio.Tag == catalog.None:
		r.scanRadio(&collector)
	case r.radio != nil && r.radio.taggedCount <= r.catalog.Len()/20: // a common tag needs no scan of its own
		visitTaggedItems(r.catalog, []catalog.Tag{r.Radio.Tag}, collector.addItems)
	case flags&unseenOnly == 0:
		r.scanSeenItems(&collector)
	case flags&likedOnly != 0:
		for item := range catalog.Item(r.catalog.CommittedLen()) {
			if !r.isSeen(item) && r.isLiked(item) {
				collector.add(item, r.estimateItem(item))
			}
		}
	default:
		return r.scanArtists(flags)
	}
	return collector.appendIDs(nil)
}

// estimateItem is the estimate of any item, apart from links and tags.
func (r *retriever) estimateItem(item catalog.Item) float32 {
	if stats := r.stats.Item(item); stats.IsSeen {
		return r.predictions.EstimateSeen(stats)
	}
	return minEstimate + r.predictions.EstimateArtist(r.catalog.Artist(item)) + r.predictions.EstimateUnseen(item)
}

// scanRadio takes the items of the most similar artists, and the items that have links of their own.
func (r *retriever) scanRadio(collector *itemCollector) {
	for artist := range r.rankArtists(collector.flags) {
		estimate := convertSimilarity(r.radio.estimateArtist(artist))
		for _, item := range r.catalog.ItemsByArtist(artist) {
			collector.add(item, estimate)
		}
		if collector.cutoff >= 0 {
			break
		}
	}
	for _, items := range [][]catalog.Item{r.radio.linkedItems, r.catalog.ItemsWithoutArtist()} {
		for _, item := range items {
			collector.add(item, convertSimilarity(r.radio.getScore(item))) // a duplicate is harmless
		}
	}
}

// convertSimilarity returns the estimate of an item that has this similarity to a radio.
func convertSimilarity(similarity float32) float32 { return minEstimate + similarity*similarity }

func (r *retriever) scanSeenItems(collector *itemCollector) {
	// Linked items are few and score high, so they raise the cutoff early. One may be added twice.
	for _, item := range r.predictions.LinkedItems() {
		if stats := r.stats.Item(item); stats.IsSeen && r.Kind != mix.Forgotten {
			collector.add(item, r.predictions.EstimateSeen(stats)+r.predictions.EstimateLinks(item))
		}
	}
	addItem := func(item catalog.Item, stats *listmodel.ItemStats) {
		if !stats.IsSeen {
			return
		}
		if r.Kind != mix.Forgotten {
			if estimate := r.predictions.EstimateSeen(stats); estimate > collector.cutoff {
				collector.add(item, estimate)
			}
		} else if estimate := minEstimate + r.predictions.EstimateIdle(stats); estimate > collector.cutoff && r.filter.isForgotten(item, stats) {
			collector.add(item, estimate)
		}
	}
	if theme := r.filter.theme; theme != nil {
		for artist := range catalog.Artist(r.catalog.ArtistCount()) {
			if theme.Contains(artist) {
				for _, item := range r.catalog.ItemsByArtist(artist) {
					addItem(item, r.stats.Item(item))
				}
			}
		}
		return
	}
	for item, stats := range r.stats.SeenItems {
		addItem(item, stats)
	}
	// A copy may be playable when its canonical item is not.
	for _, item := range r.copies {
		addItem(item, r.stats.Item(item))
	}
}

// scanArtists takes a few unseen items from each of the best artists. An artist's
// unseen items have nearly equal scores, so a scan by item would return few artists.
func (r *retriever) scanArtists(flags candidateFilter) (items []catalog.Item, isComplete bool) {
	itemsPerArtist, isComplete := min(r.filter.artistCap.limit, r.itemCount)+1, true
	for artist := range r.rankArtists(flags) {
		if len(items) >= r.getPoolSize(flags)+itemsPerArtist {
			isComplete = false
			break
		}
		var hasAll bool
		items, hasAll = r.appendUnseen(items, r.catalog.ItemsByArtist(artist), flags, itemsPerArtist)
		isComplete = isComplete && hasAll
	}
	items, hasAll := r.appendUnseen(items, r.catalog.ItemsWithoutArtist(), flags, r.getPoolSize(flags))
	linkedItems, _ := r.appendUnseen(items, r.predictions.LinkedItems(), flags, r.getPoolSize(flags)/2)
	return linkedItems, isComplete && hasAll
}

// rankArtists yields the acceptable artists by descending estimate. It ranks all of them only if the first few do not suffice.
func (r *retriever) rankArtists(flags candidateFilter) iter.Seq[catalog.Artist] {
	return func(yield func(catalog.Artist) bool) {
		yieldedCount := 0
		for _, count := range []int{r.getPoolSize(flags), r.catalog.ArtistCount()} {
			artists := r.selectTopArtists(flags, count)
			for ; yieldedCount < len(artists); yieldedCount++ {
				if !yield(artists[yieldedCount]) {
					return
				}
			}
			if len(artists) < count {
				return
			}
		}
	}
}

func (r *retriever) selectTopArtists(flags candidateFilter, count int) []catalog.Artist {
	best := newKeyCollector(count)
	for artist := range catalog.Artist(r.catalog.ArtistCount()) {
		items := r.catalog.ItemsByArtist(artist)
		if len(items) == 0 || !r.filter.acceptsArtist(artist, flags) {
			continue
		}
		sample := items[0] // represents the artist's tags and popularity
		if estimate := r.estimateArtist(artist, sample, best.cutoff); estimate > 0 && estimate > best.cutoff {
			best.addKey(artist, estimate*fastmath.Exp(-r.scorer.computeArtistPenalty(sample))*(1-r.scorer.rotation.getJitter(sample)/8))
		}
	}
	artists, _ := best.appendIDs(nil)
	return artists
}

// estimateArtist returns the estimate of the artist's unseen items or, in a radio, of all. It may return 0 if that is below cutoff.
func (r *retriever) estimateArtist(artist catalog.Artist, sample catalog.Item, cutoff float32) float32 {
	if r.radio != nil && r.Radio.Tag == catalog.None {
		similarity := r.radio.estimateArtist(artist)
		return convertSimilarity(similarity) * fastmath.Indicator(similarity > 0)
	}
	estimate := minEstimate + r.predictions.EstimateArtist(artist) + r.predictions.EstimatePopularity(sample)
	if estimate+listmodel.MaxTagEstimate < cutoff {
		return 0
	}
	return estimate + r.predictions.EstimateTags(sample)
}

// appendUnseen appends the best count of group, and reports whether no acceptable item was left out.
func (r *retriever) appendUnseen(items, group []catalog.Item, flags candidateFilter, count int) (_ []catalog.Item, isComplete bool) {
	collector := r.newCollector(flags, count)
	for _, item := range group {
		if r.isSeen(item) {
			continue
		}
		if estimate := minEstimate + r.predictions.EstimateUnseen(item); r.catalog.TagCount() == 0 {
			collector.add(item, estimate)
		} else if estimate+listmodel.MaxTagEstimate > collector.cutoff {
			collector.add(item, estimate+r.predictions.EstimateTags(item))
		}
	}
	return collector.appendIDs(items)
}
