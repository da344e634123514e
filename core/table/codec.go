package table

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/container"
)

// Format is the container format of a table. Its MaxBytes is over ten
// times the decompressed size of a table built with the default size limit.
var Format = container.Format{Name: "Ebb table", Version: 1, MaxBytes: 128 << 20, Level: 7}

const weightsSuffix = ".weights"

// Encode returns the table's file. Equal tables have equal encodings.
func (t *Table) Encode() ([]byte, error) { return Format.Encode(t.writeColumns()) }

// Checksum identifies the table's content: it is the CRC-32 in the header of its file.
// For a table from [Decode] it is the value that Decode verified, so it ignores later
// modifications. Any other table is encoded on each call: cache the result.
func (t *Table) Checksum() uint32 {
	if t.fileChecksum != 0 {
		return t.fileChecksum
	}
	return Format.ComputeChecksum(t.writeColumns())
}

func (t *Table) writeColumns() *container.Writer {
	writer := new(container.Writer)
	writer.WriteBytes("kind", []byte(t.Kind))
	writer.WriteInt("identity", track.IdentityVersion)
	writer.WriteInt("listeners", int64(t.Listeners))
	writer.WriteInt("minListeners", int64(t.MinListeners))
	writer.WriteBytes("attribution", []byte(t.Attribution))
	for _, column := range t.listStringColumns() {
		writer.WriteStrings(column.name, column.values)
	}
	container.WriteInts(writer, "artist", t.Artist)
	container.WriteInts(writer, "popularity", t.Popularity)
	writeLists(writer, "tags", &t.Tags)
	writeLists(writer, "artistTags", &t.ArtistTags)
	writeRows(writer, "next", &t.Next)
	writeRows(writer, "near", &t.Near)
	writeRows(writer, "related", new(t.Related.copyUpperTriangle()))
	writeRows(writer, "artistNear", &t.ArtistNear)
	writer.WriteFloats("prior", t.Prior)
	return writer
}

// Decode parses and validates a table's file. Every ID in the result is in range.
// docs/table-format.md lists the errors, which wrap those of package [container].
func Decode(data []byte) (*Table, error) {
	reader, err := Format.Decode(data)
	if err != nil {
		return nil, err
	}
	if version := reader.ReadInt("identity"); version > track.IdentityVersion {
		return nil, fmt.Errorf("%s is %w: its track identity version is %d, and this Ebb reads up to %d",
			Format.Name, container.ErrNewerVersion, version, track.IdentityVersion)
	}
	table := &Table{
		Kind:         Kind(reader.ReadBytes("kind")),
		Listeners:    int(reader.ReadInt("listeners")),
		MinListeners: int(reader.ReadInt("minListeners")),
		Attribution:  string(reader.ReadBytes("attribution")),
		Artist:       container.ReadInts[int32](reader, "artist"),
		Popularity:   container.ReadInts[int32](reader, "popularity"),
		Prior:        reader.ReadFloats("prior"),
		fileChecksum: reader.Checksum(),
	}
	for _, column := range table.listStringColumns() {
		*column.values = reader.ReadStrings(column.name)
	}
	itemCount, artistCount, tagCount := table.Len(), table.ArtistNames.Len(), table.TagNames.Len()
	reader.Check("kind", table.Kind == Default || table.Kind == Paper)
	reader.Check("listeners", table.Listeners >= 0)
	reader.Check("artist", len(table.Artist) == itemCount && isInRange(table.Artist, None, artistCount))
	reader.Check("popularity", len(table.Popularity) == itemCount && isInRange(table.Popularity, 0, table.Listeners+1))
	table.Tags = readLists(reader, "tags", itemCount, tagCount)
	table.ArtistTags = readLists(reader, "artistTags", artistCount, tagCount)
	table.Next = readRows(reader, "next", itemCount)
	table.Near = readRows(reader, "near", itemCount)
	related := readRows(reader, "related", itemCount)
	table.ArtistNear = readRows(reader, "artistNear", artistCount)
	if reader.Err() != nil {
		return nil, reader.Err()
	}
	table.Related = related.Symmetrize()
	return table, nil
}

type namedStringColumn struct {
	name   string
	values *container.StringColumn
}

func (t *Table) listStringColumns() []namedStringColumn {
	return []namedStringColumn{
		{"titles", &t.Titles}, {"credits", &t.Credits}, {"albums", &t.Albums}, {"ids", &t.IDs}, {"urls", &t.URLs},
		{"mbids", &t.MBIDs}, {"languages", &t.Languages}, {"artistNames", &t.ArtistNames}, {"tagNames", &t.TagNames},
	}
}

// isInRange reports whether all values are in [start, end).
func isInRange(values []int32, start, end int) bool {
	return !slices.ContainsFunc(values, func(value int32) bool { return int(value) < start || int(value) >= end })
}

func writeLists(writer *container.Writer, name string, lists *Lists) {
	container.WriteInts(writer, name, lists.values)
	container.WriteEndOffsets(writer, name, lists.endOffsets)
}

func readListsUnchecked(reader *container.Reader, name string) Lists {
	values := container.ReadInts[int32](reader, name)
	return Lists{values: values, endOffsets: container.ReadEndOffsets(reader, name, len(values))}
}

// readLists reads at most maxListCount lists of IDs in [0, idCount).
func readLists(reader *container.Reader, name string, maxListCount, idCount int) Lists {
	lists := readListsUnchecked(reader, name)
	reader.Check(name, len(lists.endOffsets) <= maxListCount && isInRange(lists.values, 0, idCount))
	return lists
}

// writeRows delta-encodes each row's targets, starting from the row's index.
// An artist's tracks have consecutive IDs, so most deltas are small.
func writeRows(writer *container.Writer, name string, rows *Rows) {
	deltas := Lists{values: make([]int32, 0, len(rows.weights)), endOffsets: rows.targets.endOffsets}
	for rowIndex := range rows.targets.endOffsets {
		previous := int32(rowIndex)
		for _, target := range rows.targets.At(rowIndex) {
			deltas.values = append(deltas.values, target-previous)
			previous = target
		}
	}
	writeLists(writer, name, &deltas)
	writer.WriteBytes(name+weightsSuffix, castBytes[byte](rows.weights))
}

// readRows reads at most idCount rows, each with strictly ascending targets in [0, idCount).
func readRows(reader *container.Reader, name string, idCount int) Rows {
	rows := Rows{targets: readListsUnchecked(reader, name), weights: castBytes[Weight](reader.ReadBytes(name + weightsSuffix))}
	signBits := 0 // the bitwise OR of differences that must not be negative, which avoids a branch per entry
	for rowIndex := range rows.targets.endOffsets {
		row, target, minTarget := rows.targets.At(rowIndex), rowIndex, 0
		for i, delta := range row {
			target += int(delta)
			signBits |= target - minTarget
			row[i], minTarget = int32(target), target+1
		}
		signBits |= idCount - minTarget
	}
	reader.Check(name, signBits >= 0 && len(rows.targets.endOffsets) <= idCount && len(rows.weights) == len(rows.targets.values))
	return rows
}

// castBytes reinterprets values without copying them.
func castBytes[To, From ~uint8](values []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}
