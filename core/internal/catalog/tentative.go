package catalog

import "github.com/ebb/ebb/core/track"

// BeginTentative starts a query that needs IDs for names that the catalog may
// lack. Until [Catalog.Rollback], do not call Add or AddToLibrary.
func (c *Catalog) BeginTentative() {
	c.committedLocals = c.locals.getCounts()
	c.artists.beginTentative()
	c.tags.beginTentative()
}

// AddTentative returns the item of t without updating its metadata. If t is
// unknown, it creates an item that no lookup finds and that Rollback removes.
func (c *Catalog) AddTentative(t *track.Track) Item {
	item, found := c.Find(t)
	if !found {
		item = c.appendItem(c.LeadArtist(c.artists.intern(t.FirstArtist())))
		var metadata track.Track
		local := c.locals.add(item)
		c.mergeMetadata(item, &metadata, t)
		local.setNumbers(&metadata)
		c.tentativeTracks = append(c.tentativeTracks, metadata)
	}
	return item
}

// CommittedLen returns the number of items that are not tentative. Higher IDs
// are reused after Rollback, so a cache must not retain anything about them.
func (c *Catalog) CommittedLen() int { return c.Len() - len(c.tentativeTracks) }

// Rollback removes the items, artists and tags created since [Catalog.BeginTentative].
func (c *Catalog) Rollback() {
	itemCount := c.CommittedLen()
	c.itemArtists, c.itemAlbums, c.tentativeTracks = c.itemArtists[:itemCount], c.itemAlbums[:itemCount], nil
	c.locals.truncate(c.committedLocals)
	c.artists.rollback()
	c.tags.rollback()
}
