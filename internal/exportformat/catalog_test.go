package exportformat_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/formats"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/exportformat"
	"github.com/ebb/ebb/internal/tabular"
)

func TestReadCatalogInfersColumns(t *testing.T) {
	const catalog = "id,track,name,album artist,disc,year,rating,url\n1,3,One,Vela,1/2,1997-05-21,4,NULL\n1,4,Two,\\N,,soon,80,/two\n"
	var actual []track.Track
	_, err := exportformat.ReadCatalog(tabular.NewTextSource(strings.NewReader(catalog)), nil, func(item *track.Track) {
		actual = append(actual, exportformat.CloneTrack(*item))
	})
	expected := []track.Track{{Title: "One", Artist: "Vela", AlbumArtist: "Vela", DiscNumber: 1, Year: 1997, Rating: 4}, {Title: "Two", URL: "/two"}}
	if err != nil || !reflect.DeepEqual(actual, expected) {
		t.Errorf("tracks = %+v, err = %v; expected %+v", actual, err, expected)
	}
}

func TestMultiUserLogDropsNullUsersAndConstantIDs(t *testing.T) {
	const log = "user,date,time played,title,item_id,type\nNan,2024-03-14,10:00,One,0,podcast\nNULL,2024-03-14,10:05,One,0,\nbo,2024-03-14,10:10,Two,0,\n"
	actual := ""
	summary, err := exportformat.Read(tabular.NewTextSource(strings.NewReader(log)), exportformat.Options{MultiUser: true}, func(entry *exportformat.Entry) error {
		if actual += entry.User + "/" + entry.Title + entry.ID.Text + " "; entry.PrecisionMs != tabular.Minute {
			t.Errorf("PrecisionMs = %d, expected a minute", entry.PrecisionMs)
		}
		return nil
	})
	if expected := "Nan/One bo/Two "; err != nil || actual != expected || summary.SkippedRows[formats.NoUser] != 1 {
		t.Errorf("plays = %q, skipped rows = %v, err = %v; expected %q and 1 row without a user", actual, summary.SkippedRows, err, expected)
	}
}
