package build

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/internal/container"
	"github.com/ebb/ebb/internal/trackcodec"
)

// Load adds the plays of a saved store. Format errors wrap those of package [container].
// After an error, the Collector contains only some of the plays.
func (c *Collector) Load(ctx context.Context, r io.Reader) error {
	head, err := io.ReadAll(io.LimitReader(r, int64(len(storeMagic))))
	if err != nil {
		return err
	}
	if !IsStore(head) {
		return fmt.Errorf("%s is %w", partFormat.Name, container.ErrUnrecognized)
	}
	if err := c.waitForWorker(); err != nil {
		return err
	}
	l := loader{Collector: c}
	for ctx.Err() == nil {
		columns, err := readPart(r)
		if err != nil {
			return err
		}
		if err := l.loadPart(columns); err != nil {
			return err
		}
		if totals := container.ReadInts[int64](columns, "totals"); totals != nil {
			trailingBytes, _ := io.CopyN(io.Discard, r, 1)
			columns.Check("totals", len(totals) == 2 && totals[0] == int64(len(l.variants)) && totals[1] == l.playCount && trailingBytes == 0)
			return columns.Err()
		}
	}
	return ctx.Err()
}

func readPart(r io.Reader) (*container.Reader, error) {
	var length uint32
	var data bytes.Buffer
	err := binary.Read(r, binary.BigEndian, &length)
	if err == nil {
		_, err = io.CopyN(&data, r, int64(length))
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("%s is %w", partFormat.Name, container.ErrTruncated)
	}
	if err != nil {
		return nil, err
	}
	return partFormat.Decode(data.Bytes())
}

// A loader adds a saved store's parts to a Collector.
type loader struct {
	*Collector
	variants  []int32 // the Collector's variant ID for each saved track
	playCount int64
}

func (l *loader) loadPart(r *container.Reader) error {
	var p part
	if err := p.read(r); err != nil {
		return err
	}
	for i := range p.trackNumbers {
		t := p.getTrack(i)
		l.scratch = trackcodec.Append(l.scratch[:0], &t)
		l.variants = append(l.variants, l.tracks.InternBytes(l.scratch))
	}
	i, at := int32(0), int64(0)
	for run, end := range p.runEnds {
		user := l.resolveAlias(l.aliases.Intern(p.users.At(run)))
		for l.loadedUsers[user] = true; i < end; i++ {
			if !r.Check("tracks", uint64(p.variants[i]) < uint64(len(l.variants))) ||
				!r.Check("played", catalog.Unknown <= p.playedMs[i] && p.playedMs[i] <= math.MaxInt32) {
				return r.Err()
			}
			at += p.timeDeltas[i]
			err := l.addToBucket(user, Play{
				At: at, Item: l.variants[p.variants[i]], PlayedMs: int32(p.playedMs[i]),
				Skip: p.flags[i]&skipFlag != 0, Chosen: p.flags[i]&chosenFlag != 0,
			})
			if err != nil {
				return err
			}
		}
	}
	l.playCount += int64(i)
	return nil
}
