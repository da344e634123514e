package musicdir

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/ebb/ebb/core/track"
)

// encodeID3 returns an ID3v2.3 tag of under 128 bytes. frames alternates IDs and values.
func encodeID3(frames ...string) string {
	body := ""
	for i := 0; i < len(frames); i += 2 {
		body += fmt.Sprintf("%s\x00\x00\x00%c\x00\x00\x00%s", frames[i], len(frames[i+1])+1, frames[i+1])
	}
	return fmt.Sprintf("ID3\x03\x00\x00\x00\x00\x00%c%s", len(body), body)
}

func TestReadDirectory(t *testing.T) {
	root := filepath.Join(t.TempDir(), "music")
	tagged := encodeID3("TIT2", "Neap", "TPE1", "Osier", "TCON", "Folk; Drone", "TYER", "1994")
	for name, contents := range map[string]string{
		"a.MP3": tagged, "Tern/Shore/02 Shingle.mp3": tagged[:15], "._a.mp3": "", ".Trash/b.mp3": "", "cover.jpg": "",
	} {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, name), []byte(contents), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(root, filepath.Join(root, "cycle")); err != nil {
		t.Fatal(err)
	}
	actual, err := ReadTracks(t.Context(), root, ListFiles(root, func(err error) { t.Error(err) }), func() {})
	expected := []track.Track{
		{Title: "Shingle", Artist: "Tern", Album: "Shore", TrackNumber: 2, URL: filepath.Join(root, "Tern/Shore/02 Shingle.mp3")},
		{Title: "Neap", Artist: "Osier", Year: 1994, Tags: []string{"Folk", "Drone"}, URL: filepath.Join(root, "a.MP3")},
	}
	if err != nil || !reflect.DeepEqual(actual, expected) {
		t.Errorf("tracks = %+v, %v, expected %+v", actual, err, expected)
	}
}

func FuzzCompleteFromPath(f *testing.F) {
	for path, expected := range map[string]track.Track{
		"Osier - Neap.mp3":                        {Artist: "Osier", Title: "Neap"},
		"Osier/99 Reeds.mp3":                      {Artist: "Osier", Title: "99 Reeds"},
		"Osier/1994 - Reeds/CD 1/1-07 - Neap.ogg": {Artist: "Osier", Title: "Neap", Album: "Reeds", TrackNumber: 7},
		"Osier - Reeds/7. Slack_Water.flac":       {Artist: "Osier", Title: "Slack Water", Album: "Reeds", TrackNumber: 7},
		"1979.wav":                                {Title: "1979"},
	} {
		if actual := completeFromPath(track.Track{}, path); !reflect.DeepEqual(actual, expected) {
			f.Errorf("%s: %+v, expected %+v", path, actual, expected)
		}
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, path string) {
		if completeFromPath(track.Track{}, path+".mp3").Title == "" {
			t.Error("the title is empty")
		}
	})
}
