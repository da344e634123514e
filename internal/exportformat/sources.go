package exportformat

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/ebb/ebb/internal/archive"
	"github.com/ebb/ebb/internal/tabular"
)

// ErrTakeoutHTML is returned for a Google Takeout history in its default format, HTML.
var ErrTakeoutHTML = fmt.Errorf(`%w. In Google Takeout, choose "Multiple formats", set History to JSON, and export again`, tabular.ErrHTML)

// OpenSources returns one source for each sheet if file is a workbook, and otherwise a single source.
func OpenSources(file *archive.File) ([]tabular.Source, error) {
	if file.Err != nil {
		return nil, file.Err
	}
	if file.Parts != nil {
		return tabular.NewWorkbookSources(file.Parts.Names, file.Parts.Read)
	}
	head := file.Head()
	for magic, advice := range adviceByMagicNumber {
		if bytes.HasPrefix(head, []byte(magic)) {
			return []tabular.Source{func(tabular.Visitor) error { return fmt.Errorf("%w: %s", tabular.ErrNotText, advice) }}, nil
		}
	}
	// Takeout pages are detected by their style sheet, because their file names are localized.
	isTakeout := bytes.Contains(head, []byte("mdl-")) || bytes.Contains(head, []byte("material-design-lite")) ||
		bytes.Contains(bytes.ToLower(append([]byte(file.Name), head...)), []byte("youtube"))
	return []tabular.Source{func(visitor tabular.Visitor) error {
		err := tabular.NewTextSource(file)(visitor)
		switch {
		case errors.Is(err, tabular.ErrHTML) && isTakeout:
			return ErrTakeoutHTML
		case errors.Is(err, tabular.ErrHTML), errors.Is(err, tabular.ErrNotText):
			return fmt.Errorf("%w; use the JSON, CSV or zip file that the service offers", err)
		}
		return err
	}}, nil
}

var adviceByMagicNumber = map[string]string{
	"%PDF-":               "it is a PDF; use the zip that it came in, or the JSON or CSV files beside it",
	"\xd0\xcf\x11\xe0":    "it is an old or password-protected Office file; save it as .xlsx or CSV UTF-8",
	"\xfd7zXZ\x00":        "it is compressed with xz; extract it first",
	"7z\xbc\xaf":          "it is compressed with 7-Zip; extract it first",
	"SQLite format 3\x00": "it is a database; only the ebb command reads Navidrome's, so export the plays as CSV",
	"Rar!\x1a":            "it is compressed with RAR; extract it first",
}

// IsUnrelated reports whether err means only that a file is not a table of plays, which is expected for some
// files in a directory or an archive.
func IsUnrelated(err error) bool {
	for _, target := range []error{
		tabular.ErrEmpty, tabular.ErrNoHeader, tabular.ErrNotText, tabular.ErrHTML, tabular.ErrUnknownXML,
		tabular.ErrRowTooLong, tabular.ErrTooDeep,
	} {
		if errors.Is(err, target) {
			return true
		}
	}
	return false
}
