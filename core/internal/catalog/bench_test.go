package catalog_test

import (
	"fmt"
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
)

// BenchmarkOpen matches 20,000 played tracks with a table of 100,000. One artist in ten is a joint credit.
func BenchmarkOpen(b *testing.B) {
	const artistCount, itemCount, playedCount = 10_000, 100_000, 20_000
	built := &table.Table{Popularity: make([]int32, itemCount)}
	for artist := range artistCount {
		name := fmt.Sprint("Mara Voss ", artist)
		if artist%10 == 0 {
			name += " & Umi Tern"
		}
		built.ArtistNames.Append(name)
	}
	for item := range itemCount {
		built.Artist = append(built.Artist, int32(item/10))
		built.Titles.Append(fmt.Sprint("Salt Road ", item))
	}
	played := make([]track.Track, playedCount)
	for i := range played {
		played[i] = built.Name(2 * i)
		if i%4 == 0 {
			played[i].Title += " Again"
		}
		if i%2 == 0 {
			played[i].Album, played[i].DurationMs = "Shore", 200_000
		}
	}
	for b.Loop() {
		c := catalog.New(built)
		for i := range played {
			c.Add(&played[i])
		}
	}
}
