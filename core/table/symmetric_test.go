package table

import (
	"reflect"
	"testing"
)

func newRows(entriesByRow ...[]Entry) (rows Rows) {
	for _, entries := range entriesByRow {
		rows.Append(entries)
	}
	return rows
}

func TestSymmetrizeMirrorsUpperTriangle(t *testing.T) {
	rows := newRows([]Entry{{0, 1}, {1, 0.5}, {3, 0.25}}, []Entry{{0, 1}, {3, 0.125}})
	expected := newRows([]Entry{{1, 0.5}, {3, 0.25}}, []Entry{{0, 0.5}, {3, 0.125}}, nil, []Entry{{0, 0.25}, {1, 0.125}})
	if actual := rows.Symmetrize(); !reflect.DeepEqual(actual, expected) {
		t.Errorf("Symmetrize() = %v, expected %v", actual, expected)
	}
}

func TestRelatedRowsRoundTrip(t *testing.T) {
	original := newExampleTable()
	original.Related = newRows(nil, []Entry{{2, 0.5}}, []Entry{{1, 0.5}})
	decoded, err := Decode(mustEncode(t, original))
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(decoded.Related, original.Related) {
		t.Errorf("decoded %v, expected %v", decoded.Related, original.Related)
	}
}
