package main

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/ebb/ebb/core/importer"
	"github.com/ebb/ebb/internal/archive"
	"github.com/ebb/ebb/internal/logs/navidrome"
	"github.com/ebb/ebb/internal/tabular"
)

// convertNavidrome returns the plays of listener as a table if file is a database, and otherwise file itself.
// listener may be empty if only one user has plays.
func convertNavidrome(file importer.File, listener string) (importer.File, error) {
	path := ""
	if _, isRegular := file.ReaderAt.(*os.File); isRegular {
		path = file.Name
	}
	source := navidrome.Open(&archive.File{Reader: bufio.NewReader(io.NewSectionReader(file, 0, file.Size))}, path, false)
	if source == nil {
		return file, nil
	}
	var table bytes.Buffer
	filter := &userFilter{listener: listener, writer: csv.NewWriter(&table), isUser: map[string]bool{}}
	if err := source(filter); err != nil {
		return file, fmt.Errorf("%s: %w", file.Name, err)
	}
	filter.writer.Flush()
	users := strings.Join(slices.Sorted(maps.Keys(filter.isUser)), ", ")
	switch {
	case len(filter.isUser) == 0:
		return file, fmt.Errorf("%s: the database has no plays", file.Name)
	case listener == "" && len(filter.isUser) > 1:
		return file, withHint(fmt.Errorf("%s has the plays of several users", file.Name), "select one with --listener: %s", users)
	case filter.rowCount == 0:
		return file, withHint(fmt.Errorf("%s has no plays by %q", file.Name, listener), "its users are %s", users)
	}
	return importer.File{Name: file.Name, Size: int64(table.Len()), ReaderAt: bytes.NewReader(table.Bytes())}, filter.writer.Error()
}

// A userFilter is a [tabular.Visitor] that writes the rows of listener, or all rows if listener is empty.
type userFilter struct {
	listener             string
	writer               *csv.Writer
	userColumn, rowCount int
	isUser               map[string]bool
}

func (f *userFilter) Header(names []string) tabular.HeaderKind {
	f.userColumn = slices.Index(names, "user")
	_ = f.writer.Write(names) // the writer retains the error
	return tabular.HeaderRow
}

func (f *userFilter) Row(_ int, cells []string) error {
	user := tabular.GetCell(cells, f.userColumn)
	if f.isUser[user] = true; f.listener != "" && !strings.EqualFold(user, f.listener) {
		return nil
	}
	f.rowCount++
	return f.writer.Write(cells)
}
