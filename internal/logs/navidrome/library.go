package navidrome

import (
	"github.com/ebb/ebb/internal/archive"
	"github.com/ebb/ebb/internal/tabular"
)

// OpenLibrary is [Open] for a listener's own library, in which each track also has its file's path as its URL.
// A catalog omits the paths, because a table built from it is published.
func OpenLibrary(file *archive.File, path string, _ bool) tabular.Source {
	if source := Open(file, path, true); source == nil || path == "" {
		return source
	}
	return func(visitor tabular.Visitor) error {
		db, err := openReadOnly(path)
		if err != nil {
			return err
		}
		defer db.Close()
		catalogQuery, err := buildQuery(db, true)
		if err != nil {
			return err
		}
		// The migration that added folder_id made each path relative to its library.
		var hasRelativePaths bool
		if err := db.QueryRow(`SELECT EXISTS (SELECT 1 FROM pragma_table_info('media_file') WHERE name = 'folder_id')`).Scan(&hasRelativePaths); err != nil {
			return err
		}
		location := "f.path"
		if hasRelativePaths {
			location = "(SELECT rtrim(l.path, '/') || '/' FROM library l WHERE l.id = f.library_id) || f.path"
		}
		return visitRows(db, `SELECT t.*, `+location+` AS url, f.year, f.track_number, f.disc_number
			FROM (`+catalogQuery+`) t JOIN media_file f ON f.id = t.track_id ORDER BY f.id`, visitor)
	}
}
