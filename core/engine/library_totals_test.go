package engine

import (
	"fmt"
	"slices"
	"testing"
)

func TestImportedLibraryShapesListsWithoutPlays(t *testing.T) {
	content := `<rhythmdb><entry type="song"><title>Favorite</title><artist>Orr</artist><rating>5</rating></entry>`
	for i := range 40 {
		content += fmt.Sprintf(`<entry type="song"><title>Rare %d</title><artist>Artist %[1]d</artist><play-count>1</play-count></entry>`, i)
	}
	content += `<entry type="song"><title>Frequent</title><artist>Vela</artist><play-count>300</play-count></entry></rhythmdb>`
	listTitles := func(e *Engine) (titles []string) {
		for _, recommendation := range requireValue(e.Recommend(ListRequest{At: 1_710_000_000_000, Count: 10})) {
			titles = append(titles, recommendation.Title)
		}
		return titles
	}

	original, restored := openEngine(t, Options{}), openEngine(t, Options{})
	report := requireValue(original.Import(t.Context(), newTextFile("rhythmdb.xml", content), ImportOptions{At: 7}))
	requireValue(restored.Import(t.Context(), newTextFile("a.ebbx", string(requireValue(original.Export()))), ImportOptions{At: 8}))
	for _, e := range []*Engine{original, restored} {
		if titles := listTitles(e); !slices.Contains(titles, "Frequent") || !slices.Contains(titles, "Favorite") || e.Status().Plays != 0 {
			t.Errorf("the list is %q and the history has %d plays, expected Frequent, Favorite and no plays", titles, e.Status().Plays)
		}
	}
	if requireNoError(original.UndoImport(report.Batch)); len(listTitles(original)) != 0 {
		t.Errorf("the list after UndoImport is %q, expected none", listTitles(original))
	}
}
