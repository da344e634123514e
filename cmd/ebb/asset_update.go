package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ebb/ebb/internal/siteindex"
)

// manifestFileName is the file that lists the assets that Ebb wrote, and so may replace.
const manifestFileName = siteindex.ManifestName

type manifest struct {
	Current []string `json:"current"`
	// Previous files are retained for one more version, because a cached script may request them.
	Previous []string `json:"previous,omitempty"`
}

// An assetUpdate is the set of changes to the assets of a published directory.
type assetUpdate struct {
	directory      string
	manifest       manifest
	added, changed []asset
	stale          []string
}

// planUpdate compares assets with the contents of directory. It writes nothing.
func planUpdate(assets []asset, directory string) (*assetUpdate, error) {
	var oldManifest manifest
	data, err := os.ReadFile(filepath.Join(directory, manifestFileName))
	if err == nil {
		err = json.Unmarshal(data, &oldManifest)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w", filepath.Join(directory, manifestFileName), err)
	}

	update := &assetUpdate{directory: directory}
	ownedNames := slices.Concat(oldManifest.Current, oldManifest.Previous)
	for _, file := range assets {
		if err := update.addAsset(file, slices.Contains(ownedNames, file.name)); err != nil {
			return nil, err
		}
	}

	subtractNames := func(names, excluded []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(excluded, name) })
	}
	update.manifest.Previous = subtractNames(oldManifest.Previous, update.manifest.Current)
	if replaced := subtractNames(oldManifest.Current, update.manifest.Current); len(replaced) > 0 {
		update.stale, update.manifest.Previous = update.manifest.Previous, replaced
	}
	return update, nil
}

// addAsset classifies file as added, changed or unchanged. isOwned is whether the old manifest lists it.
func (u *assetUpdate) addAsset(file asset, isOwned bool) error {
	u.manifest.Current = append(u.manifest.Current, file.name)
	path := filepath.Join(u.directory, file.name)
	switch existingData, err := os.ReadFile(path); {
	case errors.Is(err, fs.ErrNotExist):
		u.added = append(u.added, file)
	case err != nil || bytes.Equal(existingData, file.data):
		return err
	case !isOwned:
		return withHint(fmt.Errorf("%s exists, and Ebb did not write it", path),
			"give Ebb a directory of its own, such as %s", filepath.Join(u.directory, "ebb"))
	default:
		u.changed = append(u.changed, file)
	}
	return nil
}

// applyChanges writes the manifest first, so that a rerun can complete an interrupted update. It then
// writes added files before the changed files that refer to them, so the directory is always consistent.
func (u *assetUpdate) applyChanges() error {
	manifestJSON, err := json.MarshalIndent(u.manifest, "", "  ")
	if err != nil {
		return err
	}
	for _, file := range slices.Concat([]asset{{manifestFileName, append(manifestJSON, '\n')}}, u.added, u.changed) {
		if err := writeFile(filepath.Join(u.directory, file.name), file.data); err != nil {
			return err
		}
	}
	root, err := os.OpenRoot(u.directory)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range u.stale {
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		_ = root.Remove(filepath.Dir(name)) // succeeds only if the directory is empty
	}
	return nil
}
