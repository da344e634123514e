package catalog

import (
	"cmp"

	"github.com/ebb/ebb/core/track"
)

// maxMergedTags is the tag count from which a later variant adds no more, since each addition copies them all.
const maxMergedTags = 64

// loadMetadata returns the local track of item, which it creates if
// necessary, and a copy of the item's metadata that is valid until the next call.
func (c *Catalog) loadMetadata(item Item, isNew bool) (*localTrack, *track.Track) {
	metadata := &c.lookup.merged
	if isNew {
		*metadata = track.Track{Tags: metadata.Tags[:0]}
	} else {
		c.readMetadata(metadata, item, true)
	}
	local := c.locals.get(item)
	if local == nil {
		local = c.locals.add(item)
	}
	return local, metadata
}

// matchesTableMetadata reports whether merging t into the table's item would change nothing.
func (c *Catalog) matchesTableMetadata(item Item, t *track.Track) bool {
	hasDetails := t.ID.Text != "" || t.URL != "" || t.TrackNumber != 0 || t.DurationMs != 0 || len(t.Tags) > 0 ||
		t.AlbumArtist != "" || t.DiscNumber != 0 || t.Year != 0 || t.Rating != 0 || t.MBID != ""
	return !hasDetails && c.matchesTableName(item, t) && (t.Album == "" || c.Table.Albums.At(int(item)) != "")
}

// mergeMetadata copies the non-zero fields of t to merged, the metadata of item, and returns the tags that are new to it.
func (c *Catalog) mergeMetadata(item Item, merged, t *track.Track) (addedTags []Tag) {
	merged.Title = t.Title
	if t.Artist != "" || len(t.Artists) > 0 {
		merged.Artist, merged.Artists = t.Artist, t.Artists
	}
	if t.Album != "" && t.Album != merged.Album {
		merged.Album, c.itemAlbums[item] = t.Album, 0
	}
	merged.TrackNumber = cmp.Or(t.TrackNumber, merged.TrackNumber)
	merged.AlbumArtist = cmp.Or(t.AlbumArtist, merged.AlbumArtist)
	merged.DiscNumber = cmp.Or(t.DiscNumber, merged.DiscNumber)
	merged.Year = cmp.Or(t.Year, merged.Year)
	// The library's rating is current, so its 0 clears the rating that a play recorded.
	if t.Rating != 0 || c.InLibrary(item) {
		merged.Rating = min(max(t.Rating, 0), track.MaxRating)
	}
	merged.MBID = cmp.Or(t.MBID, merged.MBID)
	if merged.ID.Text == "" || !track.IsNullID(t.ID.Text) {
		merged.ID = t.ID
	}
	merged.URL = cmp.Or(t.URL, merged.URL)
	merged.DurationMs = cmp.Or(t.DurationMs, merged.DurationMs)
	if len(merged.Tags) >= maxMergedTags {
		return nil
	}
	return c.mergeTags(item, merged, t.Tags)
}

func (c *Catalog) mergeTags(item Item, merged *track.Track, names []string) (addedTags []Tag) {
	local, previousCount := c.locals.get(item), len(merged.Tags)
	for _, name := range names {
		if tag := c.tags.intern(name); tag != None && !c.HasTag(item, tag) {
			itemTags, _ := c.Tags(item)
			c.locals.appendTag(local, itemTags, tag)
			merged.Tags = append(merged.Tags, name)
		}
	}
	tags := c.locals.getTags(local)
	return tags[len(tags)-(len(merged.Tags)-previousCount):]
}
