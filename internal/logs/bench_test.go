package logs

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ebb/ebb/internal/archivetest"
)

const listenTemplate = `{"user_id":%[1]d,"user_name":"listener%[1]d","timestamp":%[2]d,"track_metadata":{"artist_name":"Artist %[3]d",` +
	`"track_name":"Track %[4]d","release_name":"Album %[3]d","additional_info":{"duration_ms":200000,"submission_client":"simulated",` +
	`"artist_mbids":["%036[3]x"],"recording_mbid":"%036[4]x"}},"recording_msid":"%036[4]x"}` + "\n"

func BenchmarkRead(b *testing.B) {
	const playCount = 500_000
	generateLog := func(header, row string) string {
		rng := rand.New(rand.NewPCG(1, 2))
		var text strings.Builder
		text.WriteString(header)
		for i := range playCount {
			track := rng.IntN(100_000)
			fmt.Fprintf(&text, row, rng.IntN(1000), startSeconds+i, track/20, track)
		}
		return text.String()
	}
	for _, format := range []struct {
		name    string
		content func() string
	}{
		{"tsv", func() string { return generateLog("user\ttime\tartist\ttitle\n", "u%d\t%d\tArtist %d\tTrack %d\n") }},
		{"csv.gz", func() string {
			return archivetest.Gzip(generateLog("user,time,artist,title\n", "u%d,%d,Artist %d,Track %d\n"))
		}},
		{"listens.tar.zst", func() string { return compressZstd(archivetest.Tar("1.listens", generateLog("", listenTemplate))) }},
	} {
		b.Run(format.name, func(b *testing.B) {
			path := filepath.Join(b.TempDir(), format.name)
			if err := os.WriteFile(path, []byte(format.content()), 0o600); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				report, err := Read(b.Context(), []string{path}, Options{}, func(*Row) error { return nil })
				if err != nil || report.Files[0].PlayCount != playCount {
					b.Fatal(report, err)
				}
			}
			b.ReportMetric(float64(playCount*b.N)/b.Elapsed().Seconds(), "plays/s")
		})
	}
}
