package importer

import (
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/intern"
	"github.com/ebb/ebb/internal/trackcodec"
)

// A trackSet assigns an ID to each distinct track. The zero value is empty.
type trackSet struct {
	encodings intern.Pool
	nameBytes int // total size of the encodings
	buffer    []byte
}

// intern returns the ID of item. It does not retain item or its strings.
func (s *trackSet) intern(item *track.Track) int32 {
	s.buffer = trackcodec.Append(s.buffer[:0], item)
	trackCount := s.encodings.Len()
	id := s.encodings.InternBytes(s.buffer)
	if int(id) == trackCount {
		s.nameBytes += len(s.buffer)
	}
	return id
}

// decodeTrack returns the track that has id. Tracks stay encoded, in a third of the memory.
func (s *trackSet) decodeTrack(id int32) track.Track { return trackcodec.Decode(s.encodings.At(id)) }

// compact returns the tracks that playLists refer to, and sets each Play.Track to an index in the result.
func (s *trackSet) compact(playLists ...[]Play) []track.Track {
	indexPlusOne := make([]int32, s.encodings.Len()) // 0 until a play refers to the track
	tracks := make([]track.Track, 0, s.encodings.Len())
	for _, plays := range playLists {
		for i := range plays {
			id := plays[i].Track
			if indexPlusOne[id] == 0 {
				tracks = append(tracks, s.decodeTrack(id))
				indexPlusOne[id] = int32(len(tracks))
			}
			plays[i].Track = indexPlusOne[id] - 1
		}
	}
	return tracks
}
