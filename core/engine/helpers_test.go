package engine

import (
	"strings"
	"sync"
	"testing"

	"github.com/ebb/ebb/core/importer"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/simulate"
)

func requireValue[T any](value T, err error) T {
	requireNoError(err)
	return value
}

func requireNoError(err error) {
	if err != nil {
		panic(err)
	}
}

func openEngine(t testing.TB, options Options) *Engine {
	e := requireValue(Open(options))
	t.Cleanup(e.Close)
	return e
}

var getSimulatedPlays = sync.OnceValue(func() (plays []Play) {
	for _, play := range requireValue(simulate.New(simulate.DefaultOptions)).SimulateTestUser(400) {
		plays = append(plays, Play{Play: play})
	}
	return plays
})

func newPlay(title string, minute int64) Play {
	return Play{Play: track.Play{Track: track.Track{Title: title, Artist: "Mara Voss"}, At: minute * 60_000}}
}

func collectPlays(e *Engine, q HistoryQuery) (plays []Play) {
	e.History(q, func(p Play) bool { plays = append(plays, p); return true })
	return plays
}

func newTextFile(name, content string) []importer.File {
	return []importer.File{{Name: name, Size: int64(len(content)), ReaderAt: strings.NewReader(content)}}
}
