//go:build !wasm

// This test-only program prints the titles in the SQLite history at its first argument,
// and then records a play of its second argument, for ../sqlite.test.mjs.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/sqlitestore"
	"github.com/ebb/ebb/core/track"
)

func main() {
	store, err := sqlitestore.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	recommender, err := engine.Open(engine.Options{Store: store, ManualFit: true})
	if err != nil {
		log.Fatal(err)
	}
	recommender.History(engine.HistoryQuery{}, func(play engine.Play) bool {
		fmt.Println(play.Title)
		return true
	})
	if err := recommender.Record(engine.Play{Play: track.Play{Track: track.Track{Title: os.Args[2]}}}); err != nil {
		log.Fatal(err)
	}
}
