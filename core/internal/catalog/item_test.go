package catalog

import (
	"reflect"
	"testing"

	"github.com/ebb/ebb/core/track"
)

func TestReleaseMetadataIsMergedAndTheLibraryOwnsTheRating(t *testing.T) {
	c := New(nil)
	expected := track.Track{Artist: "A", Title: "T", AlbumArtist: "V", DiscNumber: 2, Year: 1994, Rating: 4, MBID: "m"}
	item := c.Add(&expected)
	c.Add(&track.Track{Artist: "A", Title: "T"})
	if actual := c.Track(item); !reflect.DeepEqual(actual, expected) {
		t.Errorf("Track = %+v, expected %+v", actual, expected)
	}
	if actual := [...]int{c.DiscNumber(item), c.Year(item), c.Rating(item)}; actual != [...]int{2, 1994, 4} {
		t.Errorf("disc number, year and rating = %v, expected 2, 1994 and 4", actual)
	}
	c.AddToLibrary(&track.Track{Artist: "A", Title: "T"})
	c.Add(&expected)
	if rating := c.Rating(item); rating != 0 {
		t.Errorf("Rating = %d, expected the library's 0", rating)
	}
}
