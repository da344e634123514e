package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/ebb/ebb/core/build"
)

// A storeFile persists the dataset's plays between builds.
type storeFile struct {
	path string // empty without --store
}

// lockTimeout is how long a build waits for another one that is updating the same store.
var lockTimeout = 10 * time.Second

// acquireLock excludes other processes from updating the store, so that none loses another's
// plays. The operating system releases the lock if the process dies. The empty lock file remains.
func (s *storeFile) acquireLock(ctx context.Context) (*flock.Flock, error) {
	const retryInterval = 100 * time.Millisecond
	path := resolvePath(s.path)
	directory := filepath.Dir(path)
	if err := os.MkdirAll(directory, 0o755); err != nil {
		return nil, wrapWriteError(s.path, err)
	}
	lock := flock.New(filepath.Join(directory, "."+filepath.Base(path)+".lock"))
	ctx, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, retryInterval); errors.Is(err, context.DeadlineExceeded) {
		return nil, withHint(fmt.Errorf("another build is updating %s", s.path), "no plays were added; run this one again once the other has ended")
	} else if err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", s.path, err)
	}
	// Where files cannot be unnamed, a build that was killed while saving left one that contains plays.
	entries, _ := os.ReadDir(directory)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), getTempPrefix(path)) {
			_ = os.Remove(filepath.Join(directory, entry.Name()))
		}
	}
	return lock, nil
}

func (s *storeFile) loadPlays(ctx context.Context, collector *build.Collector) error {
	if s.path == "" {
		return nil
	}
	file, err := os.Open(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		logf("store    %s does not exist yet, and starts empty", s.path)
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	defer startProgress("loading the store", "").stop()
	if err := collector.Load(ctx, bufio.NewReader(file)); err != nil {
		return withHint(fmt.Errorf("%s: %w", s.path, err), "--store takes a file that this or an older Ebb saved, or a new name")
	}
	return nil
}

func (s *storeFile) savePlays(ctx context.Context, store *build.Store) error {
	progress := startProgress("saving the store", "")
	err := writeFileAtomically(s.path, privateFileMode, func(writer io.Writer) error { return store.Save(ctx, writer) })
	progress.stop()
	if err == nil {
		logf("saved    %s by %s in %s; keep it private",
			formatCount(store.TotalPlayCount, "play"), formatCount(store.ListenerCount(), "listener"), s.path)
	}
	return err
}
