package exportformat

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/tabular"
)

const (
	// maxNameBytes is the maximum size of a title, name, ID or URL.
	maxNameBytes   = 4096
	maxTrackNumber = 9999
	mbidLength     = 36
)

// A cellReader reads the fields of one row, and records in skipReason the last invalid one.
type cellReader struct {
	indexes    *columnIndexes
	cells      []string
	constantID string // see findConstantID
	skipReason formats.Reason
}

func (c *cellReader) getCell(f field) string { return tabular.GetCell(c.cells, c.indexes[f]) }

func (c *cellReader) getText(f field) string {
	if c.indexes[f] < 0 {
		return ""
	}
	return c.normalizeText(c.getCell(f))
}

func (c *cellReader) normalizeText(text string) string {
	if len(text) > maxNameBytes {
		c.skipReason = formats.LongName
		return ""
	}
	for i := range len(text) {
		if text[i] < utf8.RuneSelf {
			continue
		}
		if !utf8.ValidString(text[i:]) {
			c.skipReason = formats.BadText
		}
		return norm.NFC.String(text)
	}
	return text
}

// getDurationCell returns the cell of msField or else of secondsField, and its unit.
func (c *cellReader) getDurationCell(msField, secondsField field) (cell string, unit int64) {
	if cell := c.getCell(msField); cell != "" {
		return cell, tabular.Millisecond
	}
	return c.getCell(secondsField), tabular.Second
}

// parseInteger returns the leading integer of a cell such as 3, 3/12 or 1997-05-21. These fields are optional, so
// it returns 0 if there is none or it exceeds maxValue.
func (c *cellReader) parseInteger(f field, maxValue int) int {
	cell := c.getCell(f)
	if cell == "" {
		return 0
	}
	value, err := strconv.Atoi(strings.TrimSuffix(cell, strings.TrimLeft(cell, "0123456789")))
	if err != nil || value > maxValue {
		return 0
	}
	return value
}

func (c *cellReader) readTrack(item *track.Track) {
	item.Title, item.Artist, item.Album = c.getCell(fieldTitle), c.getCell(fieldArtist), c.getCell(fieldAlbum)
	if id := normalizeID(c.getCell(fieldID)); id != c.constantID {
		item.ID.Text = id
	}
	if url := c.getCell(fieldURL); !isNullID(url) {
		item.URL = url
	}
	if c.indexes[fieldDurationMs] >= 0 || c.indexes[fieldDurationSeconds] >= 0 {
		item.DurationMs, _ = tabular.ParseDurationMs(c.getDurationCell(fieldDurationMs, fieldDurationSeconds)) // the duration is optional
	}
	item.AlbumArtist, item.MBID = c.getCell(fieldAlbumArtist), normalizeMBID(c.getCell(fieldMBID))
	item.TrackNumber, item.DiscNumber = c.parseInteger(fieldTrackNumber, maxTrackNumber), c.parseInteger(fieldDiscNumber, maxTrackNumber)
	item.Year, item.Rating = c.parseInteger(fieldYear, track.MaxYear), c.parseInteger(fieldRating, track.MaxRating)
	if tagList := c.getText(fieldTags); tagList != "" {
		item.Tags = splitTags(tagList)
	}
}

func (c *cellReader) normalizeTrack(item *track.Track) {
	for _, text := range [...]*string{&item.Title, &item.Artist, &item.Album, &item.AlbumArtist, &item.ID.Text, &item.URL} {
		if *text == `\N` { // the null of MySQL and PostgreSQL; other null keywords are also real names
			*text = ""
		} else if *text != "" {
			*text = c.normalizeText(*text)
		}
	}
	if item.Artist != "" && strings.Contains(item.Artist, tabular.ListSeparator) {
		item.Artists = strings.Split(item.Artist, tabular.ListSeparator)
		item.Artist = strings.Join(item.Artists, ", ")
	}
}

// normalizeID converts a null keyword to "", and "7.0" to "7". A data frame writes integer IDs as floats if
// their column has missing values.
func normalizeID(id string) string {
	if isNullID(id) {
		return ""
	}
	if integerPart, ok := strings.CutSuffix(id, ".0"); ok && isDigits(integerPart) {
		return integerPart
	}
	return id
}

// isNullID reports whether id denotes a missing value. It adds the placeholders of reports and spreadsheets to
// [track.IsNullID], and excepts the keywords that are also names of users.
func isNullID(id string) bool {
	switch id {
	case "", "<null>", "[NULL]", "unknown", "(not set)", "-", "--", "?":
		return true
	case "Na", "Nan", "Nil":
		return false
	}
	return track.IsNullID(id)
}

// normalizeMBID returns text in lower case if it is a UUID, and otherwise "". Clients submit arbitrary values.
func normalizeMBID(text string) string {
	// Package uuid would link crypto/rand into the WebAssembly module.
	isWellFormed := len(text) == mbidLength && strings.Count(text, "-") == 4 && strings.Trim(text, "0123456789abcdefABCDEF-") == ""
	if !isWellFormed || strings.Trim(text, "0-") == "" {
		return ""
	}
	return strings.ToLower(text)
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// splitTags splits tagList at "|" or, if it contains none, at commas and semicolons.
func splitTags(tagList string) []string {
	separators := ",;"
	if strings.ContainsAny(tagList, "|"+tabular.ListSeparator) {
		separators = "|" + tabular.ListSeparator
	}
	var names []string
	for name := range strings.FieldsFuncSeq(tagList, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if name = strings.TrimSpace(name); name != "" && name != noGenres {
			names = append(names, name)
		}
	}
	return names
}

// noGenres is how MovieLens writes an empty list.
const noGenres = "(no genres listed)"

// CloneTrack returns a deep copy of item that does not alias the buffers that [Read] and [ReadCatalog] reuse.
func CloneTrack(item track.Track) track.Track {
	for _, text := range []*string{&item.Title, &item.Artist, &item.Album, &item.AlbumArtist, &item.MBID, &item.ID.Text, &item.URL} {
		*text = strings.Clone(*text)
	}
	item.Artists, item.Tags = cloneStrings(item.Artists), cloneStrings(item.Tags)
	return item
}

func cloneStrings(texts []string) (clones []string) {
	for _, text := range texts {
		clones = append(clones, strings.Clone(text))
	}
	return clones
}
