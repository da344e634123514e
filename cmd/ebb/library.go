package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/logs"
	"github.com/ebb/ebb/internal/logs/navidrome"
	"github.com/ebb/ebb/internal/logs/parquet"
	"github.com/ebb/ebb/internal/musicdir"
)

// loadLibrary sets the library of recommender from the music directories, Navidrome databases
// and catalogs at paths. Each track inherits the tags that a catalog gives its artist.
func loadLibrary(ctx context.Context, recommender *engine.Engine, paths []string) error {
	var tracks []track.Track
	var catalogPaths []string
	for _, path := range paths {
		directoryTracks, err := readMusicDirectory(ctx, path)
		if err != nil {
			return err
		}
		if tracks = append(tracks, directoryTracks...); len(directoryTracks) == 0 {
			catalogPaths = append(catalogPaths, path)
		}
	}
	catalog, err := logs.ReadCatalog(ctx, catalogPaths, logs.Options{Stdin: os.Stdin, Openers: []logs.Opener{parquet.Open, navidrome.OpenLibrary}})
	if err != nil {
		return err
	}
	logSkippedRows(catalog.Files)
	if tracks = append(tracks, catalog.Tracks...); len(tracks) == 0 {
		return fmt.Errorf("the library %s lists no tracks", strings.Join(paths, ", "))
	}
	artistTags := map[string][]string{}
	for _, artist := range catalog.Artists {
		artistTags[track.NameKey(artist.Name)] = artist.Tags
	}
	library := make([]engine.LibraryTrack, len(tracks))
	for i, entry := range tracks {
		entry.Tags = slices.Concat(entry.Tags, artistTags[track.NameKey(entry.FirstArtist())])
		library[i].Track = entry
	}
	return recommender.SetLibrary(library)
}

// readMusicDirectory returns no tracks unless path is a directory that contains audio files.
func readMusicDirectory(ctx context.Context, path string) ([]track.Track, error) {
	if info, _ := os.Stat(path); info == nil || !info.IsDir() {
		return nil, nil
	}
	files := musicdir.ListFiles(path, func(err error) { logf("warning  %v", err) })
	progress := startProgress("reading tags", "files")
	defer progress.stop()
	return musicdir.ReadTracks(ctx, path, files, func() { progress.setFraction(progress.completed.Add(1), int64(len(files))) })
}
