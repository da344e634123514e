package logs

import (
	"slices"
	"strings"

	"github.com/ebb/ebb/internal/exportformat"
)

const maxTiedRows = 100_000

// A tieReorderer reverses each run of rows with equal timestamps in a log that is sorted newest first.
type tieReorderer struct {
	onRow func(*Row) error

	rowCount, increaseCount, decreaseCount int
	lastAt                                 int64
	tiedRows                               []Row
}

func (r *tieReorderer) addRow(row *Row) error {
	switch r.rowCount++; {
	case r.rowCount == 1 && row.Format.NewestFirst:
		r.decreaseCount++
	case r.rowCount > 1 && row.At > r.lastAt:
		r.increaseCount++
	case r.rowCount > 1 && row.At < r.lastAt:
		r.decreaseCount++
	}
	if len(r.tiedRows) > 0 && (row.At != r.lastAt || len(r.tiedRows) == maxTiedRows) {
		if err := r.flush(); err != nil {
			return err
		}
	}
	// The timestamp also increases at each new listener, so the order is inferred from a ratio.
	if r.lastAt = row.At; r.decreaseCount <= 2*r.increaseCount {
		return r.onRow(row)
	}
	clone := *row
	clone.User, clone.Track = strings.Clone(row.User), exportformat.CloneTrack(row.Track)
	r.tiedRows = append(r.tiedRows, clone)
	return nil
}

func (r *tieReorderer) flush() error {
	for i := range slices.Backward(r.tiedRows) {
		if err := r.onRow(&r.tiedRows[i]); err != nil {
			return err
		}
	}
	r.tiedRows = r.tiedRows[:0]
	return nil
}
