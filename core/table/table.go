// Package table defines the file that a site owner publishes: item metadata, and global
// transition and co-occurrence weights between items. Call [Decode] to read one.
// docs/table-format.md specifies the bytes.
package table

import (
	"slices"

	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/container"
)

// A Kind identifies how a table's rows were computed.
type Kind string

// The kinds of table.
const (
	Default Kind = "default" // Next contains transition weights, and Near co-occurrence weights
	Paper   Kind = "paper"   // Next contains the paper's Eq. 8
)

// None is the artist ID of an item with no artist.
const None = -1

// A Table has one column per attribute of its items, artists and tags, indexed by
// their IDs, which start at 0. The zero Table is valid and empty.
type Table struct {
	Kind         Kind
	Listeners    int    // the number of listeners in the dataset
	MinListeners int    // the minimum number of listeners for an item or a pair to be included
	Attribution  string // the dataset's source and license; may be empty

	// One element per item.
	Titles     container.StringColumn
	Artist     []int32 // the first artist, or None
	Popularity []int32 // distinct listeners, rounded down; 0 for an item that only the catalog lists

	// Optional columns, which may have fewer elements than there are items.
	Credits   container.StringColumn // the display credit, if it differs from the first artist's name
	Albums    container.StringColumn
	IDs       container.StringColumn
	URLs      container.StringColumn
	MBIDs     container.StringColumn // MusicBrainz recording IDs
	Languages container.StringColumn // of the pages of a site that has several
	Tags      Lists                  // the item's tags, in addition to its artist's
	Next      Rows                   // item to item
	Near      Rows                   // item to item
	Related   Rows                   // item to item, symmetric; for rare items that share listeners, but too few sessions for Near

	ArtistNames container.StringColumn
	ArtistTags  Lists
	ArtistNear  Rows // artist to artist; the fallback for items with too few listeners to have rows

	TagNames container.StringColumn

	// Prior contains the ranker's weights as trained on the dataset. It may be empty.
	Prior []float32

	fileChecksum uint32 // set by Decode; 0 if unknown
}

// Len returns the number of items.
func (t *Table) Len() int { return t.Titles.Len() }

// Name is [Table.Track] without the tags, and so does not allocate.
func (t *Table) Name(item int) track.Track {
	return track.Track{
		Title: t.Titles.At(item), Artist: t.Credit(item), Album: t.Albums.At(item),
		ID: track.ID{Text: t.IDs.At(item)}, URL: t.URLs.At(item), MBID: t.MBIDs.At(item),
	}
}

// Credit returns the display credit of item.
func (t *Table) Credit(item int) string {
	if credit := t.Credits.At(item); credit != "" {
		return credit
	}
	return t.ArtistNames.At(int(t.Artist[item]))
}

// Track returns all metadata of item.
func (t *Table) Track(item int) track.Track {
	metadata := t.Name(item)
	metadata.Tags = t.AppendTagNames(nil, item)
	return metadata
}

// AppendTagNames appends the tags of item, and then those of its artist, to names.
func (t *Table) AppendTagNames(names []string, item int) []string {
	itemTags, artistTags := t.Tags.At(item), t.ArtistTags.At(int(t.Artist[item]))
	names = slices.Grow(names, len(itemTags)+len(artistTags))
	for _, tags := range [...][]int32{itemTags, artistTags} {
		for _, tag := range tags {
			names = append(names, t.TagNames.At(int(tag)))
		}
	}
	return names
}

// ArtistCounts returns the number of items per artist, indexed by artist ID + 1 because None is -1.
func (t *Table) ArtistCounts() []int32 {
	counts := make([]int32, 1+t.ArtistNames.Len())
	for _, artist := range t.Artist {
		counts[artist+1]++
	}
	return counts
}

// TagCounts returns, for each tag, the number of items that have it plus the number whose artist has it.
func (t *Table) TagCounts() []int32 {
	counts := make([]int32, t.TagNames.Len())
	if len(counts) == 0 {
		return nil
	}
	for _, tag := range t.Tags.values {
		counts[tag]++
	}
	for artist, itemCount := range t.ArtistCounts()[1:] {
		for _, tag := range t.ArtistTags.At(artist) {
			counts[tag] += itemCount
		}
	}
	return counts
}
