package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
)

func init() {
	registerCommand(command{
		name: "inspect", args: "TABLE [NAME]", summary: "Describe a table, or show what it holds on one item or artist",
		help: `NAME is a title, "Artist - Title", an artist, an id or a URL. Part of a name will do.

  ebb inspect table.ebb
  ebb inspect table.ebb "Low - Words"`,
		defineFlags: func(flags *pflag.FlagSet) runFunc {
			count := flags.UintP("count", "n", 10, "entries to show of each list")
			return func(_ context.Context, args []string) error {
				if len(args) == 0 {
					return usageErrorf("no table given")
				}
				decoded, data, err := readTable(args[0])
				if err != nil {
					return err
				}
				printer := inspector{decoded, clampCount(*count)}
				if len(args) > 1 {
					return printer.printMatch(strings.Join(args[1:], " "))
				}
				printer.printSummary(len(data))
				return nil
			}
		},
	})
}

// An inspector prints the contents of a table.
type inspector struct {
	*table.Table
	maxEntries int // per list
}

func printField(name, value string) {
	if value != "" {
		fmt.Fprintf(stdout, "%-10s %s\n", name, escapeControls(value))
	}
}

func (in inspector) printSummary(fileSize int) {
	printField("model", string(in.Kind))
	printField("source", in.Attribution)
	printField("size", byteSize(fileSize).String())
	printField("crowd", fmt.Sprintf("%s; nothing from the log that fewer than %d share",
		formatCount(in.Listeners, "listener"), in.MinListeners))
	printField("names", fmt.Sprintf("%s, %s, %s",
		formatCount(in.Len(), "item"), formatCount(in.ArtistNames.Len(), "artist"), formatCount(in.TagNames.Len(), "tag")))
	printField("pairs", formatPairCounts(in.Table))
	if len(in.Prior) > 0 {
		printField("ranker", formatCount(len(in.Prior), "weight")+", trained on the crowd")
	} else {
		printField("ranker", "none; devices start from the built-in one")
	}
	in.printItems("Most listeners", in.findItems(func(track.Track) bool { return true }))
}

func formatPairCounts(source *table.Table) string {
	formatEntryCount := func(rows *table.Rows) string { return humanize.Comma(int64(rows.Entries())) }
	return fmt.Sprintf("%s next, %s near, %s related, %s of artists",
		formatEntryCount(&source.Next), formatEntryCount(&source.Near), formatEntryCount(&source.Related), formatEntryCount(&source.ArtistNear))
}

// findItems returns the items for which isMatch is true, in descending order of popularity.
func (in inspector) findItems(isMatch func(track.Track) bool) (items []int) {
	for item := range in.Len() {
		if isMatch(in.Name(item)) {
			items = append(items, item)
		}
	}
	slices.SortStableFunc(items, func(a, b int) int { return cmp.Compare(in.Popularity[b], in.Popularity[a]) })
	return items
}

// printMatch prints the item or the artist that best matches name.
func (in inspector) printMatch(name string) error {
	key := track.NameKey(name)
	getFullKey := func(metadata track.Track) string { return track.NameKey(metadata.Artist + "-" + metadata.Title) }
	items := in.findItems(func(metadata track.Track) bool {
		return metadata.ID.Text == name || metadata.URL == name || track.NameKey(metadata.Title) == key || getFullKey(metadata) == key
	})
	if len(items) == 0 {
		for artist := range in.ArtistNames.Len() {
			if track.NameKey(in.ArtistNames.At(artist)) == key {
				in.printArtist(artist)
				return nil
			}
		}
		items = in.findItems(func(metadata track.Track) bool { return strings.Contains(getFullKey(metadata), key) })
	}
	if len(items) == 0 {
		return withHint(fmt.Errorf("the table has nothing named %q", name),
			"an item needs %s or a place in the catalog", formatCount(in.MinListeners, "listener"))
	}
	in.printItem(items[0])
	in.printItems("Other matches", items[1:])
	return nil
}

func (in inspector) printItem(item int) {
	metadata := in.Track(item)
	printField("title", metadata.Title)
	printField("artist", metadata.Artist)
	printField("album", metadata.Album)
	printField("id", metadata.ID.Text)
	printField("mbid", metadata.MBID)
	printField("url", metadata.URL)
	printField("tags", strings.Join(metadata.Tags, ", "))
	printField("listeners", in.formatListenerCount(item))
	getName := func(item int) string { return formatTrack(in.Name(item)) }
	in.printRow("Next", &in.Next, item, getName)
	in.printRow("Near", &in.Near, item, getName)
	in.printRow("Related", &in.Related, item, getName)
	in.printArtistRow(int(in.Artist[item]))
}

func (in inspector) printArtist(artist int) {
	var tags []string
	for _, tag := range in.ArtistTags.At(artist) {
		tags = append(tags, in.TagNames.At(int(tag)))
	}
	printField("artist", in.ArtistNames.At(artist))
	printField("tags", strings.Join(tags, ", "))
	key := track.NameKey(in.ArtistNames.At(artist))
	in.printItems("Items", in.findItems(func(metadata track.Track) bool { return track.NameKey(metadata.FirstArtist()) == key }))
	in.printArtistRow(artist)
}

func (in inspector) formatListenerCount(item int) string {
	if in.Popularity[item] == 0 {
		return fmt.Sprint("<", in.MinListeners)
	}
	return humanize.Comma(int64(in.Popularity[item]))
}

func (in inspector) printArtistRow(artist int) {
	in.printRow("Artists near", &in.ArtistNear, artist, func(artist int) string { return escapeControls(in.ArtistNames.At(artist)) })
}

// printHeading returns how many of total entries to print, and prints title unless that is 0.
func (in inspector) printHeading(title string, total int) (shownCount int) {
	if shownCount = min(in.maxEntries, total); shownCount > 0 {
		fmt.Fprintf(stdout, "\n%s (%d of %s)\n", title, shownCount, humanize.Comma(int64(total)))
	}
	return shownCount
}

func (in inspector) printItems(title string, items []int) {
	for _, item := range items[:in.printHeading(title, len(items))] {
		fmt.Fprintf(stdout, "%8s  %s\n", in.formatListenerCount(item), formatTrack(in.Name(item)))
	}
}

func (in inspector) printRow(title string, rows *table.Rows, sourceID int, getName func(int) string) {
	targets, weights := rows.At(sourceID)
	entries := make([]table.Entry, len(targets))
	for i, target := range targets {
		entries[i] = table.Entry{To: target, Weight: weights[i].Value()}
	}
	slices.SortStableFunc(entries, func(a, b table.Entry) int { return cmp.Compare(b.Weight, a.Weight) })
	for _, entry := range entries[:in.printHeading(title, len(entries))] {
		fmt.Fprintf(stdout, "%7.2f%%  %s\n", 100*entry.Weight, getName(int(entry.To)))
	}
}
