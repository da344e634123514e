package eval

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ebb/ebb/core/build"
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/topk"
)

// A listBaseline is a plain score for each item.
type listBaseline struct {
	name  string
	score func(*baselineQuery) []float64
}

// The daily baselines are sampled, because a daily mix must differ from day to day.
var listBaselines = map[string][]listBaseline{
	sessionList: {{"own-session-knn", (*baselineQuery).scoreByNeighborSessions}, {"decay-7-days", newDecayScore(7)}, {"act-r", (*baselineQuery).scoreByActivation}},
	dailyList: {
		{"sampled-by-decay", newSampledScore(newDecayScore(7))},
		{"sampled-by-act-r", newSampledScore((*baselineQuery).scoreByActivation)},
		{"sampled-by-count", newSampledScore((*baselineQuery).scoreByCount)},
	},
	unplayedList:  {{"recent-artists", (*baselineQuery).scoreByRecentArtists}},
	forgottenList: {{"most-played", (*baselineQuery).scoreByCount}, {"act-r", (*baselineQuery).scoreByActivation}},
	profileList:   {{"act-r", (*baselineQuery).scoreByActivation}, {"decay-7-days", newDecayScore(7)}, {"decay-30-days", newDecayScore(30)}},
}

// A baselineQuery is what the baselines know at the start of a session.
type baselineQuery struct {
	catalog       *catalog.Catalog
	rng           *rand.Rand
	now           int64
	past, opening []catalog.Event // listens
	lastPlayedAt  []int64         // by item; 0 if never
	listenCounts  []float64       // by item
}

func (u *listUser) newBaselineQuery(listenCount int, now int64) *baselineQuery {
	q := &baselineQuery{catalog: u.catalog, rng: u.rng, now: now, past: u.listens[:listenCount], lastPlayedAt: make([]int64, u.catalog.Len())}
	for _, event := range u.events[:u.observedCount] {
		q.lastPlayedAt[event.Item] = event.At
	}
	q.listenCounts = q.sumByItem(func(float64) float64 { return 1 })
	return q
}

// isRested reports whether item has a listen, and is outside Ebb's default no-repeat window.
func (q *baselineQuery) isRested(item catalog.Item) bool {
	return q.listenCounts[item] > 0 && q.lastPlayedAt[item] < q.now-mix.DefaultNoRepeatHours*decay.HourMs
}

func (q *baselineQuery) sumByItem(getWeight func(ageMs float64) float64) []float64 {
	sums := make([]float64, q.catalog.Len())
	for _, event := range q.past {
		sums[event.Item] += getWeight(float64(q.now - event.At))
	}
	return sums
}

func (q *baselineQuery) sumByArtist(itemScores []float64) []float64 {
	sums := make([]float64, q.catalog.ArtistCount())
	for item, score := range itemScores {
		if artist := q.catalog.Artist(catalog.Item(item)); artist != catalog.None {
			sums[artist] += score
		}
	}
	return sums
}

func (q *baselineQuery) scoreByCount() []float64 { return slices.Clone(q.listenCounts) }

// scoreByActivation is the base-level activation of ACT-R, with its usual exponent of 0.5.
func (q *baselineQuery) scoreByActivation() []float64 {
	return q.sumByItem(func(ageMs float64) float64 { return 1 / math.Sqrt(ageMs/decay.HourMs+1) })
}

func newDecayScore(halfLifeDays float64) func(*baselineQuery) []float64 {
	return func(q *baselineQuery) []float64 {
		return q.sumByItem(func(ageMs float64) float64 { return math.Exp2(-ageMs / (halfLifeDays * decay.DayMs)) })
	}
}

// newSampledScore makes the top items a weighted sample without replacement.
func newSampledScore(score func(*baselineQuery) []float64) func(*baselineQuery) []float64 {
	return func(q *baselineQuery) []float64 {
		scores := score(q)
		for item := range scores {
			scores[item] /= q.rng.ExpFloat64()
		}
		return scores
	}
}

func (q *baselineQuery) scoreByRecentArtists() []float64 {
	artistScores, scores := q.sumByArtist(newDecayScore(30)(q)), make([]float64, q.catalog.Len())
	for item := range scores {
		const minScore = 1e-9 // orders the items of unplayed artists randomly too
		if artist := q.catalog.Artist(catalog.Item(item)); artist != catalog.None {
			scores[item] = artistScores[artist]
		}
		scores[item] = (scores[item] + minScore) * (1 + q.rng.Float64()/100)
	}
	return scores
}

// scoreByNeighborSessions weighs each past session by its overlap with the opening, and by its age.
func (q *baselineQuery) scoreByNeighborSessions() []float64 {
	const timeConstantMs = 40 * decay.DayMs
	scores := newDecayScore(7)(q)
	for item := range scores {
		scores[item] /= 100
	}
	for session := range build.SplitSessions(q.past, track.SessionGapMs) {
		isInOpening := func(event catalog.Event) bool {
			return slices.ContainsFunc(q.opening, func(other catalog.Event) bool { return other.Item == event.Item })
		}
		if !slices.ContainsFunc(session, isInOpening) {
			continue
		}
		items, sharedCount := map[catalog.Item]bool{}, 0.0
		for _, event := range session {
			if !items[event.Item] && isInOpening(event) {
				sharedCount++
			}
			items[event.Item] = true
		}
		weight := sharedCount / math.Sqrt(float64(len(items))) * math.Exp(-float64(q.now-session[0].At)/timeConstantMs)
		for item := range items {
			scores[item] += weight
		}
	}
	return scores
}

// selectItems returns the count best eligible items of the library, under Ebb's default artist cap.
func (q *baselineQuery) selectItems(scores []float64, isEligible func(catalog.Item) bool, count int) (items []catalog.Item) {
	for item := range catalog.Item(len(scores)) {
		if !isEligible(item) || !q.catalog.InLibrary(item) {
			scores[item] = 0
		}
	}
	artistCounts := map[catalog.Artist]int{}
	for _, item := range selectTopIDs(scores, len(scores)) {
		artist := q.catalog.Artist(item)
		if artistCounts[artist]++; artist == catalog.None || artistCounts[artist] <= max(2, count/10) {
			if items = append(items, item); len(items) == count {
				break
			}
		}
	}
	return items
}

// selectTopIDs returns the indexes of the count highest positive scores, best first.
func selectTopIDs(scores []float64, count int) []int32 {
	collector := topk.NewCollector(count, func(a, b int32) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	for id, score := range scores {
		if score > 0 {
			collector.Add(int32(id))
		}
	}
	return collector.Sort()
}
