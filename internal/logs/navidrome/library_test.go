package navidrome_test

import (
	"testing"

	"github.com/ebb/ebb/internal/logs"
	"github.com/ebb/ebb/internal/logs/navidrome"
)

func TestOnlyALibraryHasPaths(t *testing.T) {
	path, _ := createDatabase(t, librarySQL+`
		CREATE TABLE library (id INTEGER, path TEXT);
		INSERT INTO library VALUES (1, '/music/');
		ALTER TABLE media_file ADD library_id DEFAULT 1;
		ALTER TABLE media_file ADD folder_id;
		ALTER TABLE media_file ADD path DEFAULT 'Vela/One.flac';
		ALTER TABLE media_file ADD year DEFAULT 1994;
		ALTER TABLE media_file ADD track_number DEFAULT 3;
		ALTER TABLE media_file ADD disc_number DEFAULT 0;`)
	for expectedURL, opener := range map[string]logs.Opener{"/music/Vela/One.flac": navidrome.OpenLibrary, "": navidrome.Open} {
		catalog, err := logs.ReadCatalog(t.Context(), []string{path}, logs.Options{Openers: []logs.Opener{opener}})
		if err != nil {
			t.Fatal(err)
		}
		if first := catalog.Tracks[0]; len(catalog.Tracks) != 2 || first.URL != expectedURL || expectedURL != "" && (first.Year != 1994 || first.TrackNumber != 3) {
			t.Errorf("tracks = %+v, expected 2, the first at %q", catalog.Tracks, expectedURL)
		}
	}
}
