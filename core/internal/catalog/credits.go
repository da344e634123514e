package catalog

import (
	"slices"
	"strings"

	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/dense"
)

// A creditIndex relates a joint credit, such as "A & B", to the names in it.
// The credit has an [Artist] ID of its own, because it may be one artist's name.
type creditIndex struct {
	partHashes         dense.Column[[]nameHash] `memdump:"-"` // by artist; memoizes getPartHashes
	arePartsIndexed    dense.Column[bool]       // by artist
	tableArtistsByPart map[nameHash][]Artist    // built lazily
	isIndexedByPart    dense.Column[bool]       // by artist: it has been added to tableArtistsByPart
	undividedByLead    map[nameHash][]Artist    // joint credits, by a first name that no track may have alone yet
	reassignmentCount  int
}

var noArtistHashes = []nameHash{1}

func hashArtistKeys(t *track.Track) []nameHash {
	keys := t.ArtistKeys()
	hashes := make([]nameHash, len(keys))
	for i, key := range keys {
		hashes[i] = hashString(key)
	}
	return hashes
}

// getPartHashes returns the key hash of each name that the artist's name may list. The slice is read-only.
func (c *Catalog) getPartHashes(artist Artist) []nameHash {
	hashes := c.credits.partHashes.Get(artist)
	if hashes != nil {
		return hashes
	}
	if name := c.ArtistName(artist); track.CanSplitCredit(name) {
		hashes = hashArtistKeys(&track.Track{Artist: name})
	}
	if len(hashes) == 0 {
		hashes = c.artists.keyHashes[artist : artist+1]
	}
	if c.artists.isCommitted(artist) {
		*c.credits.partHashes.Ensure(artist) = hashes
	}
	return hashes
}

// getArtistHashes returns a hash for each main artist of t, and indexes the table's items by
// those artists. name is the first artist of t, and artist is its ID, or None if it has none.
func (c *Catalog) getArtistHashes(t *track.Track, name string, artist Artist) []nameHash {
	if name == "" {
		c.indexTableArtist(None)
		return noArtistHashes
	}
	if !c.artists.isCommitted(artist) {
		return c.indexParts(hashArtistKeys(t))
	}
	hashes := c.getPartHashes(artist)
	if !c.credits.arePartsIndexed.Get(artist) {
		*c.credits.arePartsIndexed.Ensure(artist) = true
		c.indexParts(hashes)
	}
	if len(t.Artists) == 0 && name == t.Artist || len(t.Artists) == 1 && name == t.Artists[0] {
		return hashes
	}
	hashes = append(c.indexParts(hashArtistKeys(t)), hashes...)
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// indexParts indexes the table's items whose artist lists any of hashes, and returns hashes.
func (c *Catalog) indexParts(hashes []nameHash) []nameHash {
	if c.credits.tableArtistsByPart == nil {
		c.indexTableCredits()
	}
	for _, hash := range hashes {
		if artist, found := c.artists.tableIDs.Find(hash); found {
			c.indexTableArtist(artist)
		}
		if artists, found := c.credits.tableArtistsByPart[hash]; found {
			delete(c.credits.tableArtistsByPart, hash)
			for _, artist := range artists {
				c.indexTableArtist(artist)
			}
		}
	}
	return hashes
}

// indexTableCredits indexes the table's artists that the vocabulary does not find by each of their names.
func (c *Catalog) indexTableCredits() {
	byPart := map[nameHash][]Artist{}
	c.credits.partHashes = dense.Grow(c.credits.partHashes, c.Table.ArtistNames.Len())
	for artist := range Artist(c.Table.ArtistNames.Len()) {
		for _, hash := range c.getPartHashes(artist) {
			if first, found := c.artists.tableIDs.Find(hash); !found || first != artist {
				byPart[hash], *c.credits.isIndexedByPart.Ensure(artist) = append(byPart[hash], artist), true
			}
		}
	}
	c.credits.tableArtistsByPart = byPart
}

// getLeadHash returns the key hash of the first name in a joint credit.
// A credit in the table stays whole, because the table's rows and tags refer to it.
func (c *Catalog) getLeadHash(artist Artist) (hash nameHash, isJoint bool) {
	if int(artist) < c.Table.ArtistNames.Len() {
		return 0, false
	}
	hashes := c.getPartHashes(artist)
	return hashes[0], len(hashes) > 1
}

// LeadArtist returns the [Catalog.Artist] of the items that are credited to
// artist: A for "A & B" if some track has A alone, and otherwise artist.
func (c *Catalog) LeadArtist(artist Artist) Artist {
	if hash, isJoint := c.getLeadHash(artist); isJoint {
		if lead := c.artists.findHash(hash); c.artists.isCommitted(lead) {
			return lead
		}
	}
	return artist
}

// internArtist returns the ID of name. A new name divides the joint credits that start with it.
func (c *Catalog) internArtist(name string) Artist {
	previousCount := c.ArtistCount()
	artist := c.artists.intern(name)
	if c.ArtistCount() == previousCount {
		return artist
	}
	if hash, isJoint := c.getLeadHash(artist); isJoint {
		c.credits.undividedByLead[hash] = append(c.credits.undividedByLead[hash], artist)
	} else {
		for _, credit := range c.credits.undividedByLead[hash] {
			c.reassignItems(credit, artist)
		}
		delete(c.credits.undividedByLead, hash)
	}
	return artist
}

func (c *Catalog) reassignItems(credit, lead Artist) {
	for _, item := range c.ItemsByArtist(credit) {
		if c.itemArtists[item] == credit {
			c.itemArtists[item], c.itemAlbums[item] = lead, 0
			c.itemsByArtist.add(lead+1, item)
			c.credits.reassignmentCount++
		}
	}
}

// ReassignmentCount increases when the artist of an item changes. Statistics by artist or album are then stale.
func (c *Catalog) ReassignmentCount() int { return c.credits.reassignmentCount }

// Credits returns every name that any variant of item credits: each joint
// credit, and also the names in it if some track has one of them alone.
func (c *Catalog) Credits(item Item) []string { return c.listCredits(item, c.isArtist) }

// CreditsAny reports whether item credits a name whose [track.ArtistKey] is in keys.
// Such a name of several words divides a joint credit, even if no track has it alone.
func (c *Catalog) CreditsAny(item Item, keys map[string]bool) bool {
	isListed := func(name string) bool { return keys[track.ArtistKey(name)] }
	return slices.ContainsFunc(c.listCredits(item, func(name string) bool {
		return c.isArtist(name) || strings.Contains(strings.TrimSpace(name), " ") && isListed(name)
	}), isListed)
}

func (c *Catalog) isArtist(name string) bool { return c.artists.isCommitted(c.artists.find(name)) }

func (c *Catalog) listCredits(item Item, isArtist func(name string) bool) (names []string) {
	addNames := func(variant *track.Track) {
		for _, credit := range variant.Credits() {
			for _, name := range track.DivideCredit(credit, isArtist) {
				isDuplicate := func(other string) bool { return track.ArtistKey(other) == track.ArtistKey(name) }
				if !slices.ContainsFunc(names, isDuplicate) {
					names = append(names, name)
				}
			}
		}
	}
	metadata := c.TrackNames(item)
	addNames(&metadata)
	for _, id := range c.locals.getVariantIDs(item) {
		if variant := c.locals.decodeNames(id); track.CanBeSameArtist(&variant, &metadata) { // and not a corrected artist
			addNames(&variant)
		}
	}
	return names
}
