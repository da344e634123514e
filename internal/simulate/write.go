package simulate

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/ebb/ebb/core/track"
)

// WriteLog writes all plays as TSV. No generated name needs quoting.
func (d *Dataset) WriteLog(ctx context.Context, w io.Writer) error {
	const bufferBytes = 1 << 18
	buffer := []byte("user\ttime\tartist\ttitle\talbum\tplayed_ms\n")
	for listener, play := range d.Plays() {
		buffer = strconv.AppendInt(append(buffer, 'u'), int64(listener)+1, 10)
		buffer = strconv.AppendInt(append(buffer, '\t'), play.At/1000, 10)
		for _, name := range [...]string{play.Artist, play.Title, play.Album} {
			buffer = append(append(buffer, '\t'), name...)
		}
		buffer = strconv.AppendInt(append(buffer, '\t'), play.PlayedMs, 10)
		if buffer = append(buffer, '\n'); len(buffer) > bufferBytes {
			if _, err := w.Write(buffer); err != nil || ctx.Err() != nil {
				return cmp.Or(err, ctx.Err())
			}
			buffer = buffer[:0]
		}
	}
	_, err := w.Write(buffer)
	return err
}

// WriteCatalog writes each artist's tags as TSV.
func (d *Dataset) WriteCatalog(w io.Writer) error {
	rows := [][]string{{"artist", "tags"}}
	for name, tags := range d.Artists() {
		rows = append(rows, []string{name, strings.Join(tags, "|")})
	}
	writer := csv.NewWriter(w)
	writer.Comma = '\t'
	return writer.WriteAll(rows)
}

// WriteHistory writes one listener's plays as a CSV file that Ebb imports.
func WriteHistory(w io.Writer, plays []track.Play) error {
	rows := [][]string{{"time", "artist", "title", "album", "played_ms"}}
	for _, play := range plays {
		at := time.UnixMilli(play.At).UTC().Format(time.RFC3339)
		rows = append(rows, []string{at, play.Artist, play.Title, play.Album, strconv.FormatInt(play.PlayedMs, 10)})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
