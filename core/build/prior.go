package build

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/ebb/ebb/core/internal/ranker"
	"github.com/ebb/ebb/core/table"
)

const (
	foldCount           = 5          // one listener in this many is held out of each out-of-fold table
	maxPlaysPerTable    = 20_000_000 // larger stores are subsampled by listener
	totalPlayBudget     = 12_000_000 // limits the number of folds times the plays in the store
	maxListenersPerFold = 400
	samplingWorkerCount = 2 // fixed, so that the prior does not depend on the machine
)

// The example count scales with the log: more examples improve accuracy slightly, but a small log must build quickly.
const (
	playsPerExample = 16
	minExampleCount = 30_000
	maxExampleCount = 160_000
)

// TrainPrior returns the ranker's weights for [Options.Prior]. It returns nil if too few
// listeners have examples, because the weights could then reveal an individual's behavior.
func TrainPrior(ctx context.Context, store *Store, options Options) ([]float32, error) {
	exampleSets, err := SampleExamples(ctx, store, options, int(min(max(store.TotalPlayCount/playsPerExample, minExampleCount), maxExampleCount)))
	if err != nil || len(exampleSets) < max(options.MinListeners, DefaultMinListeners) {
		return nil, err
	}
	return ranker.TrainPrior(ranker.GetPrior(nil), exampleSets).Flatten(), nil
}

// SampleExamples samples about exampleCount training examples, evenly across the sampled listeners.
// Their features come from an out-of-fold table that excludes the listener, just as the
// published table excludes its future users. The listeners that [CountTable] omits are
// omitted here too, so the prior depends on the same listeners as the other columns.
func SampleExamples(ctx context.Context, store *Store, options Options, exampleCount int) ([]ranker.ExampleSet, error) {
	b := newBuilder(ctx, store, options)
	if err := b.omitListeners(); err != nil {
		return nil, err
	}
	usedFoldCount := int(min(max(totalPlayBudget/(store.TotalPlayCount+1), 1), foldCount))
	stride := int(store.TotalPlayCount/maxPlaysPerTable + 1)
	var allSets []ranker.ExampleSet
	for fold := range usedFoldCount {
		outOfFold := *b
		outOfFold.excludeListeners(func(listener int) bool { return listener%foldCount == fold || listener/foldCount%stride != 0 })
		outOfFoldTable, _, err := CountTable(ctx, store, outOfFold.Options)
		if err != nil {
			return nil, err
		}
		var listeners []int
		for listener := fold; listener < store.ListenerCount() && len(listeners) < maxListenersPerFold; listener += foldCount {
			listeners = append(listeners, listener)
		}
		exampleSets, err := sampleFold(ctx, store, outOfFoldTable, b.FilterHistory, listeners, exampleCount/usedFoldCount/max(len(listeners), 1))
		if err != nil {
			return nil, err
		}
		allSets = append(allSets, exampleSets...)
	}
	return slices.DeleteFunc(allSets, func(set ranker.ExampleSet) bool { return set.Len() == 0 }), nil
}

func sampleFold(ctx context.Context, store *Store, outOfFoldTable *table.Table, filter func(int, []Play) []Play, listeners []int, examplesPerListener int) ([]ranker.ExampleSet, error) {
	exampleSets := make([]ranker.ExampleSet, len(listeners))
	group, ctx := errgroup.WithContext(ctx)
	for worker := range samplingWorkerCount {
		group.Go(func() error {
			clientCatalog := NewClientCatalog(outOfFoldTable, store)
			for i := worker; i < len(listeners) && ctx.Err() == nil; i += samplingWorkerCount {
				history, err := store.ReadHistory(listeners[i])
				if err != nil {
					return err
				}
				exampleSets[i] = ranker.SampleExamples(clientCatalog.Catalog, clientCatalog.AddStorePlays(filter(listeners[i], history)), examplesPerListener, uint64(listeners[i]))
			}
			return ctx.Err()
		})
	}
	return exampleSets, group.Wait()
}
