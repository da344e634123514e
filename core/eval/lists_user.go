package eval

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/decay"
	"github.com/ebb/ebb/core/internal/listmodel"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/ranker"
	"github.com/ebb/ebb/core/internal/rerank"
	"github.com/ebb/ebb/core/internal/userstate"
	"github.com/ebb/ebb/core/mix"
	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/core/track"
)

const (
	maxQueryCount      = 20 // sessions for each user
	openingListenCount = 3
	minSessionListens  = 13

	sessionLength, dailyLength, forgottenLength, profileLength = 20, 30, 20, 10
)

// A listUser replays one user's events, and requests lists on the way.
type listUser struct {
	catalog *catalog.Catalog
	events  []catalog.Event
	listens []catalog.Event
	rng     *rand.Rand
	results listResults

	observedCount int
	state         *userstate.State
	model         model.Model
	reranker      *rerank.Reranker
	rules         *rerank.Rules
}

func newListUser(c *catalog.Catalog, events []catalog.Event, disabled listmodel.Group) *listUser {
	state, listModel := userstate.New(c), listmodel.New(c, nil)
	listModel.Disabled = disabled
	return &listUser{
		catalog: c, events: events, listens: slices.DeleteFunc(slices.Clone(events), func(e catalog.Event) bool { return e.Skip }),
		rng: rand.New(rand.NewPCG(0, 0)), results: listResults{},
		state: state, model: ranker.New(state), reranker: rerank.New(c, listModel), rules: rerank.CompileRules(c, nil),
	}
}

// A listenRange is a session, as indexes into listUser.listens.
type listenRange struct{ start, end int }

// selectSessions returns long sessions, at most one a day, evenly over the last fifth of the listens but for their last 30 days.
func (u *listUser) selectSessions() []listenRange {
	var sessions []listenRange
	for start, end := 0, 1; start < len(u.listens); start, end = end, end+1 {
		for end < len(u.listens) && u.listens[end].At-u.listens[end-1].At <= track.SessionGapMs {
			end++
		}
		at := u.listens[start].At
		isNewDay := len(sessions) == 0 || at/decay.DayMs != u.listens[sessions[len(sessions)-1].start].At/decay.DayMs
		if start >= countTraining(len(u.listens)) && end-start >= minSessionListens && isNewDay && at <= u.listens[len(u.listens)-1].At-30*decay.DayMs {
			sessions = append(sessions, listenRange{start, end})
		}
	}
	selected := make([]listenRange, min(len(sessions), maxQueryCount))
	for i := range selected {
		selected[i] = sessions[i*len(sessions)/len(selected)]
	}
	return selected
}

func (u *listUser) scoreSessions() (_ listResults, err error) {
	for _, session := range u.selectSessions() {
		now := u.listens[session.start].At
		u.observeUntil(now)
		q := u.newBaselineQuery(session.start, now)
		getFuture := func(days int64) []catalog.Event {
			return u.listens[session.start:catalog.CountEventsBefore(u.listens, now+days*decay.DayMs)]
		}
		u.scoreProfile(q, getFuture(7))
		err = errors.Join(u.scoreDaily(q, getFuture(7), getFuture(30)), u.scoreForgotten(q, getFuture(30)), u.scoreSession(q, session))
		if err != nil {
			return nil, err
		}
	}
	return u.results, nil
}

func (u *listUser) observeUntil(at int64) {
	end := max(catalog.CountEventsBefore(u.events, at), u.observedCount)
	u.model.Observe(u.events[u.observedCount:end]...)
	u.observedCount = end
}

func (u *listUser) buildList(kind mix.Kind, count int, at int64, novelty float64) ([]rerank.Recommendation, error) {
	user := rerank.UserContext{
		Events: u.events[:u.observedCount], FinalizedCount: u.observedCount,
		Profile: u.state.Profile(), Rules: u.rules, Model: u.model, ModelAt: at,
	}
	return u.reranker.BuildList(user, rerank.Request{
		Kind: kind, Count: count, At: at, Novelty: novelty, NoRepeatHours: mix.DefaultNoRepeatHours, LibraryOnly: true,
	})
}

