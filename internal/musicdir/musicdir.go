// Package musicdir reads the tracks of a directory of audio files. Call [ListFiles], then [ReadTracks].
package musicdir

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/ebb/ebb/core/track"
)

// readerCount is above the number of cores because the time goes to waiting for a disk or a network.
const readerCount = 16

var audioExtensions = []string{
	".aac", ".aif", ".aiff", ".ape", ".dsf", ".flac", ".m4a", ".mp3", ".mpc", ".oga", ".ogg", ".opus", ".wav", ".wma", ".wv",
}

// hiddenNamePattern matches ".Trash" and "._song.mp3", but not "...And Justice for All" or ".38 Special".
var hiddenNamePattern = regexp.MustCompile(`^\.[A-Za-z_]`)

// ListFiles returns the slash-separated paths of the audio files below root, relative to it. It follows
// symbolic links, and reads each directory once. It calls onSkip for each entry that it cannot read.
func ListFiles(root string, onSkip func(error)) (paths []string) {
	isVisited := map[string]bool{}
	var visitDirectory func(prefix string)
	visitDirectory = func(prefix string) {
		directory, err := filepath.EvalSymlinks(filepath.Join(root, prefix))
		if err != nil || isVisited[directory] {
			return
		}
		isVisited[directory] = true
		entries, err := os.ReadDir(directory)
		if err != nil {
			onSkip(err)
		}
		for _, entry := range entries {
			name := entry.Name()
			switch fileType, err := resolveType(directory, entry); {
			case hiddenNamePattern.MatchString(name):
			case err != nil:
				onSkip(err)
			case fileType.IsDir():
				visitDirectory(prefix + name + "/")
			case fileType.IsRegular() && slices.Contains(audioExtensions, strings.ToLower(filepath.Ext(name))):
				paths = append(paths, prefix+name)
			}
		}
	}
	visitDirectory("")
	return paths
}

func resolveType(directory string, entry fs.DirEntry) (fs.FileMode, error) {
	if entry.Type() != fs.ModeSymlink {
		return entry.Type(), nil
	}
	info, err := os.Stat(filepath.Join(directory, entry.Name()))
	if err != nil {
		return 0, err
	}
	return info.Mode(), nil
}

// ReadTracks returns a track for each of paths below root, whose URL is its absolute path. A file without
// readable tags is described by its path. onRead is called after each file, from several goroutines.
func ReadTracks(ctx context.Context, root string, paths []string, onRead func()) ([]track.Track, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	tracks := make([]track.Track, len(paths))
	var readers errgroup.Group
	readers.SetLimit(readerCount)
	for i := 0; i < len(paths) && ctx.Err() == nil; i++ {
		readers.Go(func() error {
			location := filepath.Join(root, paths[i])
			tracks[i] = completeFromPath(readTags(location), paths[i])
			tracks[i].URL = location
			onRead()
			return nil
		})
	}
	_ = readers.Wait() // no reader fails
	return tracks, ctx.Err()
}
