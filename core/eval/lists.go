package eval

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/ebb/ebb/core/build"
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/listmodel"
	"github.com/ebb/ebb/core/table"
)

// Lists is the result of [Experiment.RunLists].
type Lists struct {
	Listeners int          `json:"listeners"`
	Lists     []ListScores `json:"lists"`
	// DailyRepeatRate is the share of a daily mix that is in the next day's too.
	DailyRepeatRate float64 `json:"dailyRepeatRate"`
}

// ListScores compare Ebb with the baselines on one kind of list.
type ListScores struct {
	List    string        `json:"list"`
	Methods []MethodScore `json:"methods"` // Ebb first
	// Predicted is the mean probability of Ebb's recommendations, which is near its score if they are calibrated.
	Predicted float64 `json:"predicted,omitempty"`
}

// A MethodScore is the share of a method's lists that was then played, averaged by user.
type MethodScore struct {
	Method string  `json:"method"`
	Score  float64 `json:"score"`
	Margin float64 `json:"margin"` // half the width of the 95% confidence interval
}

// RunLists holds some users out of the table, and requests lists at the starts of their late sessions.
// Each user has a library of all that they ever play, hidden among as many tracks of other users.
func (e *Experiment) RunLists(ctx context.Context) (*Lists, error) {
	testStore, users, err := e.selectHoldout()
	if err != nil {
		return nil, err
	}
	options := e.getHoldoutOptions(testStore, users)
	options.Kind = table.Default
	holdoutTable, err := buildTable(ctx, e.Dataset, options)
	if err != nil {
		return nil, err
	}
	return e.scoreLists(ctx, listSetup{table: holdoutTable, store: testStore}, users)
}

// A listSetup is what all users of one run share.
type listSetup struct {
	table    *table.Table
	store    *build.Store
	disabled listmodel.Group // for an ablation
}

func (e *Experiment) scoreLists(ctx context.Context, setup listSetup, users []int) (*Lists, error) {
	results, err := mapParallel(ctx, len(users), func(i int) (listResults, error) {
		defer e.reportUserScored()
		c, events, err := setup.loadUser(users[i])
		if err != nil {
			return nil, err
		}
		return newListUser(c, events, setup.disabled).scoreSessions()
	})
	if err != nil {
		return nil, err
	}
	results = slices.DeleteFunc(results, func(r listResults) bool { return len(r) == 0 })
	if len(results) == 0 {
		return nil, fmt.Errorf("%w: no listener has a session of %d listens in the last fifth of their history, a month before its end",
			ErrNothingToScore, minSessionListens)
	}
	return summarizeLists(results), nil
}

// loadUser returns a catalog with the user's library, and the user's events.
func (s *listSetup) loadUser(user int) (*catalog.Catalog, []catalog.Event, error) {
	c, itemsByVariant := catalog.New(s.table), map[int32]catalog.Item{}
	var events []catalog.Event
	for offset, targetCount := 0, 0; offset < s.store.ListenerCount() && (offset == 0 || len(itemsByVariant) < targetCount); offset++ {
		history, err := s.store.ReadHistory((user + offset) % s.store.ListenerCount())
		if err != nil {
			return nil, nil, err
		}
		for _, play := range history {
			if _, isAdded := itemsByVariant[play.Item]; !isAdded && (offset == 0 || len(itemsByVariant) < targetCount) {
				itemsByVariant[play.Item] = catalog.None
			}
		}
		if offset == 0 {
			events, targetCount = history, 2*len(itemsByVariant)
		}
	}
	// In order of name, because the order of first play would leak which tracks are the user's.
	for _, variant := range sortByTitle(s.store, itemsByVariant) {
		itemsByVariant[variant] = c.AddToLibrary(new(s.store.Track(variant)))
	}
	for i := range events {
		events[i].Item = itemsByVariant[events[i].Item]
	}
	return c, events, nil
}

func sortByTitle(store *build.Store, variants map[int32]catalog.Item) []int32 {
	names := make(map[int32]string, len(variants))
	for variant := range variants {
		t := store.Track(variant)
		names[variant] = t.Title + "\x00" + t.Artist + "\x00" + t.Album + "\x00" + t.Ref()
	}
	return slices.SortedFunc(maps.Keys(variants), func(a, b int32) int { return cmp.Or(cmp.Compare(names[a], names[b]), cmp.Compare(a, b)) })
}

// listResults are one user's totals, by list and method.
type listResults map[listMethod]userTotal

type listMethod struct{ list, method string }

// The names of the lists, and of the results that are not a method's score.
const (
	sessionList   = "session"
	dailyList     = "daily"
	unplayedList  = "unplayed"
	forgottenList = "forgotten"
	profileList   = "profile"

	ebbMethod        = "ebb"
	predictedResult  = "predicted"
	repeatRateResult = "repeat rate"
)

func (r listResults) add(list, method string, value float64) {
	total := r[listMethod{list, method}]
	r[listMethod{list, method}] = userTotal{total.sum + value, total.playCount + 1}
}

func summarizeLists(results []listResults) *Lists {
	estimateMean := func(list, method string) Estimate {
		var means []userTotal
		for _, result := range results {
			if total := result[listMethod{list, method}]; total.playCount > 0 {
				means = append(means, userTotal{total.sum / float64(total.playCount), 1})
			}
		}
		return estimateClusteredMean(means)
	}
	summary := &Lists{Listeners: len(results), DailyRepeatRate: estimateMean(dailyList, repeatRateResult).Mean}
	for _, list := range []string{sessionList, dailyList, unplayedList, forgottenList, profileList} {
		scores := ListScores{List: list, Predicted: estimateMean(list, predictedResult).Mean}
		methods := []string{ebbMethod}
		for _, b := range listBaselines[list] {
			methods = append(methods, b.name)
		}
		for _, method := range methods {
			if estimate := estimateMean(list, method); estimate.Plays > 0 {
				scores.Methods = append(scores.Methods, MethodScore{method, estimate.Mean, estimate.Margin})
			}
		}
		if len(scores.Methods) > 0 {
			summary.Lists = append(summary.Lists, scores)
		}
	}
	return summary
}

func (l *Lists) buildSection() section {
	result := section{
		Title: "Lists",
		Note: fmt.Sprintf("Listeners held out: %s. A score is the share of the list that was then played; for the profile,\n"+
			"the share of the next week's listens that went to its top ten artists. ± is the 95%% interval over listeners.\n"+
			"Share of a daily mix that returns the next day: %.2f.", formatCount(l.Listeners), l.DailyRepeatRate),
		Header: []string{"List", "Method", "Score", "Ebb's ratio"},
	}
	for _, list := range l.Lists {
		for i, method := range list.Methods {
			ratio := "-"
			if i > 0 && method.Score > 0 {
				ratio = fmt.Sprintf("%.2f", list.Methods[0].Score/method.Score)
			}
			result.Rows = append(result.Rows, []string{list.List, method.Method, Estimate{method.Score, method.Margin, 1}.String(), ratio})
		}
	}
	return result
}
