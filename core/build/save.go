package build

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"

	"github.com/ebb/ebb/internal/container"
)

// A saved store is storeMagic followed by parts. Each part is a 4-byte big-endian length
// and a container document with new tracks, plays, or the totals that end the file.
// docs/building.md lists the columns.
const storeMagic = "Ebb play store\n"

var partFormat = container.Format{Name: "Ebb play store", Version: 1, MaxBytes: 256 << 20, Level: 1}

// targetPartBytes is the approximate uncompressed size of a part.
var targetPartBytes = 4 << 20

// IsStore reports whether a file that starts with head is a saved store, and therefore private.
func IsStore(head []byte) bool { return bytes.HasPrefix(head, []byte(storeMagic)) }

// Save writes the store in the format of [Collector.Load]. The output contains every
// listener's name and plays, so it must never be published.
func (s *Store) Save(ctx context.Context, w io.Writer) error {
	if _, err := io.WriteString(w, storeMagic); err != nil {
		return err
	}
	var p part
	flushPart := func(isLast bool) error {
		if !isLast && p.byteCount < targetPartBytes {
			return nil
		}
		var columns container.Writer
		p.write(&columns)
		if p = (part{}); isLast {
			container.WriteInts(&columns, "totals", []int64{int64(s.TrackCount()), s.TotalPlayCount})
		}
		data, err := partFormat.Encode(&columns)
		if err == nil {
			_, err = w.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), data...))
		}
		return errors.Join(err, ctx.Err())
	}

	for variant := range int32(s.TrackCount()) {
		p.addTrack(s.Track(variant))
		if err := flushPart(false); err != nil {
			return err
		}
	}
	for listener := range s.ListenerCount() {
		history, err := s.ReadHistory(listener)
		if err != nil {
			return err
		}
		for _, play := range history {
			p.addPlay(s.ListenerName(listener), play)
			if err := flushPart(false); err != nil {
				return err
			}
		}
	}
	return flushPart(true)
}
