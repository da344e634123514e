package playlog

import (
	"fmt"
	"testing"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/track"
)

func BenchmarkImport(b *testing.B) {
	plays := generatePlays(250_000)
	for name, sources := range map[string][]string{"one source": {"streams"}, "two sources": {"streams", "scrobbles"}, "table": {"table"}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				log := must(Open(new(history.MemoryStore)))
				for _, source := range sources {
					importPlays(b, log, source, plays...)
				}
			}
		})
	}
}

func BenchmarkSetRule(b *testing.B) {
	for _, ruleCount := range []int{600, 6000} {
		b.Run(fmt.Sprint(ruleCount), func(b *testing.B) {
			for b.Loop() {
				log := must(Open(new(history.MemoryStore)))
				for i := range ruleCount {
					requireNoError(b, log.SetRule(history.Rule{Subject: history.Subject{Track: &track.Track{Title: fmt.Sprint("Track ", i)}}, Verdict: history.Like}))
				}
			}
		})
	}
}
