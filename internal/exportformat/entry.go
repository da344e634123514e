package exportformat

import (
	"errors"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/tabular"
)

// firstScrobbleMs is 1 October 2002. No service recorded a play before it.
const firstScrobbleMs = 1_033_430_400_000

// An Entry is a play parsed from one row.
type Entry struct {
	User string // empty unless the file has a column for it
	track.Play
	PrecisionMs int64 // the precision with which the time was written
	Format      *Format
	// One listen may span several entries: an entry with IsResumed continues one with IsUnfinished.
	IsResumed, IsUnfinished bool
	// PausedMs is how much earlier than At the play began, by a timestamp that may be stale.
	PausedMs int64
	// These are set only if Format.IsLibrary is. At is then the time of the last play, or 0.
	PlayCount  int
	IsFavorite bool
}

// parseEntry parses the current row into r.entry. A non-empty result is the reason to skip the row.
func (r *reader) parseEntry(timestamp tabular.Timestamp, timeErr error) formats.Reason {
	entry, fields := &r.entry, cellReader{indexes: &r.indexes, cells: r.cells, constantID: r.constantID}
	*entry = Entry{Format: r.format}
	entry.User, entry.At, entry.PrecisionMs = normalizeID(fields.getText(fieldUser)), timestamp.Ms, timestamp.Precision
	fields.readTrack(&entry.Track)
	if fields.indexes[fieldPlayedMs] >= 0 || fields.indexes[fieldPlayedSeconds] >= 0 {
		cell, unit := fields.getDurationCell(fieldPlayedMs, fieldPlayedSeconds)
		if r.hasPaddedPlayedTimes {
			cell = trimZeroSeconds(cell)
		}
		played, err := tabular.ParseDurationMs(cell, unit)
		if entry.PlayedMs, entry.Timed = played, err == nil; errors.Is(err, tabular.ErrInvalidValue) {
			fields.skipReason = formats.BadPlayedTime
		}
	}
	entry.Skipped = fields.indexes[fieldSkipped] >= 0 && tabular.IsTrue(fields.getCell(fieldSkipped))
	if fields.indexes[fieldMediaType] >= 0 && isSpokenWord(fields.getCell(fieldMediaType)) {
		return formats.NotMusic
	}
	if r.format.TimeIsEnd {
		entry.At -= entry.PlayedMs
	}
	if r.format.refineEntry != nil {
		if reason := r.format.refineEntry(entry, &r.rowContext); reason != "" {
			return reason
		}
	}
	fields.normalizeTrack(&entry.Track)

	needsTime := !r.format.IsMetadata && !r.format.IsLibrary
	switch {
	case len(r.cells) > len(r.names) && !tabular.IsBlank(r.cells[len(r.names):]):
		return formats.ExtraCells
	case entry.PrecisionMs == 0 && needsTime:
		return classifyTimeError(timeErr)
	case entry.At < firstScrobbleMs && !r.format.allowsAnyYear && needsTime, entry.At < 0,
		entry.At < tabular.Day && entry.PrecisionMs >= tabular.Minute: // "1 Jan 1970" is never a real date
		return formats.Placeholder
	case fields.skipReason != "":
		return fields.skipReason
	case entry.Title == "" && !r.format.IsMetadata && (!r.options.MultiUser || entry.ID.Text == "" && entry.URL == ""):
		return formats.NoTitle
	case entry.User == "" && r.options.MultiUser:
		return formats.NoUser
	}
	return ""
}

func classifyTimeError(err error) formats.Reason {
	switch {
	case errors.Is(err, tabular.ErrNoValue):
		return formats.NoTime
	case errors.Is(err, tabular.ErrRoundedTime):
		return formats.RoundedTime
	}
	return formats.BadTime
}
