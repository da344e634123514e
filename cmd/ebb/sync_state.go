package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/ebb/ebb/internal/subsonic"
)

const syncStateVersion = 1

// A syncState is what "ebb sync" stores between runs, for one user of one server.
type syncState struct {
	Version   int                  `json:"version"`
	Account   string               `json:"account"` // for a person who reads the file
	Playlists subsonic.Ownership   `json:"playlists"`
	Plays     subsonic.PlayTracker `json:"plays"`

	path   string
	unlock func()
}

// openSyncState reads the state, if there is any. Unless isReadOnly is set, it first waits for
// any other run on the same account, because two at once could each create the same playlist.
func openSyncState(server *url.URL, user string, isReadOnly bool) (*syncState, error) {
	directory, err := getDataDirectory()
	if err != nil {
		return nil, withHint(err, "set XDG_DATA_HOME to a directory for the state")
	}
	account := strings.ToLower(user) + " at " + server.Host + server.Path
	hash := sha256.Sum256([]byte(account))
	state := &syncState{Version: syncStateVersion, Account: account, path: filepath.Join(directory, fmt.Sprintf("sync-%x.json", hash[:8])), unlock: func() {}}
	if !isReadOnly {
		if err := os.MkdirAll(directory, 0o700); err != nil {
			return nil, err
		}
		if state.unlock, err = lockedfile.MutexAt(state.path + ".lock").Lock(); err != nil {
			return nil, err
		}
	}
	if err := state.load(); err != nil {
		state.unlock()
		return nil, err
	}
	return state, nil
}

func (s *syncState) load() error {
	data, err := os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	err = json.Unmarshal(data, s)
	switch {
	case s.Version > syncStateVersion:
		return withHint(fmt.Errorf("%s was written by a newer Ebb", s.path), "update Ebb")
	case err != nil:
		return withHint(fmt.Errorf("%s is corrupt: %w", s.path, err), "restore it, or delete it to start again from the server's counts")
	}
	return nil
}

func (s *syncState) save() error {
	return writeFileAtomically(s.path, privateFileMode, func(writer io.Writer) error {
		return json.MarshalWrite(writer, s, jsontext.AllowInvalidUTF8(true))
	})
}

// getDataDirectory returns Ebb's directory in the user's data directory.
func getDataDirectory() (string, error) {
	root, err := os.UserConfigDir() // which is also the data directory on macOS and Windows
	if runtime.GOOS != "darwin" && runtime.GOOS != "windows" {
		root, err = os.UserHomeDir()
		root = filepath.Join(root, ".local", "share")
	}
	override := os.Getenv("XDG_DATA_HOME")
	if override == "" && err != nil {
		return "", err
	}
	return filepath.Join(cmp.Or(override, root), "ebb"), nil
}
