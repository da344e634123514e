package main

import (
	"io/fs"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// createUnnamedFile creates a file in directory that has no name until linkUnnamedFile, so
// that even a killed process leaves nothing behind. Some file systems do not support it.
func createUnnamedFile(directory string, mode fs.FileMode) (*os.File, error) {
	if _, err := os.Stat(descriptorDirectory); err != nil {
		return nil, err
	}
	return os.OpenFile(directory, os.O_WRONLY|unix.O_TMPFILE, mode)
}

const descriptorDirectory = "/proc/self/fd/"

func linkUnnamedFile(file *os.File, path string) error {
	return unix.Linkat(unix.AT_FDCWD, descriptorDirectory+strconv.Itoa(int(file.Fd())), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
}