func (u *listUser) scoreDaily(q *baselineQuery, week, month []catalog.Event) error {
	today, todayErr := u.buildList(mix.Daily, dailyLength, q.now, 0)
	unplayed, unplayedErr := u.buildList(mix.Daily, dailyLength, q.now, 1)
	tomorrow, tomorrowErr := u.buildList(mix.Daily, dailyLength, q.now+decay.DayMs, 0)
	u.addScores(dailyList, today, dailyLength, q, q.isRested, week)
	u.addScores(unplayedList, unplayed, dailyLength, q, func(item catalog.Item) bool { return q.lastPlayedAt[item] == 0 }, month)
	isInTomorrow := map[catalog.Item]bool{}
	for _, r := range tomorrow {
		isInTomorrow[r.Item] = true
	}
	u.results.add(dailyList, repeatRateResult, computePrecision(extractItems(today), isInTomorrow, dailyLength))
	return errors.Join(todayErr, unplayedErr, tomorrowErr)
}

// scoreForgotten gives the baselines the tracks that have been idle for as long as any of Ebb's.
func (u *listUser) scoreForgotten(q *baselineQuery, month []catalog.Event) error {
	list, err := u.buildList(mix.Forgotten, forgottenLength, q.now, 0)
	if len(list) < forgottenLength {
		return err
	}
	var latestAt int64
	for _, r := range list {
		latestAt = max(latestAt, q.lastPlayedAt[r.Item])
	}
	u.addScores(forgottenList, list, forgottenLength, q, func(item catalog.Item) bool {
		return q.lastPlayedAt[item] <= latestAt && q.listenCounts[item] >= listmodel.MinForgottenListens
	}, month)
	return nil
}

func (u *listUser) scoreSession(q *baselineQuery, session listenRange) error {
	q.opening = u.listens[session.start : session.start+openingListenCount]
	last := q.opening[len(q.opening)-1]
	start := u.observedCount
	u.observeUntil(last.At + 1)
	for _, event := range u.events[start:u.observedCount] {
		q.lastPlayedAt[event.Item] = event.At
	}
	list, err := u.buildList(mix.Next, sessionLength, last.At+int64(max(last.PlayedMs, 0)), 0)
	u.addScores(sessionList, list, sessionLength, q, q.isRested, u.listens[session.start+openingListenCount:session.end])
	return err
}

// addScores scores list, and each baseline's top items among the eligible ones.
func (u *listUser) addScores(name string, list []rerank.Recommendation, length int, q *baselineQuery, isEligible func(catalog.Item) bool, future []catalog.Event) {
	isPlayed := map[catalog.Item]bool{}
	for _, event := range future {
		isPlayed[event.Item] = true
	}
	u.results.add(name, ebbMethod, computePrecision(extractItems(list), isPlayed, length))
	for _, r := range list {
		u.results.add(name, predictedResult, float64(r.Probability))
	}
	for _, b := range listBaselines[name] {
		u.results.add(name, b.name, computePrecision(q.selectItems(b.score(q), isEligible, length), isPlayed, length))
	}
}

func (u *listUser) scoreProfile(q *baselineQuery, week []catalog.Event) {
	if u.catalog.ArtistCount() == 0 {
		return
	}
	addShare := func(method string, weights []float64) {
		top, hitCount := selectTopIDs(weights, profileLength), 0
		for _, event := range week {
			if slices.Contains(top, u.catalog.Artist(event.Item)) {
				hitCount++
			}
		}
		u.results.add(profileList, method, float64(hitCount)/float64(len(week)))
	}
	weights := make([]float64, u.catalog.ArtistCount())
	for _, interest := range profile.New(u.catalog).BuildReport(u.events[:u.observedCount], q.now) {
		if interest.Kind == profile.Artist {
			weights[interest.ID] = float64(interest.Weight)
		}
	}
	addShare(ebbMethod, weights)
	for _, b := range listBaselines[profileList] {
		addShare(b.name, q.sumByArtist(b.score(q)))
	}
}

func extractItems(list []rerank.Recommendation) (items []catalog.Item) {
	for _, r := range list {
		items = append(items, r.Item)
	}
	return items
}

// computePrecision divides by the requested length, so that a short list gains nothing.
func computePrecision(items []catalog.Item, isHit map[catalog.Item]bool, length int) float64 {
	hitCount := 0
	for _, item := range items {
		if isHit[item] {
			hitCount++
		}
	}
	return float64(hitCount) / float64(length)
}
