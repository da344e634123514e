// Package catalog assigns one dense ID to each track that a device knows, from
// the table, the user's plays and the host's library. Call [New], and then
// [Catalog.Add] to convert tracks to the items that the models use.
//
// IDs are derived state: they depend on the table and are never stored.
package catalog

import (
	"cmp"
	"slices"

	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/dense"
)

// IDs start at 0. The table's entries come first and keep their IDs, so an ID
// indexes the table's rows directly.
type (
	// An Item identifies a track, whatever its variant.
	Item = int32
	// An Artist identifies a credited name.
	Artist = int32
	// An Album identifies an album title of one first artist.
	Album = int32
	// A Tag identifies a genre or other label.
	Tag = int32
)

// None is the ID of a missing artist or album. Items that lack one are not related by that.
const None = table.None

// A Catalog is not safe for concurrent use, because lookups build its indexes
// lazily. Many catalogs can share one table.
type Catalog struct {
	Table *table.Table // never nil
	// OnItemChange, if set, is called after an item is added or its metadata is updated.
	OnItemChange func(Item) `memdump:"-"`

	itemArtists      []Artist
	itemAlbums       []Album // the album ID plus albumOffset; 0 until it is resolved
	locals           localStore
	canonicalOffsets dense.Column[Item] // by item: its ID minus that of its canonical item
	artists          vocabulary
	tags             vocabulary
	albums           dense.HashIndex
	index            index
	credits          creditIndex
	lookup           lookup `memdump:"-"` // reused, so that a search does not allocate
	ambiguityCount   int
	libraryVersion   int

	itemsByArtist, itemsByTag groups
	tableItemCounts           []int32           // by artist + 1
	itemsByPopularity         []Item            // built lazily
	transitionStats           []TransitionStats // built lazily

	tentativeTracks []track.Track // of the trailing items, which Rollback removes
	committedLocals localCounts   // valid while there are tentative items
}

// New returns a catalog of the items of t, which may be nil.
func New(t *table.Table) *Catalog {
	t = cmp.Or(t, &table.Table{})
	c := &Catalog{
		Table:   t,
		artists: newVocabulary(&t.ArtistNames, true),
		tags:    newVocabulary(&t.TagNames, false),
		index:   index{buckets: buckets{others: map[nameHash][]Item{}}},
		locals:  localStore{variantIDs: map[Item][]int32{}},
		credits: creditIndex{undividedByLead: map[nameHash][]Artist{}},
	}
	c.growTo(t.Len())
	copy(c.itemArtists, t.Artist)
	c.tableItemCounts = t.ArtistCounts()
	c.itemsByArtist, c.itemsByTag = groupByArtist(t, c.tableItemCounts), groupByTag(t)
	return c
}

func (c *Catalog) growTo(itemCount int) {
	c.itemArtists = dense.Grow(c.itemArtists, itemCount)
	c.itemAlbums = dense.Grow(c.itemAlbums, itemCount)
	c.locals.slots = dense.Grow(c.locals.slots, itemCount)
}

// ReserveLibrary allocates capacity for trackCount more tracks that have IDs. It is
// optional: WebAssembly never releases the garbage of incremental growth.
func (c *Catalog) ReserveLibrary(trackCount int) {
	c.itemArtists, c.itemAlbums = dense.Reserve(c.itemArtists, trackCount), dense.Reserve(c.itemAlbums, trackCount)
	c.locals.reserve(trackCount)
	c.index.buckets.first.Reserve(trackCount)
	c.index.byLocalRef.Reserve(trackCount)
}

func (c *Catalog) appendItem(artist Artist) Item {
	item := Item(c.Len())
	c.growTo(c.Len() + 1)
	c.itemArtists[item] = artist
	return item
}

// Add returns the item of t, and creates it if it is new. The item's metadata
// is updated from t, unless the item is in the library.
func (c *Catalog) Add(t *track.Track) Item { return c.upsert(t, false) }

