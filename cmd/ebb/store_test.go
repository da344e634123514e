package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"github.com/ebb/ebb/core/table"
)

func TestConcurrentBuildsKeepAllPlays(t *testing.T) {
	const buildCount = 6
	directory := t.TempDir()
	runBuild := func(paths ...string) ([]byte, error) {
		config := addBuildFlags(pflag.NewFlagSet("", pflag.ContinueOnError))
		config.store.path, config.minListeners, config.noRanker = filepath.Join(directory, "plays"), 1, true
		return config.buildTableFile(t.Context(), paths, "-")
	}
	var builds errgroup.Group
	for i := range buildCount {
		builds.Go(func() error {
			path := filepath.Join(directory, fmt.Sprint(i, ".csv"))
			writeErr := os.WriteFile(path, fmt.Appendf(nil, "user,time,title\nu%d,1700000000,Track %[1]d\n", i), privateFileMode)
			_, err := runBuild(path)
			return errors.Join(writeErr, err)
		})
	}
	if err := builds.Wait(); err != nil {
		t.Fatal(err)
	}
	data, err := runBuild()
	if err != nil {
		t.Fatal(err)
	}
	if built, err := table.Decode(data); err != nil || built.Len() != buildCount {
		t.Errorf("table = %+v, error %v; expected %d items", built, err, buildCount)
	}
}

func TestLockTimesOutAndRemovesStaleFiles(t *testing.T) {
	defer func(timeout time.Duration) { lockTimeout = timeout }(lockTimeout)
	store := &storeFile{path: filepath.Join(t.TempDir(), "plays")}
	stalePath := filepath.Join(filepath.Dir(store.path), getTempPrefix(store.path)+"STALE")
	if err := os.WriteFile(stalePath, nil, privateFileMode); err != nil {
		t.Fatal(err)
	}
	lock, err := store.acquireLock(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer lock.Close()
	if _, err := os.Stat(stalePath); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("stat of the stale file: %v, expected fs.ErrNotExist", err)
	}
	lockTimeout = time.Millisecond
	if _, err := store.acquireLock(t.Context()); err == nil || !strings.HasPrefix(err.Error(), "another build is updating") {
		t.Errorf("second lock: %v, expected a timeout", err)
	}
}
