// Package navidrome reads a Navidrome server's database, read-only.
// Add [Open] to logs.Options.Openers.
package navidrome

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // pure Go, so that the command cross-compiles

	"github.com/ebb/ebb/internal/archive"
	"github.com/ebb/ebb/internal/tabular"
)

var (
	errNotRegularFile = errors.New("a database cannot be read from an archive or a pipe; pass the database file itself")
	errNotNavidrome   = errors.New("this SQLite database is not Navidrome's; export its plays as CSV")
	errNoHistory      = errors.New("this version of Navidrome keeps play counts but no history; update it, " +
		"or pass the database as a catalog")
)

// Open returns the plays in a Navidrome database or, if asCatalog is set, its library.
// It returns nil if file is not SQLite.
func Open(file *archive.File, path string, asCatalog bool) tabular.Source {
	if !bytes.HasPrefix(file.Head(), []byte("SQLite format 3\x00")) {
		return nil
	}
	return func(visitor tabular.Visitor) error {
		if path == "" {
			return errNotRegularFile
		}
		db, err := openReadOnly(path)
		if err != nil {
			return err
		}
		defer db.Close()
		query, err := buildQuery(db, asCatalog)
		if err != nil {
			return err
		}
		return visitRows(db, query, visitor)
	}
}

func openReadOnly(path string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return nil, err
	}
	dataSource := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=ro&_pragma=busy_timeout(5000)"}
	// A running server has a write-ahead log, which contains the latest plays.
	// If there is none, immutable=1 prevents SQLite from creating one.
	if _, err := os.Stat(path + "-wal"); err != nil {
		dataSource.RawQuery += "&immutable=1"
	}
	return sql.Open("sqlite", dataSource.String())
}

func buildQuery(db *sql.DB, asCatalog bool) (string, error) {
	var hasLibrary, hasHistory, hasUserNames, hasJSONColumns bool
	err := db.QueryRow(`SELECT
		EXISTS (SELECT 1 FROM pragma_table_info('media_file')),
		EXISTS (SELECT 1 FROM pragma_table_info('scrobbles')),
		EXISTS (SELECT 1 FROM pragma_table_info('user') WHERE name = 'user_name'),
		EXISTS (SELECT 1 FROM pragma_table_info('media_file') WHERE name = 'participants')`).Scan(&hasLibrary, &hasHistory, &hasUserNames, &hasJSONColumns)
	artist, genre, presentCondition := "m.artist", "m.genre", "TRUE"
	// Later versions leave the genre column empty, and join the artists for display.
	if hasJSONColumns {
		artist, genre, presentCondition = buildListExpression(artist, "participants", "artist", "name"), buildListExpression(genre, "tags", "genre", "value"), "NOT m.missing"
	}
	trackQuery := `SELECT m.id AS track_id, m.title, nullif(` + artist + `, '[Unknown Artist]') AS artist, nullif(m.album, '[Unknown Album]') AS album,
		CAST(m.duration * 1000 AS INTEGER) AS duration_ms, ` + genre + ` AS tags FROM media_file m`
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot read the database: %w", err)
	case !hasLibrary:
		return "", errNotNavidrome
	case asCatalog:
		return trackQuery + ` WHERE ` + presentCondition + ` ORDER BY m.id`, nil
	case !hasHistory:
		return "", errNoHistory
	}
	user := "s.user_id"
	// A migration of Navidrome can rewrite user IDs, so a play store would count each user twice.
	if hasUserNames {
		user = "coalesce((SELECT u.user_name FROM user u WHERE u.id = s.user_id), s.user_id)"
	}
	return `WITH tracks AS MATERIALIZED (` + trackQuery + ` WHERE m.id IN (SELECT media_file_id FROM scrobbles))
		SELECT ` + user + ` AS user, s.submission_time AS time, t.* FROM scrobbles s JOIN tracks t ON t.track_id = s.media_file_id ORDER BY s.rowid`, nil
}

// buildListExpression returns SQL that joins the field values of a JSON column of
// the form {key: [{field: ...}, ...]}, or evaluates to fallback if there are none.
func buildListExpression(fallback, column, key, field string) string {
	return fmt.Sprintf(`coalesce((SELECT group_concat(e.value ->> '%s', '%s' ORDER BY e.key) FROM json_each(nullif(m.%s, ''), '$.%s') e), %s)`,
		field, tabular.ListSeparator, column, key, fallback)
}

func visitRows(db *sql.DB, query string, visitor tabular.Visitor) error {
	rows, err := db.Query(query)
	if err != nil {
		return fmt.Errorf("cannot read the database: %w", err)
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	if visitor.Header(names) != tabular.HeaderRow {
		return tabular.ErrNoHeader
	}
	values, targets, cells := make([]sql.NullString, len(names)), make([]any, len(names)), make([]string, len(names))
	for i := range values {
		targets[i] = &values[i]
	}
	for rowNumber := 1; rows.Next(); rowNumber++ {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		for i, value := range values {
			cells[i] = strings.TrimSpace(value.String)
		}
		if err := visitor.Row(rowNumber, cells); err != nil {
			return err
		}
	}
	return rows.Err()
}
