package eval

import (
	"flag"
	"testing"

	"github.com/ebb/ebb/core/build"
	"github.com/ebb/ebb/core/internal/listmodel"
	"github.com/ebb/ebb/core/internal/logtest"
	"github.com/ebb/ebb/core/table"
)

var noTable = flag.Bool("no-table", false, "score every listener of -log, with a table that has only the tags of -catalog")

// BenchmarkListAblation scores the lists without each group of the list model's features.
func BenchmarkListAblation(b *testing.B) {
	experiment, setup, users := prepareListAblation(b)
	for _, ablation := range []struct {
		name     string
		disabled listmodel.Group
	}{
		{"nothing", 0},
		{"personal-fit", listmodel.PersonalFit},
		{"item-history", listmodel.ItemHistory},
		{"retention", listmodel.Retention},
		{"artist-history", listmodel.ArtistHistory},
		{"albums", listmodel.Albums},
		{"profile", listmodel.Profile},
		{"tags", listmodel.Tags},
		{"co-occurrence", listmodel.Cooccurrence},
		{"table", listmodel.Table},
		{"next-item-model", listmodel.NextItem},
	} {
		b.Run("without-"+ablation.name, func(b *testing.B) {
			setup.disabled = ablation.disabled
			lists, err := experiment.scoreLists(b.Context(), setup, users)
			if err != nil {
				b.Fatal(err)
			}
			for _, list := range lists.Lists {
				b.ReportMetric(list.Methods[0].Score, list.List)
			}
		})
	}
}

func prepareListAblation(b *testing.B) (*Experiment, listSetup, []int) {
	store, options := logtest.ReadFlaggedLog(b)
	experiment := &Experiment{Dataset: store, TableOptions: options, MaxListeners: 50}
	if *noTable {
		experiment.HeldOut = store
	}
	_, users, err := experiment.selectHoldout()
	if err != nil {
		b.Fatal(err)
	}
	options = experiment.getHoldoutOptions(store, users)
	if *noTable {
		options.FilterHistory = func(int, []build.Play) []build.Play { return nil }
	}
	options.Kind, options.MaxBytes = table.Default, 2_000_000
	holdoutTable, err := buildTable(b.Context(), store, options)
	if err != nil {
		b.Fatal(err)
	}
	return experiment, listSetup{table: holdoutTable, store: store}, users
}
