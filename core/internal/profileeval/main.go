// Profileeval evaluates the taste profile on a multi-user log, against plain and
// decayed counts, and prints the tables of docs/profile.md.
//
//	go run ./core/internal/profileeval LOG... [--catalog FILE]
package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/profile"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/exportformat"
	"github.com/ebb/ebb/internal/logs"
)

func main() {
	catalogPaths := pflag.StringArray("catalog", nil, "a catalog file with tags")
	forecastK := pflag.Int("top", 10, "the number of top concepts in each weekly forecast")
	shiftK := pflag.Int("held", 50, "an interest is detected while it is among this many top concepts")
	stride := pflag.Int("every", 1, "use one play in this many, to simulate a lower daily volume")
	pflag.Parse()
	c, eventsByUser, err := readEvents(pflag.Args(), *catalogPaths)
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
	users := buildHistories(c, eventsByUser, max(*stride, 1))
	fmt.Printf("%d listeners span eight weeks or more.\n", len(users))
	for _, kind := range []profile.Kind{profile.Artist, profile.Tag} {
		printComparison(os.Stdout, c, users, kind, *forecastK, *shiftK)
	}
	printProfileSizes(os.Stdout, c, users)
}

// readEvents returns the items of the logs and catalogs, with their artists' tags, and each user's events.
func readEvents(logPaths, catalogPaths []string) (*catalog.Catalog, map[string][]catalog.Event, error) {
	metadata, err := logs.ReadCatalog(context.Background(), catalogPaths, logs.Options{})
	if err != nil {
		return nil, nil, err
	}
	c, tagsByArtist, eventsByUser := catalog.New(nil), map[string][]string{}, map[string][]catalog.Event{}
	for _, artist := range metadata.Artists {
		tagsByArtist[track.NameKey(artist.Name)] = artist.Tags
	}
	addTrack := func(source track.Track) catalog.Item {
		clone := exportformat.CloneTrack(source)
		clone.Tags = slices.Concat(clone.Tags, tagsByArtist[track.NameKey(clone.FirstArtist())])
		return c.Add(&clone)
	}
	for _, catalogTrack := range metadata.Tracks {
		addTrack(catalogTrack)
	}
	_, err = logs.Read(context.Background(), logPaths, logs.Options{Catalog: metadata}, func(row *logs.Row) error {
		item, found := c.Find(&row.Track)
		if !found {
			item = addTrack(row.Track)
		}
		user := strings.Clone(row.User)
		eventsByUser[user] = append(eventsByUser[user], catalog.NewEvent(item, &row.Play))
		return nil
	})
	return c, eventsByUser, err
}
