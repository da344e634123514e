package main

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/sheet"
)

func TestImportOneNavidromeUser(t *testing.T) {
	path := filepath.Join(t.TempDir(), "navidrome.db")
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(`CREATE TABLE media_file (id TEXT, title TEXT, artist TEXT, album TEXT, genre TEXT, duration REAL);
		INSERT INTO media_file VALUES ('a', 'One, "Live"', 'Vela', 'Salt', 'Folk', 200);
		CREATE TABLE scrobbles (media_file_id TEXT, user_id TEXT, submission_time INTEGER);
		INSERT INTO scrobbles VALUES ('a', 'ann', 1710410400), ('a', 'bo', 1710410700), ('a', 'ann', 1710411000);`); err != nil {
		t.Fatal(err)
	}
	for listener, expected := range map[string]string{"Ann": "2 plays, <nil>", "bo": "1 plays, <nil>", "": "several users", "cy": `no plays by "cy"`} {
		recommender, err := engine.Open(engine.Options{ManualFit: true})
		if err != nil {
			t.Fatal(err)
		}
		err = importHistory(t.Context(), recommender, []string{path}, sheet.UnknownOrder, listener)
		if actual := fmt.Sprintf("%d plays, %v", recommender.Status().Plays, err); !strings.Contains(actual, expected) {
			t.Errorf("listener %q: %s; expected %s", listener, actual, expected)
		}
	}
}
