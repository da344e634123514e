package catalog

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/container"
	"github.com/ebb/ebb/internal/dense"
)

// ArtistCount returns the number of artists.
func (c *Catalog) ArtistCount() int { return len(c.artists.names) }

// ArtistName returns the first variant of the artist's name that was added.
func (c *Catalog) ArtistName(artist Artist) string { return c.artists.names[artist] }

// FindArtist returns the artist that has any variant of name, or None.
func (c *Catalog) FindArtist(name string) Artist { return c.artists.find(name) }

// TagCount returns the number of tags.
func (c *Catalog) TagCount() int { return len(c.tags.names) }

// TagName returns the first variant of the tag's name that was added.
func (c *Catalog) TagName(tag Tag) string { return c.tags.names[tag] }

// FindTag returns the tag that has any variant of name, or None.
func (c *Catalog) FindTag(name string) Tag { return c.tags.find(name) }

// A vocabulary assigns one ID to all names that have the same key.
type vocabulary struct {
	isOfArtists bool
	names       []string
	keyHashes   []nameHash // by ID

	tableIDs  dense.HashIndex    // by key hash. A table of an earlier identity version may have later IDs with that key
	localIDs  map[nameHash]int32 // by key hash; a map, because Rollback deletes from it
	byVariant dense.HashIndex    // by the hash of a name; memoizes the normalization

	isTentative  bool
	committedLen int // valid if isTentative
}

func newVocabulary(names *container.StringColumn, isOfArtists bool) vocabulary {
	v := vocabulary{
		isOfArtists: isOfArtists, names: make([]string, names.Len()), keyHashes: make([]nameHash, names.Len()),
		localIDs: map[nameHash]int32{},
	}
	v.tableIDs.Reserve(names.Len())
	for i := range v.names {
		v.names[i] = names.At(i)
		v.keyHashes[i] = v.hashKey(v.names[i])
		v.tableIDs.Add(v.keyHashes[i], int32(i))
	}
	return v
}

func (v *vocabulary) hashKey(name string) nameHash {
	var buffer [128]byte
	if v.isOfArtists {
		return xxhash.Sum64(track.AppendArtistKey(buffer[:0], name))
	}
	return xxhash.Sum64(track.AppendNameKey(buffer[:0], name))
}

func (v *vocabulary) find(name string) int32 { return v.findHash(v.hashKey(name)) }

func (v *vocabulary) findHash(keyHash nameHash) int32 {
	if id, found := v.tableIDs.Find(keyHash); found {
		return id
	}
	if id, found := v.localIDs[keyHash]; found {
		return id
	}
	return None
}

// intern returns the ID of name, and assigns one if name is new. A blank name is None.
func (v *vocabulary) intern(name string) int32 {
	if name == "" {
		return None
	}
	variantHash := hashString(name)
	id, found := v.byVariant.Find(variantHash)
	if found {
		return id
	}
	keyHash := v.hashKey(name)
	if id = v.findHash(keyHash); id == None && strings.TrimSpace(name) != "" {
		id = int32(len(v.names))
		v.names, v.keyHashes = append(v.names, strings.TrimSpace(name)), append(v.keyHashes, keyHash)
		v.localIDs[keyHash] = id
	}
	if !v.isTentative && id != None {
		v.byVariant.Add(variantHash, id)
	}
	return id
}

// isCommitted reports whether id is neither None nor tentative.
func (v *vocabulary) isCommitted(id int32) bool {
	return id != None && (!v.isTentative || int(id) < v.committedLen)
}

func (v *vocabulary) beginTentative() { v.isTentative, v.committedLen = true, len(v.names) }

func (v *vocabulary) rollback() {
	for _, keyHash := range v.keyHashes[v.committedLen:] {
		delete(v.localIDs, keyHash)
	}
	v.isTentative, v.names, v.keyHashes = false, v.names[:v.committedLen], v.keyHashes[:v.committedLen]
}
