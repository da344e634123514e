//go:build !linux

package main

import (
	"errors"
	"io/fs"
	"os"
)

func createUnnamedFile(string, fs.FileMode) (*os.File, error) { return nil, errors.ErrUnsupported }
func linkUnnamedFile(*os.File, string) error                  { return errors.ErrUnsupported }
