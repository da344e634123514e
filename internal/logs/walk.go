package logs

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/ebb/ebb/internal/archive"
	"github.com/ebb/ebb/internal/exportformat"
	"github.com/ebb/ebb/internal/siteindex"
	"github.com/ebb/ebb/internal/tabular"
)

// An input is one path argument and the files at that path.
type input struct {
	path        string
	isDirectory bool
	files       []inputFile

	hasUsableFile bool  // at least one file was read
	skipReason    error // of the first skipped file
}

// hasPages reports whether the input has more than one HTML page. A single page may be incidental.
func (in *input) hasPages() bool {
	return len(slices.DeleteFunc(slices.Clone(in.files), func(f inputFile) bool { return !siteindex.IsPage(f.relativePath) })) > 1
}

type inputFile struct {
	path         string
	relativePath string // relative to the input directory, or else the base name
	size         int64  // 0 for a pipe
	offset       int64  // total size of all preceding files
}

func (f inputFile) displayName() string {
	if f.path == "-" {
		return "standard input"
	}
	return f.path
}

type walker struct {
	Options
	ctx                   context.Context
	asCatalog             bool
	doneBytes, totalBytes int64
}

// listInputs lists the files at paths. It adds sites to catalog immediately, so that
// a log can refer to their pages regardless of the order of paths.
func (w *walker) listInputs(paths []string, catalog *Catalog) (inputs []*input, err error) {
	for _, path := range paths {
		in, isSite := &input{path: path}, IsSite(path)
		if !isSite {
			if in.isDirectory, in.files, err = listFiles(path); err != nil {
				return nil, err
			}
		}
		// A catalog is explicitly public, so it is read as a site even without a home page.
		if isSite || w.asCatalog && in.hasPages() {
			if err := catalog.addSite(w.ctx, path); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			continue
		}
		for i := range in.files {
			in.files[i].offset = w.totalBytes
			w.totalBytes += in.files[i].size
		}
		inputs = append(inputs, in)
	}
	return inputs, nil
}

// IsSite reports whether directory has a top-level index.html. A nested one does not count:
// it may be part of a listener's download, whose titles must not be published.
func IsSite(directory string) bool {
	_, err := os.Stat(filepath.Join(directory, "index.html"))
	return err == nil
}

// ContainsPages reports whether path is a site, or a directory of pages that only lacks a home page.
func ContainsPages(path string) bool {
	if IsSite(path) {
		return true
	}
	_, files, _ := listFiles(path)
	return (&input{files: files}).hasPages()
}

// ListPaths returns the non-hidden files under path if it is a directory, and otherwise path itself.
func ListPaths(path string) (paths []string, err error) {
	_, files, err := listFiles(path)
	for _, file := range files {
		paths = append(paths, file.path)
	}
	return paths, err
}

func listFiles(path string) (isDirectory bool, files []inputFile, err error) {
	if path == "-" {
		return false, []inputFile{{path: path}}, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return false, nil, err
	}
	if !info.IsDir() {
		file := inputFile{path: path, relativePath: filepath.Base(path)}
		if info.Mode().IsRegular() {
			file.size = info.Size()
		}
		return false, []inputFile{file}, nil
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if name != "." && (strings.HasPrefix(entry.Name(), ".") && entry.Name() != ".scrobbler.log" || entry.Name() == "__MACOSX") {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		fullPath := filepath.Join(path, name)
		info, err := os.Stat(fullPath) // follows a symbolic link
		if err == nil && info.Mode().IsRegular() {
			files = append(files, inputFile{path: fullPath, relativePath: name, size: info.Size()})
		}
		return err
	})
	return true, files, err
}

// walkSources calls visit for each tabular source in file, and prefixes any error with the file name.
func (w *walker) walkSources(file inputFile, visit func(name string, source tabular.Source) error) error {
	in := w.Stdin
	if file.path != "-" {
		opened, err := os.Open(file.path)
		if err != nil {
			return err
		}
		defer opened.Close()
		in = opened
	} else if in == nil {
		return errors.New("standard input cannot be read here")
	} else {
		// Text is decoded 4 kB at a time, and each read of a full pipe wakes its writer.
		in = bufio.NewReaderSize(in, 1<<20)
	}
	walker := archive.Walker{Decompress: decompressZstd, Untar: untar}
	walker.OnProgress = func(fraction float64) error {
		w.reportProgress(file.offset + int64(fraction*float64(file.size)))
		return w.ctx.Err()
	}
	walker.Visit = func(unpacked *archive.File) error {
		sources, err := w.openSources(unpacked, file)
		for i := 0; i < len(sources) && err == nil; i++ {
			err = visit(unpacked.Name, sources[i])
		}
		if err != nil {
			return fmt.Errorf("%s: %w", unpacked.Name, err)
		}
		return nil
	}
	return walker.Walk(file.displayName(), in, file.size)
}

func (w *walker) reportProgress(done int64) {
	if w.doneBytes = max(w.doneBytes, done); w.Progress != nil {
		w.Progress(w.doneBytes, w.totalBytes)
	}
}

func (w *walker) openSources(unpacked *archive.File, file inputFile) ([]tabular.Source, error) {
	if unpacked.Err == nil && unpacked.Parts == nil {
		if isAccessLog(unpacked.Head()) {
			return []tabular.Source{newAccessLogSource(unpacked)}, nil
		}
		path := ""
		if unpacked.HasRandomAccess() {
			path = file.path
		}
		for _, open := range w.Openers {
			if source := open(unpacked, path, w.asCatalog); source != nil {
				return []tabular.Source{source}, nil
			}
		}
	}
	return exportformat.OpenSources(unpacked)
}

func decompressZstd(head []byte, compressed io.Reader) (io.ReadCloser, error) {
	// The output of parallel compressors starts with a skippable frame.
	if !bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")) && !bytes.HasPrefix(head, []byte("\x50\x2a\x4d\x18")) {
		return nil, nil
	}
	// With a concurrency above 1, the decoder would read, and so report progress, from another goroutine.
	decoder, err := zstd.NewReader(compressed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(1<<31))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

func untar(stream io.Reader, visit func(name string, content io.Reader, size int64) error) error {
	for members := tar.NewReader(stream); ; {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && header.Typeflag == tar.TypeReg {
			err = visit(header.Name, members, header.Size)
		}
		if err != nil {
			return err
		}
	}
}
