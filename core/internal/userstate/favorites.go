package userstate

import (
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/fastmath"
	"github.com/ebb/ebb/internal/topk"
)

const (
	maxFavorites            = 80
	favoriteWindow          = 1500 // plays that are counted
	favoriteRefreshInterval = 64   // plays between recomputations
)

type favoriteCache struct {
	items     []topk.Key
	playCount Index // the length of the prefix that items were computed from
	isValid   bool
}

// GetFavorites returns up to 80 items with the most recent organic listens, best first, each scored
// by its share of them. The result excludes tentative events, and is independent of earlier calls.
// It is read-only, and valid until the next update.
func (s *State) GetFavorites() []topk.Key {
	playCount := s.Len() - Index(s.tentativeCount)
	playCount -= playCount % favoriteRefreshInterval
	if cache := &s.favorites; !cache.isValid || cache.playCount != playCount {
		*cache = favoriteCache{s.computeFavorites(playCount, cache.items[:0]), playCount, true}
	}
	return s.favorites.items
}

// computeFavorites ranks the items of the plays before end. It reuses the capacity of favorites, which must be empty.
func (s *State) computeFavorites(end Index, favorites []topk.Key) []topk.Key {
	// Each item's sum moves along its linked list to its latest play, which avoids a map.
	var sums [favoriteWindow]float32
	start, total := max(end-favoriteWindow, 0), float32(1)
	for index := start; index < end; index++ {
		play := &s.plays[index]
		weight := fastmath.Indicator(!play.Skip && !play.Chosen) * 200 / float32(200+end-index)
		total += weight
		if previous := play.PreviousOfItem; previous >= start {
			weight, sums[previous-start] = weight+sums[previous-start], 0
		}
		sums[index-start] = weight
	}
	s.unorderedItems = topk.SelectSorted(s.unorderedItems, maxFavorites)
	for _, key := range s.unorderedItems {
		weight, index := fastmath.Log2p(key.Score())/4, s.items.get(catalog.Item(key.Index())).LastPlay()
		total += weight
		for index >= end {
			index = s.plays[index].PreviousOfItem
		}
		if index >= start {
			sums[index-start] += weight
		} else {
			favorites = append(favorites, topk.NewKey(weight, key.Index()))
		}
	}
	for i, sum := range sums[:end-start] {
		if sum > 0 {
			favorites = append(favorites, topk.NewKey(sum, int(s.plays[int(start)+i].Item)))
		}
	}
	favorites = topk.SelectSorted(favorites, maxFavorites)
	for i, key := range favorites {
		favorites[i] = topk.NewKey(key.Score()/total, key.Index())
	}
	return favorites
}
