package exportformat

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ebb/ebb/internal/tabular"
)

// A Mapping maps a field name, such as "user", to its column, for a file with nonstandard column names.
type Mapping map[string]string

var fieldsByName = map[string]field{
	"user": fieldUser, "time": fieldTime, "title": fieldTitle, "artist": fieldArtist, "album": fieldAlbum,
	"played_ms": fieldPlayedMs, "played_s": fieldPlayedSeconds, "duration_ms": fieldDurationMs, "duration_s": fieldDurationSeconds,
	"skipped": fieldSkipped, "id": fieldID, "url": fieldURL, "tags": fieldTags,
	"mbid": fieldMBID, "album_artist": fieldAlbumArtist, "track_number": fieldTrackNumber, "disc_number": fieldDiscNumber,
	"year": fieldYear, "rating": fieldRating,
}

// ParseMapping parses a mapping such as "user=visitor,time=seen at". An empty column name disables the field.
func ParseMapping(text string) (Mapping, error) {
	mapping := Mapping{}
	for pair := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		name, column, found := strings.Cut(pair, "=")
		name = strings.ToLower(strings.TrimSpace(name))
		if _, ok := fieldsByName[name]; !ok || !found {
			fields := strings.Join(slices.Sorted(maps.Keys(fieldsByName)), ", ")
			return nil, fmt.Errorf("%q is not FIELD=COLUMN, where FIELD is one of %s", pair, fields)
		}
		mapping[name] = strings.TrimSpace(column)
	}
	return mapping, nil
}

// columnIndexes contains the column index of each field, or -1.
type columnIndexes [fieldCount]int

func resolveColumns(header tabular.Header, acceptedNames columnNames, mapping Mapping) columnIndexes {
	var indexes columnIndexes
	for f := range indexes {
		indexes[f] = header.Find(acceptedNames[f])
	}
	// A mapped column provides only the mapped field, whichever field its name matches.
	for _, column := range mapping {
		if f := slices.Index(indexes[:], header.Find(column)); f >= 0 {
			indexes[f] = -1
		}
	}
	for name, column := range mapping {
		indexes[fieldsByName[name]] = header.Find(column)
	}
	return indexes
}

func (c *columnIndexes) hasAny(fields ...field) bool {
	return slices.ContainsFunc(fields, func(f field) bool { return c[f] >= 0 })
}

var errHeaderEncoding = errors.New("the header is not UTF-8; save the file as CSV UTF-8")

// A headerCandidate records the rejected row that best resembled a header, for the error message.
type headerCandidate struct {
	score   int
	missing []string
	rowText string
	isUTF8  bool
}

func (c *headerCandidate) update(cells []string, indexes columnIndexes, missing []string) {
	score := min(len(cells), 3)
	for _, column := range indexes {
		if column >= 0 {
			score += 3
		}
	}
	if score > c.score {
		rowText := strings.Join(cells, ", ")
		*c = headerCandidate{score, missing, truncateForMessage(rowText), utf8.ValidString(rowText)}
	}
}

func (c *headerCandidate) buildError() error {
	if c.missing == nil {
		return tabular.ErrNoHeader
	}
	if !c.isUTF8 {
		return fmt.Errorf("%w: %w", tabular.ErrNoHeader, errHeaderEncoding)
	}
	err := fmt.Errorf("%w: %q has no column called %s", tabular.ErrNoHeader, c.rowText, strings.Join(c.missing, " or "))
	if slices.Equal(c.missing, []string{"user", "time"}) {
		return fmt.Errorf("%w; if it lists items, give it as the catalog", err)
	}
	return err
}
