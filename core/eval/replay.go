package eval

import (
	"context"
	"fmt"
	"slices"

	"github.com/ebb/ebb/core/build"
	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/replay"
	"github.com/ebb/ebb/core/table"
)

const (
	listLength      = 20
	shortListLength = 10 // for discovery and coverage
	holdoutStride   = 5  // one in this many users is held out
)

// RunReplay holds some users out of the table. Each method trains on the first 80% of
// such a user's listens. It then predicts each later listen, over the whole catalog,
// before it observes that listen. Skips are observed, but not scored.
func (e *Experiment) RunReplay(ctx context.Context) (*Replay, error) {
	testStore, users, err := e.selectHoldout()
	if err != nil {
		return nil, err
	}
	options := e.getHoldoutOptions(testStore, users)

	summary, resultsByMethod := &Replay{}, map[string][]*userResult{}
	for _, options.Kind = range []table.Kind{table.Default, table.Paper} {
		methods := slices.DeleteFunc(slices.Clone(e.Methods), func(method Method) bool { return method.tableKind != options.Kind })
		if len(methods) == 0 {
			continue
		}
		holdoutTable, err := buildTable(ctx, e.Dataset, options)
		if err != nil {
			return nil, err
		}
		resultsByUser, err := mapParallel(ctx, len(users), func(i int) ([]*userResult, error) {
			defer e.reportUserScored()
			history, err := testStore.ReadHistory(users[i])
			if err != nil {
				return nil, err
			}
			testStart, testEnd := findTestRange(history, e.MaxPlays)
			return replayUser(ctx, build.NewClientCatalog(holdoutTable, testStore), methods, history[:testEnd], testStart)
		})
		if err != nil {
			return nil, err
		}
		for _, results := range resultsByUser {
			for i, result := range results {
				resultsByMethod[methods[i].Name] = append(resultsByMethod[methods[i].Name], result)
			}
		}
		summary.CrowdListeners, summary.TableItems = holdoutTable.Listeners, max(summary.TableItems, holdoutTable.Len())
	}
	return summary, summary.addScores(e.Methods, resultsByMethod)
}

// selectHoldout returns the users to score, and the store that contains them.
func (e *Experiment) selectHoldout() (testStore *build.Store, users []int, err error) {
	testStore, stride := e.Dataset, holdoutStride
	if e.HeldOut != nil {
		testStore, stride = e.HeldOut, 1
	}
	users = e.selectUsers(testStore, stride)
	if len(users) == 0 {
		return nil, nil, fmt.Errorf("%w: no listener has %d plays", ErrNothingToScore, MinPlays)
	}
	return testStore, users, nil
}

// getHoldoutOptions returns TableOptions with a filter that excludes these users of testStore, by name.
func (e *Experiment) getHoldoutOptions(testStore *build.Store, users []int) build.Options {
	isHeldOut := map[string]bool{}
	for _, user := range users {
		isHeldOut[testStore.ListenerName(user)] = true
	}
	options := e.TableOptions
	options.FilterHistory = func(user int, history []build.Play) []build.Play {
		if isHeldOut[e.Dataset.ListenerName(user)] {
			return nil
		}
		return history
	}
	return options
}

func buildTable(ctx context.Context, store *build.Store, options build.Options) (result *table.Table, err error) {
	if options.Kind == table.Default {
		if options.Prior, err = build.TrainPrior(ctx, store, options); err != nil {
			return nil, err
		}
	}
	result, _, err = build.CountTable(ctx, store, options)
	return result, err
}

// findTestRange returns the range of history that begins after 80% of its listens and
// contains at most maxListens listens. The range is empty if there is no listen to train on.
func findTestRange(history []build.Play, maxListens int) (start, end int) {
	var listenIndexes []int
	for i, play := range history {
		if !play.Skip {
			listenIndexes = append(listenIndexes, i)
		}
	}
	trainingCount := countTraining(len(listenIndexes))
	if trainingCount == 0 {
		return 0, 0
	}
	testCount := min(maxListens, len(listenIndexes)-trainingCount)
	return listenIndexes[trainingCount], listenIndexes[trainingCount+testCount-1] + 1
}

// replayUser trains each method on history[:testStart] and replays the remaining plays.
// It returns one result per method, or nil if no plays remain.
func replayUser(ctx context.Context, client *build.ClientCatalog, methods []Method, history []build.Play, testStart int) ([]*userResult, error) {
	if testStart >= len(history) {
		return nil, nil
	}
	resolver := &itemResolver{client, map[catalog.Item]bool{}}
	trainingEvents := make([]catalog.Event, testStart)
	for i, play := range history[:testStart] {
		trainingEvents[i] = resolver.AddEvent(play)
	}
	results, models := make([]*userResult, len(methods)), make([]model.Model, len(methods))
	for i, method := range methods {
		var err error
		if models[i], err = method.trainModel(client.Catalog, trainingEvents, ctx.Err); err != nil {
			return nil, err
		}
		results[i] = &userResult{coveredItems: map[catalog.Item]bool{}}
	}
	loop := replay.Loop{
		Models: models, Count: listLength, Resolver: resolver, Checkpoint: ctx.Err,
		Score: func(result replay.Result) {
			results[result.ModelIndex].addListen(result, models[result.ModelIndex], resolver)
		},
	}
	return results, loop.Run(history, testStart)
}

// An itemResolver is a [replay.Resolver] for a store's plays. It also records which items have a listen.
type itemResolver struct {
	*build.ClientCatalog
	isSeen map[catalog.Item]bool
}

func (r *itemResolver) AddEvent(play build.Play) catalog.Event {
	event := r.AddStorePlay(play)
	if !event.Skip {
		r.isSeen[event.Item] = true
	}
	return event
}

// A userResult is the result of one method for one user.
type userResult struct {
	repeatRanks      []rank
	firstListenRanks []rank
	discoveryRanks   []rank                // of first listens, among unseen items only
	coveredItems     map[catalog.Item]bool // the table items that were ever in the top shortListLength
	calibration      calibration
}

// addListen scores result. For a first listen, it queries m again for unseen items only.
func (u *userResult) addListen(result replay.Result, m model.Model, resolver *itemResolver) {
	u.calibration.addPredictions(result.Predictions, result.Target)
	for _, prediction := range result.Predictions[:min(len(result.Predictions), shortListLength)] {
		if resolver.InTable(prediction.Item) {
			u.coveredItems[prediction.Item] = true
		}
	}
	targetRank := replay.FindRank(result.Predictions, result.Target)
	if resolver.isSeen[result.Target] {
		u.repeatRanks = append(u.repeatRanks, targetRank)
		return
	}
	u.firstListenRanks = append(u.firstListenRanks, targetRank)
	unseen := m.Predict(model.Query{At: result.Query.At, Count: shortListLength, UnseenOnly: true})
	u.discoveryRanks = append(u.discoveryRanks, replay.FindRank(unseen, result.Target))
}
