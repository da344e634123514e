package main

import (
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/listenbrainz/listenbrainztest"
)

// addSimulatedDump adds a dump in which 9 listeners play an album of 3 tracks by "Artist DAY".
func addSimulatedDump(t *testing.T, archive listenbrainztest.Archive, day int) (tarPath string) {
	createdAt := time.Date(2026, time.March, day, 0, 0, 0, 0, time.UTC)
	var listens []listenbrainztest.Listen
	for user := range 9 {
		for i := range 3 {
			listen := listenbrainztest.NewListen(user, createdAt.Add(time.Duration(3*i-100*user-100)*time.Minute), fmt.Sprint("Artist ", day), fmt.Sprint("Track ", i))
			listen.ReleaseName, listen.RecordingMBID = "Album", fmt.Sprintf("%08d-0000-4000-8000-%012d", day, i)
			listens = append(listens, listen)
		}
	}
	return archive.AddDump(t, 2*day, createdAt, listens)
}

func runStarterCommand(t *testing.T, archive listenbrainztest.Archive, args ...string) (output string, err error) {
	server := httptest.NewServer(archive)
	defer server.Close()
	output = filepath.Join(t.TempDir(), "table.ebb")
	return output, runCommand(t.Context(), append([]string{"starter", "--source", server.URL, "--cache", t.TempDir(), "--no-ranker", "-o", output}, args...))
}

func TestStarterBuildsFromLatestDumps(t *testing.T) {
	archive := listenbrainztest.Archive{}
	for day := 1; day <= 3; day++ {
		addSimulatedDump(t, archive, day)
	}
	delete(archive, addSimulatedDump(t, archive, 4)+".sha256")
	output, err := runStarterCommand(t, archive, "--days", "2")
	if err != nil {
		t.Fatal(err)
	}
	built, _, err := readTable(output)
	if err != nil {
		t.Fatal(err)
	}
	if built.Len() != 6 || built.Next.Weight(0, 1) < 0.5 {
		t.Errorf("%d items with a first transition of %v, expected 6 and at least 0.5", built.Len(), built.Next.Weight(0, 1))
	}
	expected := track.Track{Artist: "Artist 2", Title: "Track 1", Album: "Album", MBID: "00000002-0000-4000-8000-000000000001"}
	if actual := built.Name(1); fmt.Sprint(actual) != fmt.Sprint(expected) {
		t.Errorf("item 1 = %+v, expected %+v", actual, expected)
	}
	if expected := "ListenBrainz (listenbrainz.org), CC0, dumps of 2026-03-02 to 2026-03-03"; built.Attribution != expected {
		t.Errorf("attribution = %q, expected %q", built.Attribution, expected)
	}
}

func TestStarterWritesNoTableFromCorruptDump(t *testing.T) {
	for name, corrupt := range map[string]func(archive listenbrainztest.Archive, tarPath string, data []byte){
		"checksum": func(_ listenbrainztest.Archive, _ string, data []byte) { data[len(data)/2]++ },
		"tar": func(archive listenbrainztest.Archive, tarPath string, data []byte) {
			archive.SetFile(tarPath, data[:1500])
		},
		"Parquet footer": func(archive listenbrainztest.Archive, tarPath string, data []byte) {
			data[strings.LastIndex(string(data), "PAR1")]++
			archive.SetFile(tarPath, data)
		},
		"Parquet header": func(archive listenbrainztest.Archive, tarPath string, data []byte) {
			data[strings.Index(string(data), "PAR1")]++
			archive.SetFile(tarPath, data)
		},
	} {
		archive := listenbrainztest.Archive{}
		addSimulatedDump(t, archive, 1)
		tarPath := addSimulatedDump(t, archive, 2)
		corrupt(archive, tarPath, archive[tarPath].Data)
		output, err := runStarterCommand(t, archive)
		if _, statErr := os.Stat(output); err == nil || !strings.Contains(err.Error(), filepath.Base(tarPath)) || statErr == nil {
			t.Errorf("corrupt %s: error %v and output status %v, expected the dump's name and no output", name, err, statErr)
		}
	}
}

func TestStarterRejectsInvalidFlags(t *testing.T) {
	for _, args := range [][]string{{"--days", "0"}, {"--source", "dumps"}, {"plays.csv"}} {
		if _, err := runStarterCommand(t, listenbrainztest.Archive{}, args...); !isUsageError(err) {
			t.Errorf("%q: error = %v, expected a usage error", args, err)
		}
	}
}
