// Package logtest reads the log that a benchmark is given with the flags -log and -catalog.
package logtest

import (
	"flag"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/build"
	"github.com/ebb/ebb/internal/logs"
)

var (
	logPath     = flag.String("log", "", "the listening log for the ablation benchmarks")
	catalogPath = flag.String("catalog", "", "the optional catalog file for -log")
)

// ReadFlaggedLog returns the plays of -log, and options with the entries of -catalog. It skips b if -log is not set.
func ReadFlaggedLog(b *testing.B) (*build.Store, build.Options) {
	if *logPath == "" {
		b.Skip("the -log flag is not set")
	}
	requireNoError := func(err error) {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
	}
	logCatalog, err := logs.ReadCatalog(b.Context(), strings.Fields(*catalogPath), logs.Options{})
	requireNoError(err)
	collector, err := build.NewCollector()
	requireNoError(err)
	defer collector.Close()
	_, err = logs.Read(b.Context(), []string{*logPath}, logs.Options{Catalog: logCatalog}, func(row *logs.Row) error {
		return collector.Add(row.User, &row.Play)
	})
	requireNoError(err)
	store, err := collector.Sort()
	requireNoError(err)
	b.Cleanup(store.Close)
	return store, build.Options{Catalog: logCatalog.Entries()}
}
