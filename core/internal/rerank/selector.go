package rerank

import (
	"math"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/mix"
)

const (
	// likedInterval is the interval between the positions that are reserved for liked items.
	// A score bonus alone would either never outweigh the session context, or displace all other items.
	likedInterval = 5
	// radioArtistInterval is the interval between the positions that are reserved for the artist of a radio.
	radioArtistInterval = 3
	// maxLikedPenalty is the diversity penalty above which a liked item loses its reserved position.
	maxLikedPenalty = 2
)

// A selector builds a list greedily: each position gets the best candidate after the diversity penalty.
type selector struct {
	*scope
	filter    *filter
	retriever *retriever
	explainer *explainer
	diversity *diversityState

	position int
	list     []Recommendation
}

func (s *selector) selectItems() []Recommendation {
	s.list = make([]Recommendation, 0, s.retriever.itemCount)
	for len(s.list) < s.Count {
		next, found := s.selectNext()
		if !found {
			break
		}
		s.list = append(s.list, next)
		s.filter.addRecommendation(next.Item)
		s.diversity.observe(catalog.Event{Item: next.Item, Chosen: true})
		if s.position++; len(s.list) < s.Count {
			s.retriever.advance(next.Item)
		}
	}
	return s.list
}

// selectNext returns a seen or an unseen item, as the novelty requires at this position.
func (s *selector) selectNext() (Recommendation, bool) {
	var preferred candidateFilter
	if math.Floor(float64(s.position+1)*s.Novelty) > math.Floor(float64(s.position)*s.Novelty) {
		preferred = unseenOnly
	}
	if s.isRadioArtistDue() {
		if best, found := s.selectWithFallback(preferred | radioArtistOnly); found {
			return best, true
		}
	}
	if s.Radio == nil && s.position%likedInterval == 0 && (s.Rules.hasLikes || s.stats.HasFavorites()) {
		best, found := s.selectWithFallback(preferred | likedOnly)
		if found && !best.Weak && s.diversity.computePenalty(best.Item) < maxLikedPenalty {
			return best, true
		}
	}
	return s.selectWithFallback(preferred)
}

// isRadioArtistDue reports whether the latest recommendations, earlier lists' included, lack the radio's artist.
func (s *selector) isRadioArtistDue() bool {
	if s.Radio == nil || s.Radio.Artist == catalog.None {
		return false
	}
	isByArtist := func(item catalog.Item) bool { return s.catalog.Artist(item) == s.Radio.Artist }
	listed := takeLast(s.list, radioArtistInterval-1)
	played := takeLast(s.session, radioArtistInterval-1-len(listed))
	return !slices.ContainsFunc(listed, func(r Recommendation) bool { return isByArtist(r.Item) }) &&
		!slices.ContainsFunc(played, func(event catalog.Event) bool { return event.Chosen && isByArtist(event.Item) })
}

// selectWithFallback is selectBest. Unless the novelty is 0 or 1, it switches between seen and unseen
// items if there is none or, up to the default novelty, only a weak one. An unplayed track of the
// user's own library needs no other evidence, so it keeps its position even if it is weak.
func (s *selector) selectWithFallback(flags candidateFilter) (Recommendation, bool) {
	best, found := s.selectBest(flags)
	isUnplayedLibraryItem := found && flags == unseenOnly && s.Radio == nil && s.catalog.InLibrary(best.Item) && !s.isMostlySkipped(best.Item)
	if s.Novelty == 0 || s.Novelty == 1 || found && (!best.Weak || s.Novelty > mix.DefaultNovelty || isUnplayedLibraryItem) {
		return best, found
	}
	if alternative, hasAlternative := s.selectBest(flags ^ unseenOnly); hasAlternative && (!found || !alternative.Weak) {
		return alternative, true
	}
	return best, found
}

// selectBest returns the best recommendation that satisfies flags, and false if there is none.
func (s *selector) selectBest(flags candidateFilter) (Recommendation, bool) {
	// An iteration that selects nothing has discarded a candidate for good, so the loop terminates.
	for {
		p := s.retriever.getPool(flags)
		if len(p.candidates) == 0 {
			return Recommendation{}, false
		}
		best, found := s.findBestCandidate(p, flags)
		if found && s.filter.acceptsCredits(best.item) {
			return s.explainer.buildRecommendation(best), true
		}
		if found {
			s.filter.exclude(best.item)
		}
	}
}

// findBestCandidate also removes from p the unacceptable candidates that it meets.
func (s *selector) findBestCandidate(p *pool, flags candidateFilter) (best candidate, found bool) {
	bestScore, keptCount, i := float32(math.Inf(-1)), 0, 0
	// The penalty is never negative, so no later candidate can win once a score is below bestScore.
	for ; i < len(p.candidates) && p.candidates[i].score > bestScore; i++ {
		next := p.candidates[i]
		if !s.filter.accepts(next.item, flags) {
			continue
		}
		p.candidates[keptCount] = next
		keptCount++
		if score := next.score - s.diversity.computePenalty(next.item); score > bestScore {
			best, bestScore, found = next, score, true
		}
	}
	copy(p.candidates[i-keptCount:], p.candidates[:keptCount])
	p.candidates = p.candidates[i-keptCount:]
	return best, found
}
