package importer

import (
	"io"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/internal/archive"
	"github.com/ebb/ebb/internal/playlog"
)

// isNativeExport reports whether file was exported by Ebb.
func isNativeExport(file *archive.File) bool {
	return file.Err == nil && file.Parts == nil && history.ExportFormat.Matches(file.Head())
}

// readNativeExport appends the report and the preferences of file. Its plays bypass mergePlays.
func (r *reader) readNativeExport(file *archive.File) {
	report := Report{Name: file.Name}
	var preferences playlog.Edits
	data, err := io.ReadAll(io.LimitReader(file, int64(history.ExportFormat.MaxBytes)))
	if err == nil {
		report.nativePlays, preferences, err = playlog.ReadExport(data)
	}
	if report.Err = err; err == nil {
		report.Format = history.ExportFormat.Name
		r.Preferences = append(r.Preferences, preferences)
	}
	r.Files = append(r.Files, report)
}
