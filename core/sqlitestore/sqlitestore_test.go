package sqlitestore_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/sqlitestore"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/storetest"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openStore(t *testing.T, path, name string) *sqlitestore.Store {
	t.Helper()
	store, err := sqlitestore.OpenNamed(path, name)
	requireNoError(t, err)
	t.Cleanup(func() { requireNoError(t, store.Close()) })
	return store
}

func openEngine(t *testing.T, path string) *engine.Engine {
	t.Helper()
	recommender, err := engine.Open(engine.Options{Store: openStore(t, path, ""), ManualFit: true})
	requireNoError(t, err)
	t.Cleanup(recommender.Close)
	return recommender
}

// The cases share one file, so they also test that names are isolated.
func TestConformance(t *testing.T) {
	path, storeCount := filepath.Join(t.TempDir(), "new directory", "a?b#c%20.db"), 0
	storetest.Run(t, func() history.Store {
		storeCount++
		return openStore(t, path, fmt.Sprint(storeCount))
	})
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	const writerCount, playCount = 3, 10
	path := filepath.Join(t.TempDir(), "history.db")
	var writers sync.WaitGroup
	for writer := range writerCount {
		recommender := openEngine(t, path)
		writers.Go(func() {
			for i := range playCount {
				play := track.Play{Track: track.Track{Title: fmt.Sprint("Track ", writer)}, At: int64(i)}
				if err := recommender.Record(engine.Play{Play: play}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	if actual := openEngine(t, path).Status().Plays; actual != writerCount*playCount {
		t.Errorf("stored %d plays, expected %d", actual, writerCount*playCount)
	}
}

func TestEraseOverwritesRecords(t *testing.T) {
	path, record := filepath.Join(t.TempDir(), "history.db"), []byte("a private record")
	store := openStore(t, path, "")
	_, err := store.Commit(history.Version{}, nil, [][]byte{record, bytes.Repeat(record, 1000)})
	requireNoError(t, err)
	requireNoError(t, store.Erase())
	contents, err := os.ReadFile(path)
	requireNoError(t, err)
	if bytes.Contains(contents, record) {
		t.Error("the file contains an erased record")
	}
}

func TestOpenLeavesOtherFilesUnchanged(t *testing.T) {
	for expected, statement := range map[string]string{
		"another program's": "CREATE TABLE songs (title)",
		"a newer Ebb":       "PRAGMA application_id = 0x45626248; PRAGMA user_version = 2",
		"not a database":    "",
	} {
		path := filepath.Join(t.TempDir(), "other.db")
		if statement == "" {
			requireNoError(t, os.WriteFile(path, []byte("artist,title\n"), 0o600))
		} else {
			db, err := sql.Open("sqlite", path)
			requireNoError(t, err)
			_, err = db.Exec(statement)
			requireNoError(t, err)
			requireNoError(t, db.Close())
		}
		before, _ := os.ReadFile(path)
		_, err := sqlitestore.Open(path)
		if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), expected) || !bytes.Equal(before, after) {
			t.Errorf("error = %v, expected %q and an unchanged file", err, expected)
		}
	}
}
