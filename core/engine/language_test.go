package engine

import (
	"testing"

	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
)

func TestPredictUnheardStaysInLanguageOfLastPage(t *testing.T) {
	site := &table.Table{Kind: table.Default, Artist: []int32{table.None, table.None, table.None}, Popularity: make([]int32, 3)}
	for _, page := range [][2]string{{"Tides", "en"}, {"Marées", "fr"}, {"Seigle", "fr"}} {
		site.Titles.Append(page[0])
		site.URLs.Append("/" + page[0])
		site.Languages.Append(page[1])
	}
	e := openEngine(t, Options{Table: requireValue(table.Decode(requireValue(site.Encode())))})
	requireNoError(e.Record(Play{Play: track.Play{Track: site.Track(1), At: 1000}}))
	if predictions := e.Predict(Query{At: 2000, Count: 3, Unheard: true}); len(predictions) != 1 || predictions[0].Title != "Seigle" {
		t.Errorf("predictions = %v, expected only Seigle", predictions)
	}
}
