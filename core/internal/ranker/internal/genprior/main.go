// Genprior trains the built-in prior on simulated users.
//
// Usage:
//
//	genprior OUTPUT_FILE
package main

import (
	"context"
	"log"
	"os"
	"strconv"

	"github.com/ebb/ebb/core/build"
	"github.com/ebb/ebb/core/internal/ranker"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/simulate"
)

// A scenario is one kind of dataset on which the built-in prior must be accurate.
type scenario struct {
	simulation     simulate.Options
	minListeners   int
	exampleCount   int
	removeMetadata func(*track.Play) // removes the fields that such a log lacks
}

// emptyTableThreshold is a minListeners that no item reaches.
const emptyTableThreshold = 1 << 20

var scenarios = []scenario{
	{simulate.Options{Seed: 1, Listeners: 150, Tracks: 200_000, Plays: 1_200_000, Days: 900}, emptyTableThreshold, 50_000, removeAlbum},
	{simulate.Options{Seed: 2, Listeners: 150, Tracks: 100_000, Plays: 900_000, Days: 900}, emptyTableThreshold, 25_000, removeNothing},
	{simulate.Options{Seed: 3, Listeners: 400, Tracks: 20_000, Plays: 1_200_000, Days: 900}, 5, 30_000, removeNothing},
	{simulate.Options{Seed: 4, Listeners: 400, Tracks: 20_000, Plays: 1_200_000, Days: 900}, 5, 20_000, removeAllMetadata},
}

func removeNothing(*track.Play) {}

func removeAlbum(play *track.Play) { play.Album, play.TrackNumber = "", 0 }

func removeAllMetadata(play *track.Play) { play.Track = track.Track{Title: play.Artist + play.Title} }

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: genprior OUTPUT_FILE")
	}
	if err := writePrior(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func writePrior(path string) error {
	var allSets []ranker.ExampleSet
	for _, s := range scenarios {
		sets, err := s.sampleExamples()
		if err != nil {
			return err
		}
		allSets = append(allSets, sets...)
	}
	data, err := ranker.TrainPrior(ranker.NewRandomWeights(), allSets).MarshalBinary()
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

func (s scenario) sampleExamples() ([]ranker.ExampleSet, error) {
	dataset, err := simulate.New(s.simulation)
	if err != nil {
		return nil, err
	}
	collector, err := build.NewCollector()
	if err != nil {
		return nil, err
	}
	defer collector.Close()
	for user, simulated := range dataset.Plays() {
		play := *simulated
		s.removeMetadata(&play)
		if err := collector.Add(strconv.Itoa(user), &play); err != nil {
			return nil, err
		}
	}
	store, err := collector.Sort()
	if err != nil {
		return nil, err
	}
	defer store.Close()
	options := build.Options{MinListeners: s.minListeners}
	if s.minListeners != emptyTableThreshold {
		for artist, tags := range dataset.Artists() {
			options.Catalog = append(options.Catalog, track.Track{Artist: artist, Tags: tags})
		}
	}
	return build.SampleExamples(context.Background(), store, options, s.exampleCount)
}
