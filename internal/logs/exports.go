package logs

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/importer"
	"github.com/ebb/ebb/internal/exportformat"
	"github.com/ebb/ebb/internal/playlog"
	"github.com/ebb/ebb/internal/tabular"
)

// An export is a file that is not a multi-user log, and so may be one listener's export.
type export struct {
	inputFile
	in         *input
	skipReason error // why the file is not a log
}

// ExportPrefix starts the name of a listener who is identified only by the path of an export.
const ExportPrefix = "export:"

const duplicateReason formats.Reason = "also in another of the listener's files"

// groupByListener groups exports by listener name. A single directory is a multi-user dataset.
// Multiple paths are the shell's expansion of exports/*, so each is one listener: counting
// one person's files as several listeners would let that person reach the privacy threshold.
func groupByListener(exports []export) map[string][]export {
	inputsWithoutLogs := map[*input]bool{}
	for _, e := range exports {
		if !e.in.hasUsableFile {
			inputsWithoutLogs[e.in] = true
		}
	}
	listeners, nameByPath := map[string][]export{}, map[string]string{}
	for _, e := range exports {
		relativePath := e.relativePath
		if e.in.isDirectory && inputsWithoutLogs[e.in] && len(inputsWithoutLogs) > 1 {
			directory, _ := filepath.Abs(e.in.path)
			relativePath = filepath.Base(directory) + "/" + relativePath
		}
		name := cmp.Or(nameByPath[e.path], deriveListenerName(relativePath))
		listeners[name], nameByPath[e.path] = append(listeners[name], e), name
	}
	return listeners
}

// deriveListenerName derives a name from the first segment of relativePath. The parts of one
// extracted download share a name, or they would reach the privacy threshold by themselves.
func deriveListenerName(relativePath string) string {
	name, _, isInDirectory := strings.Cut(strings.ToLower(relativePath), "/")
	for _, prefix := range []string{"streaming_history", "streaminghistory", "endsong", "endvideo", "apple music "} {
		if !isInDirectory && strings.HasPrefix(name, prefix) {
			return ExportPrefix
		}
	}
	for !isInDirectory && slices.Contains(exportExtensions, filepath.Ext(name)) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return ExportPrefix + name
}

var exportExtensions = strings.Fields(".ebbx .zip .gz .tgz .tar .json .jsonl .csv .tsv .txt .xlsx .xml .log .scrobbler")

// readListener merges one listener's exports in a play log, as a client does,
// so that a listen that two services recorded counts once.
func (r *reader) readListener(name string, exports []export) error {
	index := newExportIndex(exports)
	reports, plays, err := r.openExports(exports, index)
	if err != nil {
		return err
	}
	merged, err := playlog.Open(nil)
	if err != nil {
		return err
	}
	_, counts, err := merged.Import(&playlog.Import{FileCount: len(reports), Plays: plays, Checkpoint: r.ctx.Err})
	if err != nil {
		return fmt.Errorf("%s: %w", exports[0].path, err)
	}
	for i, report := range reports {
		report.PlayCount = counts[i].Added
		for range counts[i].Duplicates {
			report.SkipRow(duplicateReason, 0)
		}
		for range counts[i].Invalid {
			report.SkipRow(formats.LongName, 0)
		}
		var inputs []*input
		for _, container := range index.findContainers(report.Name) {
			inputs = append(inputs, container.in)
		}
		r.addReport(report, inputs...)
	}

	row := Row{User: name}
	for entry := range merged.All() {
		play := merged.Play(entry)
		row.Play = play.Play
		row.Timed = play.Timed && !play.Playing // a play with no recorded end is not a skip
		if err := r.onRow(&row); err != nil {
			return err
		}
	}
	return nil
}

// openExports returns one report per file, and the plays, each with the index of its report.
func (r *reader) openExports(exports []export, index exportIndex) (reports []FileReport, plays iter.Seq2[int, *history.Play], err error) {
	var files []importer.File
	for _, file := range exports {
		opened, err := os.Open(file.path)
		if err != nil {
			return nil, nil, err
		}
		defer opened.Close()
		files = append(files, importer.File{Name: file.path, Size: file.size, ReaderAt: opened})
	}
	result, err := importer.Read(r.ctx, files, importer.Options{Dates: r.Dates})
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", exports[0].path, err)
	}
	for _, file := range result.Files {
		report := FileReport{Name: file.Name, Format: file.Format, RowCounts: file.RowCounts, SkipReason: file.Err}
		// Outside a directory, a generic table without users is most likely a log with an unrecognized user column.
		if container := index.findContainers(file.Name)[0]; file.Format == "" || file.Source == exportformat.Table.Source && !container.in.isDirectory {
			report = FileReport{Name: file.Name, SkipReason: cmp.Or(container.skipReason, file.Err, errNoLog)}
		} else if file.Err != nil && (file.PlayCount > 0 || errors.Is(file.Err, tabular.ErrAmbiguousDate)) {
			return nil, nil, fmt.Errorf("%s: %w", file.Name, file.Err)
		}
		reports = append(reports, report)
	}
	return reports, func(yield func(int, *history.Play) bool) {
		result.All(func(file int, play *history.Play) bool { return reports[file].SkipReason != nil || yield(file, play) })
	}, nil
}

// An exportIndex maps a path to its exports, one for each time that the path was passed.
type exportIndex map[string][]export

func newExportIndex(exports []export) exportIndex {
	index := exportIndex{}
	for _, e := range exports {
		index[e.path] = append(index[e.path], e)
	}
	return index
}

// findContainers returns the exports for the file name, or for the archive that contains it.
func (index exportIndex) findContainers(name string) []export {
	for index[name] == nil && strings.Contains(name, "/") {
		name = name[:strings.LastIndex(name, "/")]
	}
	return index[name]
}
