package catalog

import (
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/dense"
	"github.com/ebb/ebb/internal/trackcodec"
)

// An index finds the candidates for a track, by name, MBID or ref. The table's names are
// indexed lazily, one artist at a time: hashing all of them would dominate the time to open.
type index struct {
	buckets         buckets            // by one main artist and the title, and by MBID
	isArtistIndexed dense.Column[bool] // by artist + 1, because None is -1
	titleHashes     []nameHash         // by item of the table; set only if its artist is scanned
	areMBIDsIndexed bool
	byLocalRef      dense.HashIndex
	byTableRef      map[string]Item // built lazily
	byTablePath     map[string]Item // pages, without their hosts
}

// A nameHash stands for a key in far less memory than its
// strings. At 64 bits, a collision within one catalog is negligible.
type nameHash = uint64

// hashString has no seed, so that a stored catalog is valid in another process.
func hashString(key string) nameHash { return xxhash.Sum64String(key) }

// combineHashes disperses the many tracks named "Intro" over the slots.
func combineHashes(a, b nameHash) nameHash { return a + 0x9e3779b97f4a7c15*b }

func hashTitle(title string, hasArtist bool) nameHash {
	var buffer [128]byte
	return xxhash.Sum64(track.AppendTitleKey(buffer[:0], title, hasArtist))
}

// maxBucketLen limits the comparisons for one track, where thousands are named "Track 01".
const maxBucketLen = 16

// buckets map a hash to its items. Most have one item, which then needs no allocation.
type buckets struct {
	first     dense.HashIndex
	others    map[nameHash][]Item
	hasOthers dense.Column[bool] // by item: it is the first of some bucket that has others
}

func (b *buckets) getOthers(hash nameHash, first Item) []Item {
	if b.hasOthers.Get(first) {
		return b.others[hash]
	}
	return nil
}

// add inserts item unless the bucket contains it. It returns false if the bucket is full.
func (b *buckets) add(hash nameHash, item Item) bool {
	first := b.first.Add(hash, item)
	if first == item {
		return true
	}
	others := b.getOthers(hash, first)
	if slices.Contains(others, item) {
		return true
	}
	if 1+len(others) == maxBucketLen {
		return false
	}
	b.others[hash], *b.hasOthers.Ensure(first) = append(others, item), true
	return true
}

// appendItems appends the items of a bucket, and reports whether it is full.
func (b *buckets) appendItems(items []Item, hash nameHash) (extended []Item, isFull bool) {
	first, found := b.first.Find(hash)
	if !found {
		return items, false
	}
	others := b.getOthers(hash, first)
	return append(append(items, first), others...), 1+len(others) == maxBucketLen
}

// listOverflowHashes yields the increasingly specific buckets of t that continue the full bucket hash.
func listOverflowHashes(hash nameHash, t *track.Track) iter.Seq[nameHash] {
	return func(yield func(nameHash) bool) {
		hash = combineHashes(hash, hashString(track.AlbumKey(t.Album)))
		if yield(hash) {
			yield(combineHashes(hash, xxhash.Sum64(trackcodec.Append(nil, t))))
		}
	}
}

// addOverflow indexes item, whose metadata is t, after its bucket hash has been found full.
func (b *buckets) addOverflow(hash nameHash, item Item, t *track.Track) {
	for overflowHash := range listOverflowHashes(hash, t) {
		if b.add(overflowHash, item) {
			return
		}
	}
}

// appendCandidates appends the items that are indexed under hash and may match t.
func (b *buckets) appendCandidates(items []Item, hash nameHash, t *track.Track) []Item {
	items, isFull := b.appendItems(items, hash)
	if isFull {
		for overflowHash := range listOverflowHashes(hash, t) {
			items, _ = b.appendItems(items, overflowHash)
		}
	}
	return items
}

// indexTableArtist indexes the names of the table's items by artist, once.
func (c *Catalog) indexTableArtist(artist Artist) {
	if c.index.isArtistIndexed.Get(artist + 1) {
		return
	}
	*c.index.isArtistIndexed.Ensure(artist + 1) = true
	items, artistHashes := c.getTableItems(artist), noArtistHashes
	if c.isScanned(artist) {
		c.index.titleHashes = dense.Grow(c.index.titleHashes, c.Table.Len())
		for _, item := range items {
			c.index.titleHashes[item] = hashTitle(c.Table.Titles.At(int(item)), true)
		}
		return
	}
	if artist != None {
		artistHashes = c.getPartHashes(artist)
	}
	c.index.buckets.first.Reserve(len(items))
	for _, item := range items {
		titleHash := hashTitle(c.Table.Titles.At(int(item)), artist != None)
		for _, artistHash := range artistHashes {
			if hash := combineHashes(titleHash, artistHash); !c.index.buckets.add(hash, item) {
				c.index.buckets.addOverflow(hash, item, new(c.Table.Name(int(item))))
			}
		}
	}
}

func (c *Catalog) getTableItems(artist Artist) []Item {
	return c.itemsByArtist.get(artist + 1)[:c.tableItemCounts[artist+1]]
}

// isScanned reports whether the table's items by artist are searched linearly, which for
// a few items is faster than inserting them into buckets.
func (c *Catalog) isScanned(artist Artist) bool {
	const maxScannedItems = 64
	return artist != None && c.tableItemCounts[artist+1] <= maxScannedItems && !c.credits.isIndexedByPart.Get(artist)
}

// appendScannedItems appends the table's items that have these hashes and are in no bucket.
func (c *Catalog) appendScannedItems(items []Item, titleHash, artistHash nameHash) []Item {
	if artist, found := c.artists.tableIDs.Find(artistHash); found && c.isScanned(artist) {
		for _, item := range c.getTableItems(artist) {
			if c.index.titleHashes[item] == titleHash {
				items = append(items, item)
			}
		}
	}
	return items
}

// indexTableMBIDs indexes the table's items by MBID, once.
func (c *Catalog) indexTableMBIDs() {
	if c.index.areMBIDsIndexed {
		return
	}
	c.index.areMBIDsIndexed = true
	c.index.buckets.first.Reserve(c.Table.MBIDs.Len())
	var metadata track.Track
	for item := range min(c.Table.Len(), c.Table.MBIDs.Len()) {
		metadata.MBID = c.Table.MBIDs.At(item)
		if key := metadata.MBIDKey(); key != "" {
			c.index.buckets.add(hashString(key), Item(item))
		}
	}
}

// findByTableRef matches a page's URL with one that has no host, but not with one on another host.
func (c *Catalog) findByTableRef(ref string) (item Item, found bool) {
	if c.index.byTableRef == nil {
		c.indexTableRefs()
	}
	if item, found = c.index.byTableRef[ref]; !found {
		item, found = c.index.byTableRef[track.TrimHost(ref)]
	}
	if !found {
		item, found = c.index.byTablePath[ref]
	}
	return item, found
}

func (c *Catalog) indexTableRefs() {
	c.index.byTableRef, c.index.byTablePath = map[string]Item{}, map[string]Item{}
	for item := range min(c.Table.Len(), max(c.Table.IDs.Len(), c.Table.URLs.Len())) {
		tableTrack := c.Table.Name(item)
		c.index.byTableRef[tableTrack.Ref()] = Item(item)
		// A page that has an id is also indexed by its URL.
		tableTrack.ID = track.ID{}
		if pageRef := tableTrack.Ref(); pageRef != "" {
			c.index.byTableRef[pageRef], c.index.byTablePath[track.TrimHost(pageRef)] = Item(item), Item(item)
		}
	}
}
