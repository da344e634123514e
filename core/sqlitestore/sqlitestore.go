// Package sqlitestore keeps a history in an SQLite file, without cgo. Call [Open],
// and set the result as engine.Options.Store.
//
// Several processes may use one file, in Go or through the JavaScript package's
// "sqlite" storage. docs/storage.md specifies the schema.
package sqlitestore

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"

	"github.com/ebb/ebb/core/history"
)

// A Store is a [history.Store] in a file. It is safe for concurrent use.
type Store struct {
	db         *sql.DB
	path, name string
}

// Open opens the history in the file at path, and creates the file and its directory if necessary.
// Call [Store.Close] after closing the engine.
func Open(path string) (*Store, error) { return OpenNamed(path, "") }

// OpenNamed is [Open] for one of several histories in a file. name corresponds to the JavaScript option.
func OpenNamed(path, name string) (*Store, error) {
	db, err := openDatabase(path)
	if err != nil {
		return nil, fmt.Errorf("cannot open the history in %s: %w", path, err)
	}
	return &Store{db: db, path: path, name: name}, nil
}

// Close closes the file.
func (s *Store) Close() error { return s.db.Close() }

// Load implements [history.Store].
func (s *Store) Load(since history.Version) (snapshot history.Snapshot, err error) {
	err = runTransaction(s.db, readOnly, func(tx *sql.Tx) error {
		if snapshot.Version, err = s.readVersion(tx); err != nil || snapshot.Version == since {
			return err
		}
		if snapshot.Version.Epoch != since.Epoch {
			since.Last = 0
		}
		return s.readRecords(tx, since.Last, &snapshot)
	})
	return snapshot, s.wrapError(err)
}

// readRecords appends all keys to snapshot, and the records whose key is above lastKnownKey.
func (s *Store) readRecords(tx *sql.Tx, lastKnownKey int64, snapshot *history.Snapshot) error {
	rows, err := tx.Query(`SELECT key, iif(key > ?, data, NULL) FROM records WHERE name = ? ORDER BY key`, lastKnownKey, s.name)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var key int64
		var data []byte
		if err := rows.Scan(&key, &data); err != nil {
			return err
		}
		snapshot.Keys = append(snapshot.Keys, key)
		if key > lastKnownKey {
			snapshot.Records = append(snapshot.Records, data)
		}
	}
	return rows.Err()
}

// Commit implements [history.Store].
func (s *Store) Commit(base history.Version, deletedKeys []int64, addedRecords [][]byte) (history.Version, error) {
	version := history.Version{Epoch: base.Epoch, Last: base.Last + 1 + int64(len(addedRecords))}
	if version.Epoch == "" {
		version.Epoch = rand.Text()
	}
	err := runTransaction(s.db, readWrite, func(tx *sql.Tx) error {
		current, err := s.readVersion(tx)
		if err != nil {
			return err
		}
		if current != base {
			return history.ErrStale
		}
		for _, key := range deletedKeys {
			if _, err := tx.Exec(`DELETE FROM records WHERE name = ? AND key = ?`, s.name, key); err != nil {
				return err
			}
		}
		for i, data := range addedRecords {
			// The driver binds an empty slice as NULL.
			if _, err := tx.Exec(`INSERT INTO records VALUES (?, ?, coalesce(?, x''))`, s.name, base.Last+1+int64(i), data); err != nil {
				return err
			}
		}
		_, err = tx.Exec(`REPLACE INTO heads VALUES (?, ?, ?)`, s.name, version.Epoch, version.Last)
		return err
	})
	if err != nil {
		return history.Version{}, s.wrapError(err)
	}
	return version, nil
}

// Erase implements [history.Store].
func (s *Store) Erase() error {
	return s.wrapError(runTransaction(s.db, readWrite, func(tx *sql.Tx) error {
		_, err := tx.Exec(`DELETE FROM records WHERE name = ?1; DELETE FROM heads WHERE name = ?1`, s.name)
		return err
	}))
}

func (s *Store) readVersion(tx *sql.Tx) (version history.Version, err error) {
	err = tx.QueryRow(`SELECT epoch, last FROM heads WHERE name = ?`, s.name).Scan(&version.Epoch, &version.Last)
	if errors.Is(err, sql.ErrNoRows) {
		return history.Version{}, nil
	}
	return version, err
}

func (s *Store) wrapError(err error) error {
	if err == nil || errors.Is(err, history.ErrStale) {
		return err
	}
	return fmt.Errorf("%s: %w", s.path, err)
}

// A readWrite transaction takes the write lock as it begins, so it waits for other writers instead of failing.
var readOnly, readWrite = &sql.TxOptions{ReadOnly: true}, &sql.TxOptions{}

func runTransaction(db *sql.DB, options *sql.TxOptions, run func(*sql.Tx) error) error {
	tx, err := db.BeginTx(context.Background(), options)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // It has no effect after Commit.
	if err := run(tx); err != nil {
		return err
	}
	return tx.Commit()
}
