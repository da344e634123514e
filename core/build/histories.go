package build

import (
	"cmp"
	"slices"
	"sync"
)

// A historyBatch contains the histories of consecutive listeners.
type historyBatch struct {
	firstListener int
	histories     [][]Play // nil for an excluded listener
	plays         []Play   // the memory of histories
	buffer        []byte
	err           error
}

// readBatch replaces the contents of batch with the histories from firstListener on. It reads none past the last listener.
func (b *builder) readBatch(batch *historyBatch, firstListener int) {
	const minPlayCount = 1 << 16
	batch.firstListener, batch.histories, batch.plays = firstListener, batch.histories[:0], batch.plays[:0]
	for listener := firstListener; listener < b.ListenerCount() && len(batch.plays) < minPlayCount && batch.err == nil; listener++ {
		var history []Play
		if !slices.ContainsFunc(b.exclusions, func(isExcluded func(int) bool) bool { return isExcluded(listener) }) {
			batch.plays = slices.Grow(batch.plays, b.PlayCount(listener))
			history, batch.err = b.readHistoryInto(listener, batch.plays[len(batch.plays):], &batch.buffer)
			batch.plays = batch.plays[:len(batch.plays)+len(history)]
		}
		batch.histories = append(batch.histories, slices.Clip(history))
	}
}

// forEachHistory visits each listener's filtered history in order, while another goroutine
// decodes the next ones. Its listener IDs start at 1, so that 0 can mean no listener.
func (b *builder) forEachHistory(visit func(listener int32, history []Play)) error {
	batch, nextBatch := new(historyBatch), new(historyBatch)
	for b.readBatch(batch, 0); len(batch.histories) > 0; batch, nextBatch = nextBatch, batch {
		if err := cmp.Or(batch.err, b.ctx.Err()); err != nil {
			return err
		}
		var reader sync.WaitGroup
		reader.Go(func() { b.readBatch(nextBatch, batch.firstListener+len(batch.histories)) })
		for i, history := range batch.histories {
			listener := batch.firstListener + i
			if history != nil {
				history = b.FilterHistory(listener, history)
			}
			visit(int32(listener+1), history)
		}
		reader.Wait()
	}
	return nil
}

// forEachVariantSet visits each listener's distinct variants that have a listen.
//
// In a large log, every lookup by variant is a cache miss. The CPU overlaps the misses of a
// loop only if no branch depends on them, so these loops and those of visit avoid such branches.
func (b *builder) forEachVariantSet(visit func(listener int32, variants []int32)) error {
	isListened := make([]uint64, (b.TrackCount()+63)/64) // a bit set, so that it fits in the cache
	var variants []int32
	return b.forEachHistory(func(listener int32, history []Play) {
		variants = slices.Grow(variants[:0], len(history))[:len(history)]
		count := uint64(0)
		for _, play := range history {
			word, shift := &isListened[play.Item>>6], play.Item&63
			isNew := ^*word >> shift & boolToUint(!play.Skip)
			variants[count], *word, count = play.Item, *word|isNew<<shift, count+isNew
		}
		for _, variant := range variants[:count] {
			isListened[variant>>6] = 0
		}
		visit(listener, variants[:count])
	})
}

// A listenerCounter counts distinct listeners. All add calls for one listener must be consecutive.
type listenerCounter struct{ listenerCount, lastListener int32 }

func (c *listenerCounter) add(listener int32) {
	c.listenerCount, c.lastListener = c.listenerCount+int32(boolToUint(c.lastListener != listener)), listener
}
