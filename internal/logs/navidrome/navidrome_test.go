package navidrome_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ebb/ebb/internal/logs"
	"github.com/ebb/ebb/internal/logs/navidrome"
)

const (
	oldLibrarySQL = `PRAGMA journal_mode = WAL;
		CREATE TABLE media_file (id TEXT PRIMARY KEY, title TEXT, artist TEXT, album TEXT, genre TEXT, duration REAL);
		INSERT INTO media_file VALUES ('a', 'One', 'Vela', 'Salt', 'Folk', 200.5), ('b', 'Unheard', '[Unknown Artist]', '[Unknown Album]', '', 90);`
	librarySQL = oldLibrarySQL + `
		ALTER TABLE media_file ADD missing BOOLEAN DEFAULT FALSE NOT NULL;
		ALTER TABLE media_file ADD tags JSONB DEFAULT '{}' NOT NULL;
		ALTER TABLE media_file ADD participants JSONB DEFAULT '{}' NOT NULL;
		INSERT INTO media_file (id, title, missing) VALUES ('c', 'Gone', TRUE);
		UPDATE media_file SET artist = 'Vela • Orr', genre = '',
			tags = '{"genre": [{"id": "1", "value": "Folk"}, {"id": "2", "value": "Drone"}], "mood": [{"id": "3", "value": "Calm"}]}',
			participants = '{"artist": [{"id": "4", "name": "Vela"}, {"id": "5", "name": "Orr"}], "composer": [{"id": "6", "name": "Tern"}]}'
			WHERE id = 'a';`
	historySQL = `CREATE TABLE scrobbles (media_file_id TEXT, user_id TEXT, submission_time INTEGER);
		INSERT INTO scrobbles VALUES ('a', 'id-1', 1710410400);
		CREATE TABLE user (id TEXT PRIMARY KEY, user_name TEXT);
		INSERT INTO user VALUES ('id-1', 'ann');`
)

var options = logs.Options{Openers: []logs.Opener{navidrome.Open}}

func createDatabase(t *testing.T, statements string) (path string, db *sql.DB) {
	path = filepath.Join(t.TempDir(), "my music #1.db")
	db, err := sql.Open("sqlite", path)
	if err == nil {
		_, err = db.Exec(statements)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return path, db
}

func assertPlay(t *testing.T, path string) {
	t.Helper()
	var actual []string
	readOptions := options
	readOptions.Catalog = &logs.Catalog{}
	_, err := logs.Read(t.Context(), []string{path}, readOptions, func(row *logs.Row) error {
		actual = append(actual, fmt.Sprintln(row.User, row.At, row.ID.Text, row.FirstArtist(), row.Artists, row.Title, row.Album, row.Tags, row.DurationMs, row.Timed))
		return nil
	})
	if expected := "ann 1710410400000 a Vela [Vela Orr] One Salt [Folk Drone] 200500 false\n"; err != nil || !slices.Equal(actual, []string{expected}) {
		t.Errorf("actual %q, %v", actual, err)
	}
	if len(readOptions.Catalog.Tracks) > 0 {
		t.Error("Read added the library to the catalog")
	}
}

func TestReadIncludesWriteAheadLog(t *testing.T) {
	path, _ := createDatabase(t, librarySQL+historySQL)
	assertPlay(t, path)
}

func TestReadDoesNotModifyDirectory(t *testing.T) {
	path, db := createDatabase(t, librarySQL+historySQL)
	db.Close()
	before, _ := os.ReadFile(path)
	assertPlay(t, path)
	after, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 || !bytes.Equal(before, after) {
		t.Errorf("the directory changed: %v", files)
	}
}

func TestReadLibraryAsCatalog(t *testing.T) {
	for statements, expected := range map[string]string{librarySQL: "One|Vela, Orr|Salt[Folk Drone] Unheard||[] ", oldLibrarySQL: "One|Vela|Salt[Folk] Unheard||[] "} {
		path, _ := createDatabase(t, statements)
		catalog, err := logs.ReadCatalog(t.Context(), []string{path}, options)
		if err != nil {
			t.Fatal(err)
		}
		actual := ""
		for _, track := range catalog.Tracks {
			actual += fmt.Sprint(track.Title, "|", track.Artist, "|", track.Album, track.Tags, " ")
		}
		if actual != expected {
			t.Errorf("actual %q, expected %q", actual, expected)
		}
	}
}

func TestUnsupportedDatabaseErrors(t *testing.T) {
	for expected, statements := range map[string]string{"no history": librarySQL, "not Navidrome's": "CREATE TABLE plays (title TEXT)"} {
		path, _ := createDatabase(t, statements)
		if _, err := logs.Read(t.Context(), []string{path}, options, nil); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("actual %v, expected %q", err, expected)
		}
	}
}