// AddToLibrary is [Catalog.Add] for a track that the host can play.
func (c *Catalog) AddToLibrary(t *track.Track) Item {
	c.libraryVersion++
	return c.upsert(t, true)
}

// RemoveFromLibrary reverses [Catalog.AddToLibrary]. The item keeps its ID.
func (c *Catalog) RemoveFromLibrary(item Item) {
	if local := c.locals.get(item); local != nil {
		local.inLibrary = false
		c.libraryVersion++
	}
}

// LibraryVersion increases when a track is added to the library or removed from it.
func (c *Catalog) LibraryVersion() int { return c.libraryVersion }

func (c *Catalog) upsert(t *track.Track, isLibraryTrack bool) Item {
	name := t.FirstArtist()
	artist := c.internArtist(name)
	l := c.runLookup(t, name, artist, isLibraryTrack)
	item, isNew := l.item, l.item == None
	if isNew {
		item = c.appendItem(c.LeadArtist(artist))
		c.itemsByArtist.add(c.itemArtists[item]+1, item)
	}
	c.indexItem(item, artist, l)
	if l.hasArtist { // two pages with one title are not copies
		c.linkCopies(item, isNew, l.copies)
	}
	if l.isAmbiguous {
		c.ambiguityCount++
	}

	hasLocal := isNew || c.locals.get(item) != nil
	if !hasLocal && !isLibraryTrack && c.matchesTableMetadata(item, t) {
		return item
	}
	local, metadata := c.loadMetadata(item, isNew)
	// A table's ID may be from another numbering, so its name for the ID is not retained.
	if !isNew && (hasLocal || !l.isRenamed || item != l.refItem) {
		local.isRenamed = local.isRenamed || l.isRenamed
		c.locals.addVariant(item, metadata, t)
	}
	if isLibraryTrack || !local.inLibrary {
		local.inLibrary = isLibraryTrack
		for _, tag := range c.mergeMetadata(item, metadata, t) {
			c.itemsByTag.add(tag, item)
		}
		c.locals.setMetadata(local, metadata)
	}
	c.assignRef(item, l)
	c.reportChange(item)
	return item
}

func (c *Catalog) reportChange(item Item) {
	if c.OnItemChange != nil {
		c.OnItemChange(item)
	}
}

// indexItem makes item findable by the names and the MBID in l, and by artist if that is a divided credit.
func (c *Catalog) indexItem(item Item, artist Artist, l *lookup) {
	isIndexed := len(l.hashes) == 1 && slices.Contains(l.candidates, item)
	for _, hash := range l.hashes {
		if !isIndexed && !c.index.buckets.add(hash, item) {
			c.index.buckets.addOverflow(hash, item, l.track)
		}
	}
	if artist != c.itemArtists[item] && c.LeadArtist(artist) != artist && (l.item == None || !slices.Contains(c.ItemsByArtist(artist), item)) {
		c.itemsByArtist.add(artist+1, item)
	}
}

// assignRef gives the ref in l to item, unless the library's IDs differ. It
// takes a reused ID from its previous item, so that no result has another track's ID.
func (c *Catalog) assignRef(item Item, l *lookup) {
	local := c.locals.get(item)
	if l.ref == "" || local.inLibrary && local.hasRef && !l.isLibraryTrack {
		return
	}
	if l.refItem != None && l.refItem != item {
		switch previous := c.locals.get(l.refItem); {
		case previous == nil || new(c.TrackNames(l.refItem)).Ref() != l.ref:
		case previous.inLibrary && !l.isLibraryTrack:
			c.clearRef(item)
			return
		default:
			c.clearRef(l.refItem)
			c.reportChange(l.refItem)
		}
	}
	c.index.byLocalRef.Set(hashString(l.ref), item)
	local.hasRef = true
}

// clearRef removes the ID that another item now has, unless the library lists this item.
func (c *Catalog) clearRef(item Item) {
	if local, metadata := c.loadMetadata(item, false); !local.inLibrary {
		metadata.ID, local.hasRef = track.ID{}, false
		c.locals.setMetadata(local, metadata)
	}
}
