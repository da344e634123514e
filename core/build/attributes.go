package build

import (
	"encoding/binary"
	"strings"

	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/intern"
)

// An attribute is one field value that a variant assigns to its item or its artist.
// A title variant, an album or a URL can identify a listener as well as a rare
// track can, so the privacy threshold applies to each attribute separately.
type attribute struct {
	ownerID int32 // an item or artist ID in itemCounts
	field   field
	value   string
}

type field uint8

const (
	titleField field = iota
	artistField
	creditField
	albumField
	idField
	urlField
	mbidField
	languageField // from Options.ContentByURL only
	tagField
	artistNameField // the owner is an artist
)

// forEachAttribute visits the non-empty attributes of t. The artist attribute is the artist's key.
func forEachAttribute(item int32, t *track.Track, visit func(attribute)) {
	credit := t.Artist
	if len(t.Artists) > 0 {
		credit = strings.Join(t.Artists, "; ")
	}
	values := [...]string{
		titleField: normalizeSpaces(t.Title), artistField: track.ArtistKey(t.FirstArtist()), creditField: normalizeSpaces(credit),
		albumField: normalizeSpaces(t.Album), idField: t.ID.Text, urlField: t.URL, mbidField: t.MBID,
	}
	if track.IsNullID(t.ID.Text) {
		values[idField] = ""
	}
	for f, value := range values {
		if value = strings.TrimSpace(value); value != "" {
			visit(attribute{item, field(f), value})
		}
	}
	for _, tag := range t.Tags {
		if tag = strings.TrimSpace(normalizeSpaces(tag)); tag != "" {
			visit(attribute{item, tagField, tag})
		}
	}
}

// normalizeSpaces replaces no-break spaces, so that an invisible difference does not split a value's listener count.
func normalizeSpaces(value string) string { return strings.ReplaceAll(value, "\u00a0", " ") }

// forEachSharedAttribute visits the attributes that reach MinListeners, in unspecified order.
// It considers only items and artists that have at least minEntityListeners listeners.
func (b *builder) forEachSharedAttribute(counts *itemCounts, minEntityListeners int32, visit func(attr attribute, listenerCount int32)) error {
	var attributes intern.Pool
	var attributesByVariant table.Lists
	var attributeIDs []int32
	var scratch []byte
	addAttribute := func(attr attribute) {
		scratch = append(binary.AppendUvarint(scratch[:0], uint64(attr.ownerID)<<8|uint64(attr.field)), attr.value...)
		attributeIDs = append(attributeIDs, attributes.InternBytes(scratch))
	}
	for variant := range int32(b.TrackCount()) {
		attributeIDs = attributeIDs[:0]
		if item := counts.itemByVariant[variant]; item != table.None && counts.items[item].listenerCount >= minEntityListeners {
			t := b.Track(variant)
			forEachAttribute(item, &t, addAttribute)
		}
		if artist := counts.artistByVariant[variant]; artist != table.None && counts.artists[artist].listenerCount >= minEntityListeners {
			t := b.Track(variant)
			addAttribute(attribute{artist, artistNameField, normalizeSpaces(t.FirstArtist())})
		}
		attributesByVariant.Append(attributeIDs)
	}

	counters := make([]listenerCounter, attributes.Len())
	var lists [][]int32
	err := b.forEachVariantSet(func(listener int32, variants []int32) {
		lists, attributeIDs = lists[:0], attributeIDs[:0]
		for _, variant := range variants {
			lists = append(lists, attributesByVariant.At(int(variant)))
		}
		for _, list := range lists {
			attributeIDs = append(attributeIDs, list...)
		}
		for _, id := range attributeIDs {
			counters[id].add(listener)
		}
	})
	for id, counter := range counters {
		if int(counter.listenerCount) >= b.MinListeners {
			record := decoder{attributes.At(int32(id))}
			header := record.readUvarint()
			visit(attribute{int32(header >> 8), field(header), record.remaining}, counter.listenerCount)
		}
	}
	return err
}
