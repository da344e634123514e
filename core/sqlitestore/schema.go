package sqlitestore

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // pure Go
)

// These must equal the constants in wasm/src/stores/sqlite.ts.
const (
	applicationID = 0x45626248 // "EbbH"
	schemaVersion = 1
	schema        = `
		CREATE TABLE heads (name TEXT PRIMARY KEY, epoch TEXT NOT NULL, last INTEGER NOT NULL) STRICT;
		CREATE TABLE records (name TEXT NOT NULL, key INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (name, key)) STRICT;`
)

// secure_delete overwrites removed plays. The default rollback journal is used because a write-ahead log would retain them.
const connectionOptions = "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=secure_delete(1)"

func openDatabase(path string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := createPrivateFile(path); err != nil {
		return nil, err
	}
	dataSource := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: connectionOptions}
	db, err := sql.Open("sqlite", dataSource.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // goroutines then queue, instead of polling the file's lock
	if err := runTransaction(db, readWrite, ensureSchema); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// createPrivateFile never opens an existing file: closing it would release this process's POSIX locks on it.
func createPrivateFile(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	switch {
	case errors.Is(err, os.ErrExist):
		return nil
	case err != nil:
		return err
	}
	return file.Close()
}

func ensureSchema(tx *sql.Tx) error {
	var fileID, fileVersion, objectCount int
	err := tx.QueryRow(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&fileID, &fileVersion, &objectCount)
	switch {
	case err != nil:
	case fileID == 0 && objectCount == 0:
		_, err = tx.Exec(fmt.Sprintf("%s PRAGMA application_id = %d; PRAGMA user_version = %d", schema, applicationID, schemaVersion))
	case fileID != applicationID:
		err = errors.New("it is another program's database")
	case fileVersion > schemaVersion:
		err = errors.New("it was written by a newer Ebb")
	}
	return err
}
