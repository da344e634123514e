// This program records, fits and predicts through the core, from a separate module.
package main

import (
	"fmt"
	"os"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
)

func main() {
	const at = 1_800_000_000_000
	globalTable := must(table.Decode(must(os.ReadFile("table.ebb"))))
	ebb := must(engine.Open(engine.Options{Table: globalTable}))
	defer ebb.Close()
	if err := ebb.Record(engine.Play{Play: track.Play{Track: track.Track{Title: "Tides"}, At: at}}); err != nil {
		panic(err)
	}
	must(ebb.Fit())
	fmt.Println(ebb.Predict(engine.Query{At: at + 200_000, Count: 1, Unheard: true})[0].Title)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
