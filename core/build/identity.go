package build

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/intern"
	"github.com/ebb/ebb/internal/trackcodec"
)

// A refLink associates a variant's Ref with its Key. Its weight is the variant's
// listen count, or the maximum for a catalog entry.
type refLink struct {
	variant, ref, key int32
	weight            uint32
}

// resolveIdentities assigns item and artist IDs to the variants. An item is identified
// by Ref if the variant has one, and otherwise by its artist, its title, and the album of a generic title.
func (b *builder) resolveIdentities(counts *itemCounts) {
	var items, artists intern.Pool
	var links, urlAliases []refLink
	var scratch []byte
	internPair := func(pool *intern.Pool, first, second string) int32 {
		scratch = append(appendString(scratch[:0], first), second...)
		return pool.InternBytes(scratch)
	}
	const refNamespace = " " // no artist's key is a space

	variantCount := b.TrackCount() + len(b.Catalog)
	counts.itemByVariant, counts.artistByVariant = slices.Repeat([]int32{table.None}, variantCount), slices.Repeat([]int32{table.None}, variantCount)
	for variant := range int32(variantCount) {
		weight := uint32(math.MaxUint32)
		if int(variant) < b.TrackCount() {
			weight = counts.listenCounts[variant]
		}
		if weight == 0 {
			continue
		}
		t := b.getVariant(variant)
		key, ref := t.Key(), t.Ref()
		if key.Artist != "" {
			key.Artist = track.ArtistKey(t.FirstArtist())
			counts.artistByVariant[variant] = internPair(&artists, "", key.Artist)
		}
		if key.Title == "" {
			continue
		}
		if qualifier := t.StableQualifier(); qualifier != "" {
			key.Title += " " + qualifier
		}
		counts.itemByVariant[variant] = internPair(&items, key.Artist, key.Title)
		if ref == "" {
			continue
		}
		links = append(links, refLink{variant, internPair(&items, refNamespace, ref), counts.itemByVariant[variant], weight})
		counts.itemByVariant[variant] = links[len(links)-1].ref
		// A log may have only the URL of a page that has an ID in the catalog.
		if t.ID = (track.ID{}); int(variant) >= b.TrackCount() && t.Ref() != "" && t.Ref() != ref {
			urlAliases = append(urlAliases, refLink{ref: counts.itemByVariant[variant], key: internPair(&items, refNamespace, t.Ref())})
		}
	}

	b.sortLinks(links, &items)
	b.detachReusedRefs(links, counts.itemByVariant, items.Len())
	canonicalIDs := resolveLinks(links, items.Len())
	for _, alias := range urlAliases {
		canonicalIDs[alias.key] = alias.ref
	}
	for variant, item := range counts.itemByVariant {
		if item != table.None {
			counts.itemByVariant[variant] = canonicalIDs[canonicalIDs[item]]
		}
	}
	items.DropIndex()
	counts.itemKeys = items
	counts.items, counts.artists = make([]listenerCounter, items.Len()), make([]listenerCounter, artists.Len())
}

// sortLinks sorts links by descending weight, with ties in an order that does not depend on the input's.
func (b *builder) sortLinks(links []refLink, items *intern.Pool) {
	slices.SortFunc(links, func(x, y refLink) int {
		if x.weight != y.weight {
			return cmp.Compare(y.weight, x.weight)
		}
		if x.ref == y.ref && x.key == y.key {
			return bytes.Compare(trackcodec.Append(nil, new(b.getVariant(x.variant))), trackcodec.Append(nil, new(b.getVariant(y.variant))))
		}
		return cmp.Or(strings.Compare(items.At(x.ref), items.At(y.ref)), strings.Compare(items.At(x.key), items.At(y.key)))
	})
}

// detachReusedRefs identifies a variant by its Key if the highest-weight link of its Ref
// is to an unrelated track, as after a host has renumbered its tracks. links must be sorted.
func (b *builder) detachReusedRefs(links []refLink, itemByVariant []int32, itemCount int) {
	topLinkByRef := slices.Repeat([]int32{table.None}, itemCount)
	for i, link := range links {
		if topLinkByRef[link.ref] == table.None {
			topLinkByRef[link.ref] = int32(i)
		}
		if top := links[topLinkByRef[link.ref]]; top.key != link.key && !track.CanShareRef(new(b.getVariant(top.variant)), new(b.getVariant(link.variant))) {
			itemByVariant[link.variant] = link.key
		}
	}
}

// resolveLinks maps each Key to the Ref of its highest-weight link, and any other ID to itself. links must
// be sorted. Only each Ref's highest-weight link counts, so one mislabeled row cannot merge two items.
func resolveLinks(links []refLink, itemCount int) (canonicalIDs []int32) {
	canonicalIDs = makeIndexes(itemCount)
	isRefSeen := make([]bool, itemCount)
	for _, link := range links {
		if !isRefSeen[link.ref] && canonicalIDs[link.key] == link.key {
			canonicalIDs[link.key] = link.ref
		}
		isRefSeen[link.ref] = true
	}
	return canonicalIDs
}
