// Package eval measures offline how well each model predicts the users of a log.
// Configure an [Experiment], call [Experiment.RunReplay], [Experiment.RunLists] or [Experiment.RunPaper],
// and write the results with a [Report].
//
// Its API is unstable, and can change in any release. The output of ebb eval is the stable interface.
package eval

import (
	"context"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/ebb/ebb/core/build"
)

// MinPlays is the minimum play count of a user who is scored.
const MinPlays = 10

// ErrNothingToScore means that no user of the log has a long enough history.
var ErrNothingToScore = errors.New("nothing to score")

// An Experiment specifies the data and the limits of an evaluation.
type Experiment struct {
	Dataset *build.Store
	// HeldOut contains the users to replay. If it is nil, they are selected from Dataset.
	// In both cases, a replayed user is excluded from the table.
	HeldOut *build.Store
	// TableOptions configures the replay's tables. Its Kind and FilterHistory are ignored.
	TableOptions build.Options

	MaxListeners int      // the maximum number of users to score
	MaxPlays     int      // the maximum number of listens to replay per user
	Methods      []Method // the methods to replay

	// OnUserScored, if not nil, is called after each user, from several goroutines.
	OnUserScored func()
}

// selectUsers returns users with at least MinPlays plays, evenly spaced over store.
// It selects at most one in every stride of them, and at most MaxListeners.
func (e *Experiment) selectUsers(store *build.Store, stride int) []int {
	var eligible []int
	for user := range store.ListenerCount() {
		if store.PlayCount(user) >= MinPlays {
			eligible = append(eligible, user)
		}
	}
	selected := make([]int, min((len(eligible)+stride-1)/stride, e.MaxListeners))
	for i := range selected {
		selected[i] = eligible[i*len(eligible)/len(selected)]
	}
	return selected
}

func (e *Experiment) reportUserScored() {
	if e.OnUserScored != nil {
		e.OnUserScored()
	}
}

// countTraining returns the size of the training split: the first 80% of count listens or sessions.
func countTraining(count int) int { return count * 4 / 5 }

// mapParallel returns the results of compute for the indexes 0 to count-1, in that order.
func mapParallel[T any](ctx context.Context, count int, compute func(index int) (T, error)) ([]T, error) {
	results := make([]T, count)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				results[i], err = compute(i)
			}
			return err
		})
	}
	return results, group.Wait()
}
