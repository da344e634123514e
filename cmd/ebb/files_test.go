package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/internal/container"
)

func TestFailedWritePreservesOldFile(t *testing.T) {
	directory := t.TempDir()
	path, errInterrupted := filepath.Join(directory, tableFileName), errors.New("interrupted")
	if err := writeFile(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	err := writeFileAtomically(path, publicFileMode, func(writer io.Writer) error {
		_, err := writer.Write(make([]byte, 1<<20))
		return errors.Join(err, errInterrupted)
	})
	data, _ := os.ReadFile(path)
	files, _ := os.ReadDir(directory)
	if !errors.Is(err, errInterrupted) || string(data) != "old" || len(files) != 1 {
		t.Errorf(`error %v, content %.9q, %d files; expected the write error, "old" and 1 file`, err, data, len(files))
	}
}

func TestPartialWriteHasNoName(t *testing.T) {
	directory := t.TempDir()
	probe, err := createUnnamedFile(directory, privateFileMode)
	if err != nil {
		t.Skipf("%s has no unnamed files on this file system: %v", runtime.GOOS, err)
	}
	defer probe.Close()
	err = writeFileAtomically(filepath.Join(directory, "plays"), privateFileMode, func(writer io.Writer) error {
		_, err := writer.Write(make([]byte, 1<<20))
		if files, _ := os.ReadDir(directory); len(files) > 0 {
			t.Errorf("files during the write = %v, expected none", files)
		}
		return err
	})
	if info, statErr := os.Stat(filepath.Join(directory, "plays")); err != nil || statErr != nil || info.Size() != 1<<20 || info.Mode() != privateFileMode {
		t.Errorf("the file is %v, with errors %v and %v", info, err, statErr)
	}
}

func TestHugeFileIsRefusedWithoutReadingIt(t *testing.T) {
	emptyTable, err := (&table.Table{Kind: table.Default}).Encode()
	if err != nil {
		t.Fatal(err)
	}
	for prefix, expected := range map[string]error{"user,time,title\n": container.ErrUnrecognized, string(emptyTable): container.ErrTooLarge} {
		path := filepath.Join(t.TempDir(), "sparse")
		if err := errors.Join(os.WriteFile(path, []byte(prefix), privateFileMode), os.Truncate(path, 3e9)); err != nil {
			t.Fatal(err)
		}
		if data, _ := readTableBytes(path); len(data) > headerBytes {
			t.Errorf("read %d bytes, expected at most %d", len(data), headerBytes)
		}
		if _, _, err := readTable(path); !errors.Is(err, expected) {
			t.Errorf("error = %v, expected %v", err, expected)
		}
	}
}
