package exportformat

import (
	"errors"
	"maps"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/tabular"
)

// ReadCatalog calls visit for each row of an item table. A row without a title describes an artist. The track
// is valid only during the call.
func ReadCatalog(source tabular.Source, mapping Mapping, visit func(*track.Track)) (RowCounts, error) {
	r := &catalogReader{mapping: mapping, visit: visit}
	err := readSampled(source, r)
	if errors.Is(err, tabular.ErrNoHeader) {
		err = r.bestHeader.buildError()
	}
	return r.counts, err
}

type catalogReader struct {
	mapping     Mapping
	visit       func(*track.Track)
	indexes     columnIndexes
	header      tabular.Header
	constantID  string // see findConstantID
	columnCount int
	bestHeader  headerCandidate
	counts      RowCounts
}

func (r *catalogReader) Header(cells []string) tabular.HeaderKind {
	header, names := tabular.NewHeader(cells), commonColumnNames
	names[fieldID] = "id|" + names[fieldID]                                         // in a log, a bare "id" is the row ID
	names[fieldYear], names[fieldRating] = names[fieldYear]+"|year", "rating|stars" // in a log, these describe the play
	// The mapping is shared with the log, so its columns may be absent from the catalog.
	mapping := Mapping{}
	for name, column := range r.mapping {
		if header.Find(column) >= 0 {
			mapping[name] = column
		}
	}
	indexes := resolveColumns(header, names, mapping)
	if !indexes.hasAny(fieldTitle) && (!indexes.hasAny(fieldArtist) || !indexes.hasAny(fieldTags)) {
		r.bestHeader.update(cells, indexes, []string{"title"})
		return tabular.NotHeader
	}
	r.header, r.indexes, r.columnCount = header, indexes, len(cells)
	return tabular.HeaderRow
}

func (r *catalogReader) needsSample() bool { return true }

func (r *catalogReader) inspectSample(sample rowSample) error {
	if column := r.header.Find(fallbackTitleNames); column >= 0 && r.mapping["title"] == "" && hasTrackNumbers(sample, r.header, r.indexes[fieldTitle]) {
		r.mapping = maps.Collect(maps.All(r.mapping)) // the caller's mapping is shared with the log
		r.indexes[fieldTitle], r.mapping["title"] = column, fallbackTitleNames
	}
	r.constantID = findConstantID(sample, &r.indexes)
	return nil
}

func (r *catalogReader) Row(rowNumber int, cells []string) error {
	var item track.Track
	fields := cellReader{indexes: &r.indexes, cells: cells, constantID: r.constantID}
	fields.readTrack(&item)
	fields.normalizeTrack(&item)
	switch {
	case cells == nil:
		r.counts.SkipRow(formats.Broken, rowNumber)
	case len(cells) > r.columnCount && !tabular.IsBlank(cells[r.columnCount:]):
		r.counts.SkipRow(formats.ExtraCells, rowNumber)
	case fields.skipReason != "":
		r.counts.SkipRow(fields.skipReason, rowNumber)
	case item.Title == "" && item.Artist == "":
		r.counts.SkipRow(formats.NoTitle, rowNumber)
	default:
		r.visit(&item)
	}
	return nil
}
