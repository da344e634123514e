package build

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ebb/ebb/core/track"
)

func TestFavorArtistBreadthKeepsEveryArtist(t *testing.T) {
	const rareArtistCount = 40
	var rows []logRow
	for i := range 400 {
		rows = append(rows, makeTrackRows(fmt.Sprint("fan", i, "-"), 8, track.Track{Artist: "Popular", Title: fmt.Sprint(i * i * i)})...)
	}
	for i := range rareArtistCount {
		rows = append(rows, makeTrackRows(fmt.Sprint("other", i, "-"), 5, track.Track{Artist: fmt.Sprint("Rare ", i), Title: "T"})...)
	}
	for isFavored, expected := range map[bool]int{false: 1, true: 1 + rareArtistCount} {
		pruned, _ := buildDecoded(t, Options{MaxBytes: 1000, CountAllListeners: true, FavorArtistBreadth: isFavored}, rows)
		if actual := len(slices.Compact(pruned.Artist)); actual != expected {
			t.Errorf("FavorArtistBreadth %t: %d artists have items, expected %d", isFavored, actual, expected)
		}
	}
}

func TestMBIDNeedsMinListeners(t *testing.T) {
	built, _ := buildDecoded(t, Options{CountAllListeners: true},
		makeTrackRows("a", 5, track.Track{Title: "A", MBID: "shared"}),
		makeTrackRows("b", 4, track.Track{Title: "B", MBID: "rare"}), makeTrackRows("c", 1, track.Track{Title: "B"}))
	if actual, expected := []string{built.Name(0).MBID, built.Name(1).MBID}, []string{"shared", ""}; !slices.Equal(actual, expected) {
		t.Errorf("MBIDs = %q, expected %q", actual, expected)
	}
}
