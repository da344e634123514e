package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"
)

// embeddedAssets contains the browser files in a release build, and is nil in any other.
var embeddedAssets fs.FS

const missingAssetsHint = "pass --lib with the dist directory that ./build.sh writes in a checkout of https://github.com/ebb/ebb"

func addLibFlag(flags *pflag.FlagSet) *string {
	return flags.String("lib", "", "the `directory` of browser files, if this build of the command does not hold them")
}

// findAssets returns the browser files of the app, or only of the package if packageOnly is true. Their source is
// libDirectory if it is not empty, else embeddedAssets, else the executable's directory.
func findAssets(libDirectory string, packageOnly bool) (fs.FS, error) {
	root, notFoundErr := embeddedAssets, errors.New("this build of ebb does not hold the browser files")
	if libDirectory != "" {
		root, notFoundErr = os.DirFS(libDirectory), fmt.Errorf("%s does not hold Ebb's app", libDirectory)
		if packageOnly {
			notFoundErr = fmt.Errorf("%s does not hold Ebb's package", libDirectory)
		}
	} else if executable, err := os.Executable(); root == nil && err == nil {
		// Only the dist directory of ./build.sh is trusted. Any other directory may contain unrelated files.
		if directory := filepath.Dir(resolvePath(executable)); filepath.Base(directory) == "dist" {
			root = os.DirFS(directory)
		}
	}

	directories, requiredFiles := []string{"site", "."}, []string{"index.html", "lib/ebb.js"}
	if packageOnly {
		directories, requiredFiles = []string{"site/lib", "lib", "."}, []string{"ebb.js"}
	}
	for _, directory := range directories {
		if root != nil && containsFiles(root, directory, requiredFiles) {
			return fs.Sub(root, directory)
		}
	}
	return nil, withHint(notFoundErr, missingAssetsHint)
}

// An asset is one browser file.
type asset struct {
	name string // slash-separated, relative to the published directory
	data []byte
}

// readAssets returns the browser files to publish.
func readAssets(libDirectory string, packageOnly bool) (assets []asset, err error) {
	root, err := findAssets(libDirectory, packageOnly)
	if err != nil {
		return nil, err
	}
	err = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == "examples":
			return fs.SkipDir
		case err != nil || entry.IsDir() || name == tableFileName || name == manifestFileName || strings.HasSuffix(name, ".d.ts"):
			return err
		}
		data, err := fs.ReadFile(root, name)
		assets = append(assets, asset{name, data})
		return err
	})
	// The app needs no hashed directory: its service worker caches each version atomically.
	if packageOnly {
		assets = moveToHashedDirectory(assets)
	}
	return assets, err
}

// moveToHashedDirectory moves assets into a directory named by their content hash, and adds
// an ebb.js that re-exports from it. Pages keep one URL, and caches cannot mix versions.
func moveToHashedDirectory(assets []asset) []asset {
	hash := sha256.New()
	for _, file := range assets {
		fmt.Fprintln(hash, file.name, len(file.data))
		hash.Write(file.data)
	}
	directory := fmt.Sprintf("lib-%.6x", hash.Sum(nil))
	for i, file := range assets {
		// The element imports only ebb.js, and resolves the table relative to its own URL.
		if file.name != "ebb-next.js" {
			assets[i].name = path.Join(directory, file.name)
		}
	}
	return append(assets, asset{"ebb.js", fmt.Appendf(nil, "export * from \"./%s/ebb.js\";\n", directory)})
}

func containsFiles(root fs.FS, directory string, names []string) bool {
	for _, name := range names {
		if _, err := fs.Stat(root, path.Join(directory, name)); err != nil {
			return false
		}
	}
	return true
}
