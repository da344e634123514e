package playlog

import (
	"math"
	"unicode"

	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/dense"
	"github.com/ebb/ebb/internal/intern"
	"github.com/ebb/ebb/internal/trackcodec"
)

// A VariantID identifies a track variant: one exact set of metadata for a track.
// IDs are dense, start at 0, and are never stored.
type VariantID = int32

// A variantPool interns track variants in their stored encoding. So loading a chunk
// parses no tracks, and rewriting one preserves fields added by a later release.
type variantPool struct {
	intern.Pool
	buffer    []byte      `memdump:"-"`
	titleKeys intern.Pool `memdump:"-"`
	matchKeys []matchKey  `memdump:"-"` // indexed by VariantID; computed lazily

	nameHashes []uint32 // indexed by VariantID; zero until computed
}

// A matchKey contains the fields of a variant that duplicate detection uses.
type matchKey struct {
	titleID    int32 // 1 + the ID of the title's key; 0 until computed
	hasURL     bool
	hasAlbum   bool
	markCount  uint8 // the accents and punctuation in the title and artist, which some exporters drop
	artist     string
	durationMs int64
}

// encodeTrack returns the encoding of metadata, which is valid until the next call.
func (p *variantPool) encodeTrack(metadata *track.Track) []byte {
	p.buffer = trackcodec.Append(p.buffer[:0], metadata)
	return p.buffer
}

func (p *variantPool) decodeTrack(id VariantID) track.Track { return trackcodec.Decode(p.At(id)) }

// getMatchKey returns a pointer that is valid until another variant is interned.
func (p *variantPool) getMatchKey(id VariantID) *matchKey {
	p.matchKeys = dense.Grow(p.matchKeys, p.Len())
	if p.matchKeys[id].titleID == 0 {
		metadata := p.decodeTrack(id)
		p.matchKeys[id] = matchKey{
			titleID: 1 + p.titleKeys.Intern(track.TitleKey(metadata.Title)),
			hasURL:  metadata.URL != "", hasAlbum: metadata.Album != "",
			markCount: uint8(min(countMarks(metadata.Title)+countMarks(metadata.Artist), math.MaxUint8)),
			artist:    metadata.FirstArtist(), durationMs: metadata.DurationMs,
		}
	}
	return &p.matchKeys[id]
}

func (p *variantPool) getTitleID(id VariantID) int32 { return p.getMatchKey(id).titleID }

func (p *variantPool) getTitleKey(id VariantID) string { return p.titleKeys.At(p.getTitleID(id) - 1) }

// getNameHash returns the name of the variant's [trackFingerprint], which is much faster to compute than its qualifier.
func (p *variantPool) getNameHash(id VariantID) uint32 {
	hash := dense.EnsureIndex(&p.nameHashes, id)
	if *hash == 0 {
		*hash = hashTrackName(new(p.decodeTrack(id)))
	}
	return *hash
}

func (p *variantPool) computeFingerprint(id VariantID) trackFingerprint {
	return newTrackFingerprint(new(p.decodeTrack(id)))
}

// countMarks counts the characters of name that are punctuation or not ASCII, except for U+FFFD, which marks a lost one.
func countMarks(name string) (count int) {
	for _, char := range name {
		if char > unicode.MaxASCII && char != unicode.ReplacementChar || char != '?' && unicode.IsPunct(char) {
			count++
		}
	}
	return count
}

// canBeSameArtist reports whether a and b, which have one title, can be two reports of one listen.
func (p *variantPool) canBeSameArtist(a, b VariantID) bool {
	return p.getMatchKey(a).artist == p.getMatchKey(b).artist || track.CanBeSameArtist(new(p.decodeTrack(a)), new(p.decodeTrack(b)))
}

// isSameTrack reports whether a and b are variants of one track.
func (p *variantPool) isSameTrack(a, b VariantID) bool {
	if a == b {
		return true
	}
	trackA, trackB := p.decodeTrack(a), p.decodeTrack(b)
	return track.IsSameTrack(&trackA, &trackB)
}
