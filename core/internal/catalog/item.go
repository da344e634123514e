package catalog

import (
	"iter"
	"slices"

	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/trackcodec"
)

// albumOffset makes every stored album ID positive, None included, so that 0 can mean unresolved.
const albumOffset = 2

// Len returns the number of items.
func (c *Catalog) Len() int { return len(c.itemArtists) }

// Track returns the item's metadata: from the library, else from its latest play, else from the table.
func (c *Catalog) Track(item Item) (metadata track.Track) {
	c.readMetadata(&metadata, item, true)
	return metadata
}

// TrackNames is [Catalog.Track], but may omit the tags, which are slow to collect.
func (c *Catalog) TrackNames(item Item) (metadata track.Track) {
	c.readMetadata(&metadata, item, false)
	return metadata
}

// CopyTrack overwrites destination with the result of [Catalog.Track]. It reuses the capacity of its Tags, so it rarely allocates.
func (c *Catalog) CopyTrack(item Item, destination *track.Track) {
	c.readMetadata(destination, item, true)
}

func (c *Catalog) readMetadata(metadata *track.Track, item Item, hasTags bool) {
	switch local := c.locals.get(item); {
	case int(item) >= c.CommittedLen():
		tags := metadata.Tags[:0]
		*metadata = c.tentativeTracks[int(item)-c.CommittedLen()]
		metadata.Tags = append(tags, metadata.Tags...)
	case local != nil:
		trackcodec.DecodeInto(metadata, c.locals.encodings.At(local.encodingID), hasTags)
	default:
		tags := metadata.Tags[:0]
		if *metadata = c.Table.Name(int(item)); hasTags {
			metadata.Tags = c.Table.AppendTagNames(tags, int(item))
		}
	}
}

// InTable reports whether the table contains the item.
func (c *Catalog) InTable(item Item) bool { return int(item) < c.Table.Len() }

// InLibrary reports whether the host can play the item.
func (c *Catalog) InLibrary(item Item) bool {
	local := c.locals.get(item)
	return local != nil && local.inLibrary
}

// Artist returns the item's first artist, or None. For a joint credit it is the [Catalog.LeadArtist].
func (c *Catalog) Artist(item Item) Artist { return c.itemArtists[item] }

// Album returns the item's album, or None.
func (c *Catalog) Album(item Item) Album {
	if c.itemAlbums[item] == 0 {
		c.itemAlbums[item] = c.internAlbum(item) + albumOffset
	}
	return c.itemAlbums[item] - albumOffset
}

func (c *Catalog) internAlbum(item Item) Album {
	title := c.Table.Albums.At(int(item))
	if c.locals.get(item) != nil {
		title = c.TrackNames(item).Album
	}
	if title == "" {
		return None
	}
	return c.albums.Add(combineHashes(hashTitle(title, true), nameHash(c.itemArtists[item])), Album(c.albums.Len()))
}

// DurationMs returns the item's duration, or 0 if it is unknown.
func (c *Catalog) DurationMs(item Item) int64 {
	if local := c.locals.get(item); local != nil {
		return local.durationMs
	}
	return 0
}

// TrackNumber returns the item's position on its album, or 0 if it is unknown.
func (c *Catalog) TrackNumber(item Item) int {
	if local := c.locals.get(item); local != nil {
		return int(local.trackNumber)
	}
	return 0
}

// DiscNumber returns the number of the item's disc, or 0 if it is unknown.
func (c *Catalog) DiscNumber(item Item) int {
	if local := c.locals.get(item); local != nil {
		return int(local.discNumber)
	}
	return 0
}

// Year returns the item's year of release, or 0 if it is unknown.
func (c *Catalog) Year(item Item) int {
	if local := c.locals.get(item); local != nil {
		return int(local.year)
	}
	return 0
}

// Rating returns the item's rating, from 1 to [track.MaxRating], or 0 if it is unrated.
func (c *Catalog) Rating(item Item) int {
	if local := c.locals.get(item); local != nil {
		return int(local.rating)
	}
	return 0
}

// Tags returns the tags of the item and those of its artist. The slices are read-only.
func (c *Catalog) Tags(item Item) (itemTags, artistTags []Tag) {
	itemTags = c.Table.Tags.At(int(item))
	if local := c.locals.get(item); local != nil && local.tagCount > 0 {
		itemTags = c.locals.getTags(local)
	}
	return itemTags, c.Table.ArtistTags.At(int(c.itemArtists[item]))
}

// AllTags yields the tags of the item, and then those of its artist.
func (c *Catalog) AllTags(item Item) iter.Seq[Tag] {
	return func(yield func(Tag) bool) {
		itemTags, artistTags := c.Tags(item)
		for _, tags := range [...][]Tag{itemTags, artistTags} {
			for _, tag := range tags {
				if !yield(tag) {
					return
				}
			}
		}
	}
}

// HasTag reports whether the item or its artist has the tag.
func (c *Catalog) HasTag(item Item, tag Tag) bool {
	itemTags, artistTags := c.Tags(item)
	return slices.Contains(itemTags, tag) || slices.Contains(artistTags, tag)
}
