package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/ebb/ebb/internal/subsonic/subsonictest"
)

// BenchmarkSync syncs a simulated library of 100,000 tracks, a third of them played. The server's pages are encoded once.
func BenchmarkSync(b *testing.B) {
	b.Setenv("XDG_DATA_HOME", b.TempDir())
	b.Setenv(passwordVariable, subsonictest.Password)
	server, random := subsonictest.Start(b), rand.New(rand.NewPCG(1, 2))
	for i := range 100_000 {
		song := subsonictest.Object{
			"id": fmt.Sprintf("%022d", i), "title": fmt.Sprint("Track ", i), "artist": fmt.Sprint("Artist ", i/25), "album": fmt.Sprint("Album ", i/12),
			"genre": fmt.Sprint("Genre ", i/25%60), "duration": 200, "comment": fmt.Sprintf("%800s", "the size of Navidrome's other fields"),
		}
		if random.IntN(3) == 0 {
			song["playCount"], song["played"] = 1+int(4*random.ExpFloat64()), time.Now().AddDate(0, 0, -random.IntN(1000)).Format(time.RFC3339)
		}
		server.Songs = append(server.Songs, song)
	}
	pages := map[string][]byte{}
	server.Intercept = func(writer http.ResponseWriter, method string, form url.Values, handle func() []byte) {
		offset := form.Get("songOffset")
		if method != "search3" || pages[offset] == nil {
			pages[offset] = handle()
		}
		_, _ = writer.Write(pages[offset])
	}
	stdout.Reset(io.Discard)
	runSync := func() {
		if err := runCommand(b.Context(), []string{"sync", "--server", server.URL, "--user", subsonictest.User}); err != nil {
			b.Fatal(err)
		}
	}
	runSync()
	for b.Loop() {
		runSync()
	}
}
