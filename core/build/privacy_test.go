package build

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/table"
	"github.com/ebb/ebb/core/track"
)

// generateRandomLog returns a log with a long tail in every field, and one listener with
// more plays than all others combined. Titles occur in lower and upper case.
func generateRandomLog(rng *rand.Rand) (rows []logRow) {
	sampleName := func(prefix string, n int) string { return fmt.Sprint(prefix, rng.IntN(1+rng.IntN(n))) }
	for user := range 8 + rng.IntN(10) {
		playCount, at := 10+rng.IntN(80), int64(0)
		if user == 0 {
			playCount = 3000
		}
		for range playCount {
			artist := sampleName("artist", 12)
			t := track.Track{
				Artist: artist, Title: sampleName(artist+"title", 4), Album: sampleName(artist+"album", 3),
				URL: sampleName("url", 3), Tags: []string{sampleName("tag", 4)},
			}
			switch rng.IntN(8) {
			case 0:
				t.Title = strings.ToUpper(t.Title)
			case 1:
				t.Artist = strings.ToUpper(t.Artist)
			case 2:
				t.Artist += sampleName(" feat. guest", 2)
			case 3:
				t.ID.Text = "id" + t.Title
			}
			at += minuteMs + int64(boolToUint(rng.IntN(6) == 0))*track.SessionGapMs
			rows = append(rows, logRow{fmt.Sprint("listener", user), track.Play{Track: t, At: at, Skipped: rng.IntN(5) == 0}})
		}
	}
	return rows
}

// listDisclosures returns one string for each piece of information that publishing t reveals.
func listDisclosures(t track.Track) []string {
	item := fmt.Sprint(t.Key())
	disclosures := []string{item, item + " title " + t.Title}
	if t.Artist != t.FirstArtist() {
		disclosures = append(disclosures, item+" credit "+t.Artist)
	}
	for _, text := range append([]string{t.Album, t.URL, t.ID.Text}, t.Tags...) {
		if text != "" {
			disclosures = append(disclosures, item+" has "+text)
		}
	}
	return disclosures
}

// findListenersByDisclosure computes by brute force the set of listeners who support each disclosure.
func findListenersByDisclosure(rows []logRow) map[string]map[string]bool {
	listenersByDisclosure := map[string]map[string]bool{}
	var session []track.Key
	for i, r := range rows {
		record := func(disclosures ...string) {
			for _, disclosure := range disclosures {
				if listenersByDisclosure[disclosure] == nil {
					listenersByDisclosure[disclosure] = map[string]bool{}
				}
				listenersByDisclosure[disclosure][r.user] = true
			}
		}
		if i == 0 || r.user != rows[i-1].user || r.At-rows[i-1].At > track.SessionGapMs {
			session = nil
		}
		if r.Skipped {
			continue
		}
		record(append(listDisclosures(r.Track), "name "+r.FirstArtist())...)
		b := r.Key()
		for _, a := range session {
			record(fmt.Sprint(a, "next", b), fmt.Sprint(a, "near", b), fmt.Sprint(b, "near", a))
			record(a.Artist+"near"+b.Artist, b.Artist+"near"+a.Artist)
		}
		session = append(session, b)
	}
	return listenersByDisclosure
}

func listTableDisclosures(built *table.Table) (disclosures []string) {
	getKey := func(item int) track.Key {
		name := built.Name(item)
		return name.Key()
	}
	for item := range built.Len() {
		disclosures = append(disclosures, listDisclosures(built.Track(item))...)
		for kind, rows := range map[string]*table.Rows{"next": &built.Next, "near": &built.Near} {
			targets, _ := rows.At(item)
			for _, target := range targets {
				disclosures = append(disclosures, fmt.Sprint(getKey(item), kind, getKey(int(target))))
			}
		}
	}
	for artist := range built.ArtistNames.Len() {
		name := built.ArtistNames.At(artist)
		disclosures = append(disclosures, "name "+name)
		targets, _ := built.ArtistNear.At(artist)
		for _, target := range targets {
			disclosures = append(disclosures, track.NameKey(name)+"near"+track.NameKey(built.ArtistNames.At(int(target))))
		}
	}
	return disclosures
}

func TestEveryDisclosureReachesThreshold(t *testing.T) {
	atThreshold := 0
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 7))
		rows := generateRandomLog(rng)
		options := Options{MinListeners: 2 + rng.IntN(5), Kind: []table.Kind{table.Default, table.Paper}[seed%2]}
		if seed%5 == 0 {
			options.MaxBytes = 700
		}
		built, _ := buildDecoded(t, options, rows)
		listenersByDisclosure := findListenersByDisclosure(rows)
		for _, disclosure := range listTableDisclosures(built) {
			if n := len(listenersByDisclosure[disclosure]); n < options.MinListeners {
				t.Errorf("seed %d: %q is published with %d listeners of %d", seed, disclosure, n, options.MinListeners)
			} else if n == options.MinListeners {
				atThreshold++
			}
		}
	}
	if atThreshold < 100 {
		t.Errorf("only %d disclosures are exactly at the threshold, expected at least 100", atThreshold)
	}
}

func TestCatalogItemsHidePlaysBelowThreshold(t *testing.T) {
	options := Options{Catalog: []track.Track{{Artist: "A", Title: "x"}, {Artist: "B", Title: "y"}, {Artist: "B", Title: "z"}}}
	others := makeSessionRows("other", 5, "C/w")
	firstTable, _ := buildEncoded(t, sortIntoStore(t, collectRows(t, others, makeSessionRows("u", 4, "a/X B/y a/X D/secret"))), options)
	secondTable, _ := buildEncoded(t, sortIntoStore(t, collectRows(t, others, makeSessionRows("v", 4, "B/z"))), options)
	if string(firstTable) != string(secondTable) {
		t.Error("the table depends on what four listeners played")
	}
}
