package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ebb/ebb/internal/logs"
)

// checkReplaceable rejects an output path that is a directory or a non-empty file other than a table,
// so that a mistyped -o cannot overwrite a log.
func checkReplaceable(path string) error {
	info, err := os.Stat(path)
	switch {
	case path == "":
		return usageErrorf("-o needs a file name")
	case err != nil || path == "-":
		return nil //nolint:nilerr // No file can be overwritten, and the write reports any error.
	case info.IsDir():
		return withHint(fmt.Errorf("%s is a directory", path), "name a file, such as %s", filepath.Join(path, tableFileName))
	case info.Size() > 0 && !isTable(path):
		return withHint(fmt.Errorf("%s exists and is not a table", path), "choose another name with -o, or remove it")
	}
	return nil
}

// checkLogPaths rejects tables and stores, which the log readers would report only as unrecognized.
func checkLogPaths(paths []string) error {
	for _, path := range paths {
		switch {
		case isTable(path):
			return withHint(fmt.Errorf("%s is a finished table, not a log", path), "give the logs that it was built from")
		case isStore(path):
			return withHint(fmt.Errorf("%s is a play store, not a log", path), `"ebb build" and "ebb publish" take it with --store`)
		}
	}
	return nil
}

// checkStoreIsPrivate rejects a storePath that is outputPath, or is inside one of servedDirectories.
func checkStoreIsPrivate(storePath, outputPath string, servedDirectories []string) error {
	if storePath == "" {
		return nil
	}
	if storePath == "-" || resolvePath(storePath) == resolvePath(outputPath) {
		return usageErrorf("--store needs a file of its own")
	}
	for _, directory := range servedDirectories {
		if isWithin(storePath, directory) {
			return newExposedStoreError(storePath, directory)
		}
	}
	return nil
}

// checkLogsArePrivate rejects a log among paths that is inside one of servedDirectories.
func checkLogsArePrivate(paths, servedDirectories []string) error {
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil || isTable(path) || logs.ContainsPages(path) {
			continue
		}
		for _, directory := range servedDirectories {
			if isWithin(path, directory) {
				return withHint(fmt.Errorf("the log %s would be published with %s", path, directory), "keep logs outside that directory")
			}
		}
	}
	return nil
}

// checkContainsNoStore rejects a directory that contains any store.
func checkContainsNoStore(directory string) error {
	return filepath.WalkDir(resolvePath(directory), func(path string, _ fs.DirEntry, _ error) error {
		if isStore(path) {
			return newExposedStoreError(path, directory)
		}
		return nil
	})
}

func newExposedStoreError(storePath, directory string) error {
	return withHint(fmt.Errorf("the store %s contains every listener's plays, and would be published with %s", storePath, directory),
		"keep the store outside that directory")
}

func isWithin(path, directory string) bool {
	relativePath, err := filepath.Rel(resolvePath(directory), resolvePath(path))
	return err == nil && filepath.IsLocal(relativePath)
}

// resolvePath makes path absolute, and resolves the symlinks in the prefix of it that exists.
func resolvePath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if path == filepath.Dir(path) {
		return path
	}
	return filepath.Join(resolvePath(filepath.Dir(path)), filepath.Base(path))
}
