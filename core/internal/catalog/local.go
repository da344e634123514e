package catalog

import (
	"math"

	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/dense"
	"github.com/ebb/ebb/internal/intern"
	"github.com/ebb/ebb/internal/trackcodec"
)

// A localStore has the metadata that comes from plays or from the library. Tracks
// stay encoded, in a third of the memory and with no pointer for the garbage collector to follow.
type localStore struct {
	slots      []int32 // by item: 1 + its index in tracks, or 0 if the table has all of its metadata
	tracks     []localTrack
	encodings  intern.Pool // interned, because plays from two sources alternate between two variants
	tags       []Tag       // the tag lists of tracks, concatenated
	variantIDs map[Item][]int32

	buffer []byte `memdump:"-"`
}

// A localTrack is an item's state, and the fields of its metadata that the models read.
type localTrack struct {
	durationMs              int64
	encodingID              int32
	tagOffset, tagCount     int32
	trackNumber, discNumber int16
	year                    int16
	rating                  int8

	isRenamed   bool // an ID or an MBID has joined variants with different names
	hasVariants bool
	hasRef      bool
	inLibrary   bool
}

// get returns the local track of item, or nil. It is valid until the next call of add.
func (s *localStore) get(item Item) *localTrack {
	if slot := s.slots[item]; slot != 0 {
		return &s.tracks[slot-1]
	}
	return nil
}

func (s *localStore) add(item Item) *localTrack {
	s.slots[item] = int32(len(s.tracks) + 1)
	return dense.EnsureIndex(&s.tracks, s.slots[item]-1)
}

func (s *localStore) reserve(extraCount int) {
	s.slots, s.tracks = dense.Reserve(s.slots, extraCount), dense.Reserve(s.tracks, extraCount)
	s.encodings.Reserve(extraCount)
}

func (s *localStore) internTrack(t *track.Track) int32 {
	s.buffer = trackcodec.Append(s.buffer[:0], t)
	return s.encodings.InternBytes(s.buffer)
}

func (s *localStore) decodeNames(encodingID int32) (metadata track.Track) {
	trackcodec.DecodeInto(&metadata, s.encodings.At(encodingID), false)
	return metadata
}

func (s *localStore) setMetadata(local *localTrack, metadata *track.Track) {
	local.encodingID = s.internTrack(metadata)
	local.setNumbers(metadata)
}

func (local *localTrack) setNumbers(metadata *track.Track) {
	local.durationMs, local.rating, local.year = metadata.DurationMs, int8(metadata.Rating), clampToInt16(metadata.Year)
	local.trackNumber, local.discNumber = clampToInt16(metadata.TrackNumber), clampToInt16(metadata.DiscNumber)
}

func clampToInt16(value int) int16 { return int16(min(max(value, 0), math.MaxInt16)) }

func (s *localStore) getTags(local *localTrack) []Tag {
	end := local.tagOffset + local.tagCount
	return s.tags[local.tagOffset:end:end]
}

// appendTag makes the tags of local those of itemTags, which are its current ones, followed by tag.
func (s *localStore) appendTag(local *localTrack, itemTags []Tag, tag Tag) {
	if isLast := local.tagCount > 0 && int(local.tagOffset+local.tagCount) == len(s.tags); !isLast {
		local.tagOffset, s.tags = int32(len(s.tags)), append(s.tags, itemTags...)
	}
	*dense.EnsureIndex(&s.tags, int32(len(s.tags))), local.tagCount = tag, int32(len(itemTags)+1)
}

type localCounts struct{ items, tracks, tags int }

func (s *localStore) getCounts() localCounts {
	return localCounts{len(s.slots), len(s.tracks), len(s.tags)}
}

// truncate removes the items that were added after counts were taken. They must have no encodings.
func (s *localStore) truncate(counts localCounts) {
	s.slots, s.tracks, s.tags = s.slots[:counts.items], s.tracks[:counts.tracks], s.tags[:counts.tags]
}
