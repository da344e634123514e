package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebb/ebb/core/track"
)

// A lookup is one search for the item of a track. docs/model.md describes its rules.
type lookup struct {
	catalog        *Catalog
	track          *track.Track
	isLibraryTrack bool
	hasArtist      bool
	ref            string
	hashes         []nameHash // the buckets of the track: by each main artist, and then by any MBID

	item        Item   // the result, or None
	refItem     Item   // the item that has ref so far, or None
	copies      []Item // the items with the track's name or MBID, the preferred first
	isRefReused bool   // refItem has another name
	isRenamed   bool   // only the ref or the MBID matches item
	isAmbiguous bool   // the result may depend on the order of earlier additions

	candidates []Item      // the items that are indexed under hashes
	merged     track.Track // the buffer of loadMetadata
}

// Find returns the item of t, if there is one.
func (c *Catalog) Find(t *track.Track) (item Item, found bool) {
	name := t.FirstArtist()
	item = c.runLookup(t, name, c.artists.find(name), false).item
	return item, item != None
}

// AmbiguityCount increases when a track is added that several items resemble. If it was
// added out of order, a catalog that is built from the start may assign it to another item.
func (c *Catalog) AmbiguityCount() int { return c.ambiguityCount }

// runLookup returns a result that is valid until the next call. name is the first artist of t, and artist is its ID.
func (c *Catalog) runLookup(t *track.Track, name string, artist Artist, isLibraryTrack bool) *lookup {
	l := &c.lookup
	l.catalog, l.track, l.isLibraryTrack, l.hasArtist, l.ref = c, t, isLibraryTrack, name != "", t.Ref()
	l.hashes, l.candidates, l.copies, l.isRenamed, l.isAmbiguous = l.hashes[:0], l.candidates[:0], l.copies[:0], false, false
	titleHash, artistHashes := hashTitle(t.Title, l.hasArtist), c.getArtistHashes(t, name, artist)
	for _, artistHash := range artistHashes {
		l.hashes = append(l.hashes, combineHashes(titleHash, artistHash))
	}
	if key := t.MBIDKey(); key != "" {
		c.indexTableMBIDs()
		l.hashes = append(l.hashes, hashString(key))
	}

	l.refItem = c.findByRef(l.ref)
	l.isRefReused = l.refItem != None && !c.HasName(l.refItem, t)
	if l.refItem != None && (!l.isRefReused || l.isPage()) {
		l.item, l.isRenamed, l.isRefReused = l.refItem, l.isRefReused, false
		return l
	}
	if l.item = l.findByMBID(l.hashes[len(artistHashes):]); l.item != None {
		l.isRenamed = !c.HasName(l.item, t)
	} else if l.item = l.findByName(titleHash, artistHashes); l.item == None && l.isRefReused && l.canShareRef() {
		l.item, l.isRenamed = l.refItem, true
	}
	l.isAmbiguous = l.isRefReused || slices.ContainsFunc(l.candidates, func(item Item) bool { return item != l.item })
	return l
}

// isPage reports whether the ref is a URL, which unlike an ID is never reused.
func (l *lookup) isPage() bool { return l.ref != "" && track.IsNullID(l.track.ID.Text) }

func (c *Catalog) findByRef(ref string) Item {
	if ref == "" {
		return None
	}
	if item, found := c.index.byLocalRef.Find(hashString(ref)); found {
		return item
	}
	if item, found := c.findByTableRef(ref); found {
		return item
	}
	return None
}

// canShareRef reports whether the track is refItem under a corrected name.
func (l *lookup) canShareRef() bool {
	metadata := l.catalog.TrackNames(l.refItem)
	if local := l.catalog.locals.get(l.refItem); local != nil {
		isRenumbered := metadata.Ref() != l.ref
		return !isRenumbered && (!l.isLibraryTrack || !local.inLibrary) && track.CanShareRef(&metadata, l.track)
	}
	// A table has no durations to compare, and no plays or rules are attached to this item yet.
	return track.HasSameTitle(&metadata, l.track) || track.CanBeSameArtist(&metadata, l.track)
}

func (l *lookup) collectCandidates(hashes []nameHash) {
	l.candidates = l.candidates[:0]
	for _, hash := range hashes {
		l.candidates = l.catalog.index.buckets.appendCandidates(l.candidates, hash, l.track)
	}
}

func (l *lookup) findByMBID(hashes []nameHash) Item {
	if len(hashes) == 0 {
		return None
	}
	l.collectCandidates(hashes)
	l.copies = append(l.copies, l.candidates...)
	return l.selectCopy(func(item Item) bool {
		local := l.catalog.locals.get(item)
		return local == nil || !local.inLibrary || !local.hasRef || !l.isLibraryTrack || l.ref == ""
	})
}

func (l *lookup) findByName(titleHash nameHash, artistHashes []nameHash) Item {
	l.collectCandidates(l.hashes[:len(artistHashes)])
	for _, artistHash := range artistHashes {
		l.candidates = l.catalog.appendScannedItems(l.candidates, titleHash, artistHash)
	}
	for _, item := range l.candidates {
		if l.catalog.HasName(item, l.track) {
			l.copies = append(l.copies, item)
		}
	}
	return l.selectCopy(l.isRefCompatible)
}

// isRefCompatible reports whether the refs allow item, which has the track's name, to be that track.
func (l *lookup) isRefCompatible(item Item) bool {
	local := l.catalog.locals.get(item)
	switch {
	case l.ref == "":
		return true
	case local == nil || !local.hasRef: // the table's IDs are ignored, because the host may use others
		return !l.isPage() || l.catalog.Table.URLs.At(int(item)) == ""
	case l.isPage(), l.isLibraryTrack && local.inLibrary:
		return false
	}
	// Two IDs are two tracks, unless the host has given this one to another track or no longer lists it.
	return l.isRefReused || local.inLibrary && l.hasArtist
}

// selectCopy sorts the copies by preference, and returns the first that isEligible accepts, or None.
func (l *lookup) selectCopy(isEligible func(Item) bool) Item {
	if len(l.copies) > 1 {
		slices.SortFunc(l.copies, l.compareCopies)
	}
	if i := slices.IndexFunc(l.copies, isEligible); i >= 0 {
		return l.copies[i]
	}
	return None
}

// compareCopies prefers the library's items and then the track's album, whatever the library's order.
func (l *lookup) compareCopies(a, b Item) int {
	inLibraryA, inLibraryB := l.catalog.InLibrary(a), l.catalog.InLibrary(b)
	if !inLibraryA || !inLibraryB {
		return cmp.Or(compareTrueFirst(inLibraryA, inLibraryB), cmp.Compare(a, b))
	}
	trackA, trackB := l.catalog.TrackNames(a), l.catalog.TrackNames(b)
	return cmp.Or(
		compareTrueFirst(trackA.Album == l.track.Album, trackB.Album == l.track.Album),
		strings.Compare(trackA.Album, trackB.Album), strings.Compare(trackA.ID.Text, trackB.ID.Text), cmp.Compare(a, b),
	)
}

func compareTrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
