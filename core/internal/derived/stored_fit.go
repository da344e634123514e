package derived

import (
	"encoding/binary"
	"hash/crc32"
	"sync"
)

// A stored fit is a 4-byte key, a 4-byte play count, and the encoded weights.
const storedFitHeaderBytes = 8

// newFitKey returns a lazy checksum of the table and the default weights. A change of either needs a new fit.
func (s *State) newFitKey() func() uint32 {
	return sync.OnceValue(func() uint32 {
		var tableChecksum uint32
		if s.sources.Table != nil {
			tableChecksum = s.sources.Table.Checksum()
		}
		defaultWeights, _ := s.getDefaultWeights().MarshalBinary() // they are within the format's limit
		return crc32.Update(tableChecksum, crc32.IEEETable, defaultWeights)
	})
}

// SaveFit writes the current fit to the log's store. It ignores a failure,
// such as full storage, whose only cost is another fit on the next visit.
func (s *State) SaveFit() {
	if s.sources.Model.DecodeWeights == nil || s.fit.PlayCount == 0 {
		return
	}
	if weights, err := s.fit.Weights.MarshalBinary(); err == nil {
		header := binary.LittleEndian.AppendUint32(nil, s.fitKey())
		header = binary.LittleEndian.AppendUint32(header, uint32(s.fit.PlayCount))
		_ = s.sources.Log.SetCache(append(header, weights...))
	}
}

// LoadStoredFit adopts a fit from an earlier visit or another tab, if it covers more plays than the current one.
func (s *State) LoadStoredFit() {
	data, decodeWeights := s.sources.Log.Cache(), s.sources.Model.DecodeWeights
	if decodeWeights == nil || len(data) < storedFitHeaderBytes {
		return
	}
	key, playCount := binary.LittleEndian.Uint32(data), int(binary.LittleEndian.Uint32(data[4:]))
	if playCount <= s.fit.PlayCount || key != s.fitKey() {
		return
	}
	if weights, err := decodeWeights(data[storedFitHeaderBytes:]); err == nil {
		s.fit = Fit{weights, playCount}
		s.applyWeights()
	}
}
