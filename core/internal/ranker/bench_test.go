package ranker_test

import (
	"fmt"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
)

func runForEachHistoryLength(b *testing.B, benchmark func(*testing.B, *catalog.Catalog, []catalog.Event)) {
	for _, playCount := range []int{3000, 300_000} {
		b.Run(fmt.Sprint(playCount), func(b *testing.B) {
			c, events := simulateUser(b, playCount)
			benchmark(b, c, events)
		})
	}
}

func BenchmarkObserve(b *testing.B) {
	runForEachHistoryLength(b, func(b *testing.B, c *catalog.Catalog, events []catalog.Event) {
		for b.Loop() {
			observeEvents(c, events)
		}
	})
}

func BenchmarkPredict(b *testing.B) {
	runForEachHistoryLength(b, func(b *testing.B, c *catalog.Catalog, events []catalog.Event) {
		const queryCount = 200
		past, future := events[:len(events)-queryCount], events[len(events)-queryCount:]
		m := observeEvents(c, past)
		for i := 0; b.Loop(); i = (i + 1) % queryCount {
			if i == 0 {
				m.Rollback()
			}
			m.Predict(model.Query{At: future[i].At, Count: 20})
			m.ObserveTentative(future[i])
		}
	})
}

func BenchmarkFit(b *testing.B) {
	runForEachHistoryLength(b, func(b *testing.B, c *catalog.Catalog, events []catalog.Event) {
		for b.Loop() {
			fitModel(b, c, events)
		}
	})
}
