package build

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
)

// An unprunedTable contains everything that may be published, before the size limit applies.
type unprunedTable struct {
	Report
	header                         table.Table
	items, artists                 []*entity // in table order
	itemByVariant, artistByVariant []int32   // an index into items or artists, or table.None
	listenCounts                   []uint32  // by variant

	next, near, related, artistNear [][]table.Entry
}

// An entity is an item or an artist. An artist's title is its name.
type entity struct {
	values         [tagField]string
	voteCounts     [tagField]int32
	tags           []string
	hasCatalogTags bool  // the tags come from the catalog
	listenerCount  int32 // 0 if below the privacy threshold
	popularity     int32 // listenerCount, coarsened for publication
	rankInArtist   int32 // 0 for an artist's top item, and for all items unless Options.FavorArtistBreadth is set
	artistIndex    int32
	countID        int32 // the ID in itemCounts
}

// catalogVotes is the vote count of a catalog attribute. It exceeds any listener count.
const catalogVotes = math.MaxInt32

// addAttribute retains, for each field, the value with the most votes. Catalog attributes must be added first.
func (e *entity) addAttribute(attr attribute, voteCount int32) {
	switch {
	case attr.field == tagField:
		if e.hasCatalogTags = e.hasCatalogTags || voteCount == catalogVotes; e.hasCatalogTags == (voteCount == catalogVotes) {
			e.tags = append(e.tags, attr.value)
		}
	case voteCount > e.voteCounts[attr.field], voteCount == e.voteCounts[attr.field] && attr.value < e.values[attr.field]:
		e.values[attr.field], e.voteCounts[attr.field] = attr.value, voteCount
	}
}

// An entityMap contains items or artists, keyed by their IDs in itemCounts.
type entityMap map[int32]*entity

func (m entityMap) getOrCreate(id int32) *entity {
	if m[id] == nil {
		m[id] = &entity{countID: id, artistIndex: table.None}
	}
	return m[id]
}

// selectEntities returns the items and artists that may be published, with their attributes, in table order.
func (b *builder) selectEntities(counts *itemCounts) (*unprunedTable, error) {
	items, artists := entityMap{}, entityMap{}
	addAttribute := func(attr attribute, voteCount int32) {
		if attr.field == artistNameField {
			artists.getOrCreate(attr.ownerID).addAttribute(attribute{field: titleField, value: attr.value}, voteCount)
		} else {
			items.getOrCreate(attr.ownerID).addAttribute(attr, voteCount)
		}
	}
	for i, entry := range b.Catalog {
		item, artist := counts.itemByVariant[b.TrackCount()+i], counts.artistByVariant[b.TrackCount()+i]
		if artist != table.None {
			addAttribute(attribute{artist, artistNameField, entry.FirstArtist()}, catalogVotes)
		}
		forEachAttribute(item, &entry, func(attr attribute) {
			if item != table.None {
				addAttribute(attr, catalogVotes)
			} else if artist != table.None && attr.field == tagField {
				artists.getOrCreate(artist).addAttribute(attr, catalogVotes)
			}
		})
	}
	minEntityListeners := b.computeMinListeners(counts)
	if err := b.forEachSharedAttribute(counts, minEntityListeners, addAttribute); err != nil {
		return nil, err
	}

	unpruned := &unprunedTable{
		Report: counts.Report,
		header: table.Table{
			Kind: b.Kind, Listeners: counts.Listeners + counts.OmittedListeners, MinListeners: b.MinListeners,
			Prior: b.Prior, Attribution: b.Attribution,
		},
		listenCounts: counts.listenCounts,
	}
	unpruned.artists, unpruned.artistByVariant = b.sortEntities(counts, artists, counts.artists, counts.artistByVariant)
	items.linkArtists(unpruned.artists)
	for id, item := range counts.items {
		if item.listenerCount >= minEntityListeners && items[int32(id)] == nil {
			unpruned.UnnamedItems++
		}
	}
	unpruned.items, unpruned.itemByVariant = b.sortEntities(counts, items, counts.items, counts.itemByVariant)
	return unpruned, nil
}

// computeMinListeners returns the listener count below which an item cannot fit in MaxBytes.
// Far more items may reach the privacy threshold than can fit, and each costs memory.
// With FavorArtistBreadth, the listener count alone excludes no item.
func (b *builder) computeMinListeners(counts *itemCounts) int32 {
	const minBytesPerItem = 8 // including its share of the rows
	itemCapacity := b.MaxBytes / minBytesPerItem
	if b.MaxBytes == 0 || b.FavorArtistBreadth || counts.SharedItems <= itemCapacity {
		return int32(b.MinListeners)
	}
	histogram := make([]int, counts.MaxItemListeners+1)
	for _, item := range counts.items {
		histogram[item.listenerCount]++
	}
	minEntityListeners := counts.MaxItemListeners
	for itemCapacity -= histogram[minEntityListeners]; itemCapacity > 0; itemCapacity -= histogram[minEntityListeners] {
		minEntityListeners--
	}
	counts.PrunedToSize = true
	return int32(minEntityListeners)
}

// linkArtists sets each item's artistIndex, and deletes items with no publishable title or artist name.
func (m entityMap) linkArtists(artists []*entity) {
	indexByKey := make(map[string]int32, len(artists))
	for i, artist := range artists {
		indexByKey[track.ArtistKey(artist.values[titleField])] = int32(i)
	}
	for id, e := range m {
		key, credit := e.values[artistField], track.Track{Artist: e.values[creditField]}
		artist, isNamed := indexByKey[key]
		if e.values[titleField] == "" || key != "" && !isNamed {
			delete(m, id)
			continue
		}
		if isNamed {
			e.artistIndex = artist
		}
		if track.ArtistKey(credit.Artist) == key || track.ArtistKey(credit.FirstArtist()) != key {
			e.values[creditField] = ""
		}
	}
}

// sortEntities sorts by artist, album and title. Tracks that are played together then have nearby
// indexes, which compress well, and the order reveals nothing about the log. It overwrites idByVariant.
func (b *builder) sortEntities(counts *itemCounts, entities entityMap, counters []listenerCounter, idByVariant []int32) (sorted []*entity, indexByVariant []int32) {
	sorted = slices.SortedFunc(maps.Values(entities), func(x, y *entity) int {
		if x == y || x.artistIndex != y.artistIndex {
			return cmp.Compare(x.artistIndex, y.artistIndex)
		}
		for _, f := range [...]field{albumField, titleField, idField, urlField, creditField} {
			if order := strings.Compare(x.values[f], y.values[f]); order != 0 {
				return order
			}
		}
		// Only items can compare equal here, when their distinguishing attribute is not published.
		return strings.Compare(counts.itemKeys.At(x.countID), counts.itemKeys.At(y.countID))
	})
	indexByID := slices.Repeat([]int32{table.None}, len(counters))
	for i, e := range sorted {
		indexByID[e.countID] = int32(i)
		if !e.hasCatalogTags {
			slices.Sort(e.tags)
		}
		if listenerCount := counters[e.countID].listenerCount; int(listenerCount) >= b.MinListeners {
			e.listenerCount, e.popularity = listenerCount, coarsenListenerCount(listenerCount, b.MinListeners)
		}
	}
	indexByVariant = idByVariant[:b.TrackCount()]
	for variant, id := range indexByVariant {
		if id != table.None {
			indexByVariant[variant] = indexByID[id]
		}
	}
	return sorted, indexByVariant
}
