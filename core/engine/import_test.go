package engine

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/history"
)

const twoPlaysCSV = "time,artist,title\n2024-03-01T10:00:00Z,Mara Voss,Harbour\n2024-03-01T10:04:00Z,Mara Voss,Undertow\nsoon,Mara Voss,Lost\n"

func TestImportReportsEachFile(t *testing.T) {
	e := openEngine(t, Options{})
	requireNoError(e.Record(newPlay("Harbour", 1709287200/60)))
	export := requireValue(e.Export())
	files := slices.Concat(newTextFile("plays.csv", twoPlaysCSV), newTextFile("cut.ebbx", string(bytes.Clone(export[:len(export)-1]))))
	report := requireValue(e.Import(t.Context(), files, ImportOptions{At: 7}))
	if table := report.Files[0]; report.Batch != 7 || table.Added != 1 || table.Known != 1 || len(table.LeftOut) != 1 {
		t.Errorf("got %+v", report)
	}
	if truncated := report.Files[1]; truncated.Name != "cut.ebbx" || !strings.Contains(truncated.Err.Error(), "cut off") {
		t.Errorf("got %+v", truncated)
	}
	if requireNoError(e.UndoImport(report.Batch)); e.Status().Plays != 1 || len(e.Imports()) != 0 {
		t.Errorf("got %+v", e.Status())
	}
}

func TestImportFailsIfErasedOrCancelledConcurrently(t *testing.T) {
	e := openEngine(t, Options{})
	ctx, cancel := context.WithCancel(t.Context())
	for _, c := range []struct {
		action   func()
		expected error
	}{{func() { requireNoError(e.Erase()) }, history.ErrErased}, {cancel, context.Canceled}} {
		_, err := e.Import(ctx, newTextFile("plays.csv", twoPlaysCSV), ImportOptions{Progress: func(float64) { c.action() }})
		if !errors.Is(err, c.expected) || e.Status().Plays != 0 {
			t.Errorf("got %v and %d plays, expected %v", err, e.Status().Plays, c.expected)
		}
	}
}
