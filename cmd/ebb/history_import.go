package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/importer"
	"github.com/ebb/ebb/core/sheet"
	"github.com/ebb/ebb/internal/logs"
	"github.com/ebb/ebb/internal/tabular"
)

// importHistory imports the files at paths into recommender, and logs the report. It fails if they contain
// no plays and no play counts. listener selects a user of a Navidrome database.
func importHistory(ctx context.Context, recommender *engine.Engine, paths []string, dateOrder sheet.DateOrder, listener string) error {
	files, err := openImportFiles(paths, listener)
	if err != nil {
		return err
	}
	report, err := recommender.Import(ctx, files, engine.ImportOptions{Dates: dateOrder})
	if err != nil {
		return err
	}
	var fileErrors []error
	addedCount := 0
	for _, file := range report.Files {
		addedCount += file.Added
		if file.Err != nil {
			fileErrors = append(fileErrors, fmt.Errorf("%s: %w", file.Name, file.Err))
		}
		if file.Note != "" {
			logf("note     %s: %s", file.Name, file.Note)
		}
		for _, reason := range slices.Sorted(maps.Keys(file.LeftOut)) {
			logf("dropped  %s of %s: %s", formatCount(file.LeftOut[reason], "row"), file.Name, reason)
		}
	}
	if addedCount == 0 && recommender.Status().Plays == 0 {
		err := append(fileErrors, errors.New("the history holds no plays"))[0]
		if errors.Is(err, tabular.ErrAmbiguousDate) {
			return addInputHint(err)
		}
		return err
	}
	for _, fileErr := range fileErrors {
		logf("warning  %v", fileErr)
	}
	logf("read     %s", formatCount(recommender.Status().Plays, "play"))
	return nil
}

func openImportFiles(roots []string, listener string) (files []importer.File, err error) {
	for _, root := range roots {
		paths, err := logs.ListPaths(root)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			file, err := openSeekable(path)
			if err == nil {
				file, err = convertNavidrome(file, listener)
			}
			if err != nil {
				return nil, err
			}
			files = append(files, file)
		}
	}
	return files, nil
}

// openSeekable leaves a regular file open until the process exits. Any other file,
// such as a pipe, has no random access, and is read into memory.
func openSeekable(path string) (importer.File, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && path != "-" {
		file, err := os.Open(path)
		return importer.File{Name: path, Size: info.Size(), ReaderAt: file}, err
	}
	data, err := readFile(path)
	return importer.File{Name: path, Size: int64(len(data)), ReaderAt: bytes.NewReader(data)}, err
}
