package main

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ebb/ebb/core/build"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/internal/container"
)

// tableFileName is the name under which the app loads its table.
const tableFileName = "table.ebb"

// The modes of files that are served, and of files that contain users' plays.
const (
	publicFileMode  fs.FileMode = 0o644
	privateFileMode fs.FileMode = 0o600
)

// writeFileAtomically replaces the file at path only after write has succeeded, so
// a reader sees the old file or the new one. The path "-" is standard output.
func writeFileAtomically(path string, mode fs.FileMode, write func(io.Writer) error) error {
	if path == "-" {
		return write(stdout)
	}
	// A rename would replace a symlink or a device itself, instead of writing through it.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, mode)
		if err == nil {
			err = cmp.Or(writeBuffered(file, write), file.Close())
		}
		return wrapWriteError(path, err)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return wrapWriteError(path, err)
	}
	tempPath := filepath.Join(filepath.Dir(path), getTempPrefix(path)+rand.Text())
	defer os.Remove(tempPath)
	if err := writeNewFile(tempPath, mode, write); err != nil {
		return wrapWriteError(path, err)
	}
	return wrapWriteError(path, os.Rename(tempPath, path))
}

// getTempPrefix returns the prefix of the names of the temporary files for path. It has a fixed length.
func getTempPrefix(path string) string {
	return fmt.Sprintf(".ebb-%08x-", crc32.ChecksumIEEE([]byte(filepath.Base(path))))
}

// writeNewFile creates, writes and syncs a file. Where possible, path exists only once the file is complete.
func writeNewFile(path string, mode fs.FileMode, write func(io.Writer) error) (err error) {
	file, err := createUnnamedFile(filepath.Dir(path), mode)
	isUnnamed := err == nil
	if !isUnnamed {
		if file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil {
			return err
		}
	}
	defer func() { err = cmp.Or(err, file.Close()) }()
	if err := writeBuffered(file, write); err != nil {
		return err
	}
	if err := file.Sync(); err != nil || !isUnnamed {
		return err
	}
	return linkUnnamedFile(file, path)
}

func writeBuffered(file *os.File, write func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(file, 1<<16)
	if err := write(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

// wrapWriteError makes err name path instead of the temporary file.
func wrapWriteError(path string, err error) error {
	if pathErr, ok := err.(*fs.PathError); ok { //nolint:errorlint // A wrapped PathError refers to another file.
		return fmt.Errorf("cannot write %s: %w", path, pathErr.Err)
	}
	return err
}

// writeFile is [writeFileAtomically] for data, with publicFileMode.
func writeFile(path string, data []byte) error {
	return writeFileAtomically(path, publicFileMode, func(writer io.Writer) error {
		_, err := writer.Write(data)
		return err
	})
}

// readFile reads the file at path, or standard input if path is "-".
func readFile(path string) ([]byte, error) {
	if path == "-" {
		return io.ReadAll(os.Stdin)
	}
	return os.ReadFile(path)
}

// readFileHeader returns the header of the file at path, or nil if it is not a
// readable regular file. Reading from a pipe would consume its bytes.
func readFileHeader(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	return readHeader(file)
}

// headerBytes is the length of a prefix that identifies every format of Ebb.
const headerBytes = 32

// readHeader returns the first headerBytes bytes of reader.
func readHeader(reader io.Reader) []byte {
	header, _ := io.ReadAll(io.LimitReader(reader, headerBytes))
	return header
}

func isTable(path string) bool { return table.Format.Matches(readFileHeader(path)) }
func isStore(path string) bool { return build.IsStore(readFileHeader(path)) }

// readTableBytes reads the file at path, or standard input if path is "-". It returns only the header
// of a file that is not a table, and stops at the largest size that a table can have.
func readTableBytes(path string) ([]byte, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	header, err := io.ReadAll(io.LimitReader(file, headerBytes))
	if err != nil || !table.Format.Matches(header) {
		return header, err
	}
	maxFileBytes := int64(table.Format.MaxBytes + table.Format.MaxBytes/100) // deflate expands incompressible data slightly
	errTooLarge := fmt.Errorf("%s: %s is %w: the file exceeds %s", path, table.Format.Name, container.ErrTooLarge, byteSize(maxFileBytes))
	if info, err := file.Stat(); err == nil && info.Size() > maxFileBytes {
		return nil, errTooLarge
	}
	data, err := io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(header), file), maxFileBytes+1))
	if int64(len(data)) > maxFileBytes {
		return nil, errTooLarge
	}
	return data, err
}

// readTable returns the table at path, decoded and encoded.
func readTable(path string) (*table.Table, []byte, error) {
	data, err := readTableBytes(path)
	if err != nil {
		return nil, nil, err
	}
	decoded, err := table.Decode(data)
	if err == nil {
		return decoded, data, nil
	}
	hint := "copy it again, or rebuild it"
	switch {
	case errors.Is(err, container.ErrNewerVersion):
		hint = "update Ebb"
	case errors.Is(err, container.ErrUnrecognized):
		hint = `"ebb build LOG -o table.ebb" makes a table from a log`
	}
	return nil, nil, withHint(fmt.Errorf("%s: %w", path, err), "%s", hint)
}
