package importer_test

import (
	"archive/zip"
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/ebb/ebb/core/importer"
)

const simulatedRow = `  {
    "ts": %[1]q,
    "platform": "android",
    "ms_played": %[2]d,
    "conn_country": "ZZ",
    "ip_addr": "192.0.2.%[3]d",
    "master_metadata_track_name": "A Simulated Track %[4]d",
    "master_metadata_album_artist_name": "Simulated Artist %[5]d",
    "master_metadata_album_album_name": "The Simulated Album %[6]d",
    "spotify_track_uri": "spotify:track:%022[7]x",
    "episode_name": null,
    "episode_show_name": null,
    "spotify_episode_uri": null,
    "audiobook_title": null,
    "audiobook_uri": null,
    "audiobook_chapter_uri": null,
    "audiobook_chapter_title": null,
    "reason_start": "trackdone",
    "reason_end": "trackdone",
    "shuffle": false,
    "skipped": false,
    "offline": false,
    "offline_timestamp": %[8]d,
    "incognito_mode": false
  }`

// writeSpotifyExport writes a zip of fileCount simulated history files, each of 12.5 MB.
func writeSpotifyExport(output io.Writer, fileCount int) error {
	rng := rand.New(rand.NewPCG(1, 2))
	trackDistribution := rand.NewZipf(rng, 1.1, 50, 60_000)
	zipWriter, startSeconds := zip.NewWriter(output), int64(1_100_000_000)
	for fileIndex := range fileCount {
		member, err := zipWriter.Create(fmt.Sprintf("Streaming_History_Audio_%d.json", fileIndex))
		if err != nil {
			return err
		}
		buffered := bufio.NewWriter(member)
		for size, separator := 0, "[\n"; size < 12_500_000; separator = ",\n" {
			trackID, playedMs := trackDistribution.Uint64(), 30_000+rng.Int64N(200_000)
			end := time.Unix(startSeconds+playedMs/1000, 0).UTC().Format(time.RFC3339)
			byteCount, _ := fmt.Fprintf(buffered, "%[9]s"+simulatedRow, end, playedMs, startSeconds>>16&255, trackID, trackID/20, trackID/10, trackID*0x9e3779b97f4a7c15, startSeconds, separator)
			size, startSeconds = size+byteCount, startSeconds+playedMs/1000+2
		}
		fmt.Fprint(buffered, "\n]")
		if err := buffered.Flush(); err != nil {
			return err
		}
	}
	return zipWriter.Close()
}

func BenchmarkSpotify(b *testing.B) {
	for _, megabytes := range []int{200, 2000} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			file, err := os.Create(filepath.Join(b.TempDir(), "my_spotify_data.zip"))
			if err != nil {
				b.Fatal(err)
			}
			defer file.Close()
			if err := writeSpotifyExport(file, megabytes*2/25); err != nil {
				b.Fatal(err)
			}
			size, _ := file.Seek(0, io.SeekCurrent)
			b.SetBytes(int64(megabytes) * 1e6)
			for b.Loop() {
				result, err := importer.Read(b.Context(), []importer.File{{Name: "a.zip", Size: size, ReaderAt: file}}, importer.Options{})
				if err != nil {
					b.Fatal(err)
				}
				if len(result.Plays) < megabytes*1000 {
					b.Fatalf("read %d plays, expected at least %d", len(result.Plays), megabytes*1000)
				}
				b.ReportMetric(float64(len(result.Plays)), "plays")
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
		})
	}
}
