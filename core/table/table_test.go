package table

import (
	"bytes"
	"errors"
	"math"
	"os"
	"reflect"
	"testing"

	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/container"
)

func newStringColumn(values ...string) (column container.StringColumn) {
	for _, value := range values {
		column.Append(value)
	}
	return column
}

// newExampleTable returns a table that uses every column of the first release.
func newExampleTable() *Table {
	t := &Table{
		Kind: Default, Listeners: 9, MinListeners: 5,
		Titles: newStringColumn("Low Tide", "潮", "About"), Artist: []int32{0, 1, None}, Popularity: []int32{9, 5, 0},
		Credits: newStringColumn("Mara Voss feat. Umi"), Albums: newStringColumn("Shoreline"), IDs: newStringColumn("7"), URLs: newStringColumn("", "", "/about/"),
		ArtistNames: newStringColumn("Mara Voss", "Umi"), TagNames: newStringColumn("folk", "slow"), Prior: []float32{1, -0.5},
	}
	t.Tags.Append([]int32{1})
	t.ArtistTags.Append([]int32{0})
	t.Next.Append([]Entry{{1, 0.5}})
	t.Near.Append(nil)
	t.Near.Append([]Entry{{2, 0.125}, {0, 0.25}})
	t.ArtistNear.Append([]Entry{{1, 1}})
	return t
}

func mustEncode(t testing.TB, table *Table) []byte {
	data, err := table.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// The file is frozen: every release must decode it, so never regenerate it.
func TestDecodeVersion1(t *testing.T) {
	frozen, err := os.ReadFile("testdata/v1.ebb")
	if err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string][]byte{"frozen": frozen, "fresh": mustEncode(t, newExampleTable())} {
		actual, err := Decode(data)
		if err != nil {
			t.Fatal(err)
		}
		if actual.fileChecksum = 0; !reflect.DeepEqual(actual, newExampleTable()) {
			t.Errorf("%s: decoded %+v, expected %+v", name, actual, newExampleTable())
		}
	}
}

func TestChecksumIdentifiesContent(t *testing.T) {
	decoded, err := Decode(mustEncode(t, newExampleTable()))
	if err != nil {
		t.Fatal(err)
	}
	expected := newExampleTable().Checksum()
	if actual := decoded.Checksum(); actual != expected {
		t.Errorf("decoded table: checksum %x, expected %x", actual, expected)
	}
	if count := testing.AllocsPerRun(1, func() { decoded.Checksum() }); count != 0 {
		t.Errorf("decoded table: %v allocations, expected the stored checksum", count)
	}
	sameSize := newExampleTable()
	sameSize.Next.weights[0]++
	if sameSize.Checksum() == expected {
		t.Errorf("tables that differ in one weight both have checksum %x", expected)
	}
}

func TestTrackJoinsTheColumns(t *testing.T) {
	expected := track.Track{
		Title: "Low Tide", Artist: "Mara Voss feat. Umi", Album: "Shoreline", ID: track.ID{Text: "7"}, Tags: []string{"slow", "folk"},
	}
	if actual := newExampleTable().Track(0); !reflect.DeepEqual(actual, expected) {
		t.Errorf("actual %+v, expected %+v", actual, expected)
	}
	if near := newExampleTable().Near; near.Weight(1, 0) != 0.25 || near.Weight(1, 1) != 0 || near.Weight(2, 0) != 0 {
		t.Errorf("unexpected weights in %+v", near)
	}
}

func TestQuantizeErrorIsWithinTenPercent(t *testing.T) {
	for value := float32(1); value > 1e-9; value *= 0.97 {
		if actual := Quantize(value).Value(); math.Abs(float64(actual/value-1)) > 0.1 {
			t.Fatalf("%v became %v", value, actual)
		}
	}
}

func TestDecodeRejectsInvalidColumns(t *testing.T) {
	for name, corrupt := range map[string]func(*Table){
		"artist":          func(t *Table) { t.Artist[0] = 2 },
		"short column":    func(t *Table) { t.Popularity = t.Popularity[:2] },
		"tag":             func(t *Table) { t.Tags.Append([]int32{2}) },
		"target":          func(t *Table) { t.Next.Append([]Entry{{3, 1}}) },
		"repeated target": func(t *Table) { t.Next.Append([]Entry{{1, 1}, {1, 1}}) },
		"extra row":       func(t *Table) { t.ArtistNear.Append(nil); t.ArtistNear.Append(nil) },
		"kind":            func(t *Table) { t.Kind = "other" },
		"prior":           func(t *Table) { t.Prior[0] = float32(math.NaN()) },
	} {
		corrupted := newExampleTable()
		corrupt(corrupted)
		if actual, err := Decode(mustEncode(t, corrupted)); actual != nil || !errors.Is(err, container.ErrCorrupt) {
			t.Errorf("%s: error %v, expected ErrCorrupt", name, err)
		}
	}
}

// The fuzzer replaces one column, so that its input passes the checksum.
func FuzzDecode(f *testing.F) {
	names := []string{"kind", "identity", "listeners", "minListeners", "artist", "popularity", "prior", "next.weights", "near.weights", "artistNear.weights"}
	for _, name := range []string{"titles", "credits", "albums", "ids", "urls", "artistNames", "tagNames", "tags", "artistTags", "next", "near", "artistNear"} {
		names = append(names, name, name+".lengths")
	}
	reader, err := Format.Decode(mustEncode(f, newExampleTable()))
	if err != nil {
		f.Fatal(err)
	}
	for i, name := range names {
		f.Add(uint8(i), reader.ReadBytes(name))
	}
	f.Fuzz(func(t *testing.T, replacedIndex uint8, column []byte) {
		var writer container.Writer
		for i, name := range names {
			if i == int(replacedIndex) {
				writer.WriteBytes(name, column)
			} else {
				writer.WriteBytes(name, reader.ReadBytes(name))
			}
		}
		data, _ := Format.Encode(&writer)
		actual, err := Decode(data)
		if err != nil {
			return
		}
		for item := range actual.Len() {
			targets, _ := actual.Near.At(item)
			for _, other := range append([]int32{int32(item)}, targets...) {
				actual.Track(int(other))
			}
		}
		roundTripped, err := Decode(mustEncode(t, actual))
		if err != nil || !bytes.Equal(mustEncode(t, roundTripped), mustEncode(t, actual)) {
			t.Errorf("a decoded table does not round-trip: %v", err)
		}
	})
}
