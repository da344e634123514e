package build

import (
	"slices"
	"testing"

	"github.com/ebb/ebb/core/table"
)

func TestMixRowsWeightsLogAboveContent(t *testing.T) {
	actual := mixRows([]table.Entry{{To: 1, Weight: 0.5}, {To: 2, Weight: 0.25}}, []table.Entry{{To: 2, Weight: 0.5}, {To: 3, Weight: 0.25}})
	expected := []table.Entry{{To: 1, Weight: 0.375}, {To: 2, Weight: 0.3125}, {To: 3, Weight: 0.0625}}
	if !slices.Equal(actual, expected) {
		t.Errorf("row = %v, expected %v", actual, expected)
	}
}
