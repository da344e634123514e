package build

import (
	"reflect"
	"testing"

	"github.com/ebb/ebb/core/track"
)

func TestPublishedItemAttributes(t *testing.T) {
	type T = track.Track
	makeID := func(text string) track.ID { return track.ID{Text: text} }
	for name, testCase := range map[string]struct {
		log      [][]logRow
		catalog  []T
		expected []T
	}{
		"the most frequent variant is published": {
			log:      [][]logRow{makeTrackRows("a", 5, T{Artist: "ada", Title: "tide"}), makeTrackRows("b", 6, T{Artist: "Ada", Title: "Tide"})},
			expected: []T{{Artist: "Ada", Title: "Tide"}},
		},
		"a title with no variant at the threshold is not published": {
			log: [][]logRow{makeTrackRows("a", 4, T{Title: "tide"}), makeTrackRows("b", 4, T{Title: "Tide"})},
		},
		"the threshold applies to each attribute": {
			log: [][]logRow{
				makeTrackRows("a", 4, T{Artist: "Ada feat. Bo", Title: "Tide", Album: "Mine", URL: "/mine", Tags: []string{"pop", "mine"}}),
				makeTrackRows("b", 1, T{Artist: "Ada", Title: "Tide", Tags: []string{"pop"}}),
			},
			expected: []T{{Artist: "Ada", Title: "Tide", Tags: []string{"pop"}}},
		},
		"the credit retains featured artists": {
			log:      [][]logRow{makeTrackRows("a", 5, T{Artist: "Ada & Bo", Artists: []string{"Ada", "Bo"}, Title: "Tide"})},
			expected: []T{{Artist: "Ada; Bo", Title: "Tide"}},
		},
		"IDs distinguish same-title tracks": {
			log:      [][]logRow{makeTrackRows("a", 5, T{Title: "Intro", ID: makeID("2")}), makeTrackRows("a", 5, T{Title: "Intro", ID: makeID("1")})},
			expected: []T{{Title: "Intro", ID: makeID("1")}, {Title: "Intro", ID: makeID("2")}},
		},
		"a play with no ID resolves to the same-title track": {
			log:      [][]logRow{makeTrackRows("a", 3, T{Title: "Intro", ID: makeID("1")}), makeTrackRows("b", 2, T{Title: "Intro"})},
			expected: []T{{Title: "Intro"}},
		},
		"a mislabeled row does not merge two items": {
			log: [][]logRow{
				makeTrackRows("a", 5, T{Title: "Intro", ID: makeID("1")}), makeTrackRows("b", 1, T{Title: "Outro", ID: makeID("1")}), makeTrackRows("c", 5, T{Title: "Outro"}),
			},
			expected: []T{{Title: "Intro", ID: makeID("1")}, {Title: "Outro"}},
		},
		"an artist's article does not split an item": {
			log:      [][]logRow{makeTrackRows("a", 5, T{Artist: "The Terns", Title: "Tide"}), makeTrackRows("b", 6, T{Artist: "Terns", Title: "Tide"})},
			expected: []T{{Artist: "Terns", Title: "Tide"}},
		},
		"a generic title is distinguished by its album": {
			log:      [][]logRow{makeTrackRows("a", 5, T{Artist: "Ada", Title: "Intro", Album: "Sea"}), makeTrackRows("b", 5, T{Artist: "Ada", Title: "Intro", Album: "Sky"})},
			expected: []T{{Artist: "Ada", Title: "Intro", Album: "Sea"}, {Artist: "Ada", Title: "Intro", Album: "Sky"}},
		},
		"a reused ID does not merge two tracks": {
			log:      [][]logRow{makeTrackRows("a", 6, T{Artist: "Ada", Title: "Tide", ID: makeID("1")}), makeTrackRows("b", 5, T{Artist: "Bo", Title: "Kiln", ID: makeID("1")})},
			expected: []T{{Artist: "Ada", Title: "Tide", ID: makeID("1")}, {Artist: "Bo", Title: "Kiln", ID: makeID("1")}},
		},
		"a null ID is not published": {
			log:      [][]logRow{makeTrackRows("a", 5, T{Title: "Tide", ID: makeID("NULL")})},
			expected: []T{{Title: "Tide"}},
		},
		"the catalog is public and overrides the log": {
			log: [][]logRow{makeTrackRows("a", 9, T{Artist: "ada", Title: "tide", Album: "Sea"})},
			catalog: []T{
				{Artist: "Ada", Title: "Tide", ID: makeID("7"), Tags: []string{"slow", "calm"}},
				{Artist: "Ada", Tags: []string{"folk"}},
				{Artist: "Bo", Title: "Unheard"},
			},
			expected: []T{
				{Artist: "Ada", Title: "Tide", Album: "Sea", ID: makeID("7"), Tags: []string{"slow", "calm", "folk"}},
				{Artist: "Bo", Title: "Unheard"},
			},
		},
		"a page is resolved by URL": {
			log:      [][]logRow{makeTrackRows("a", 5, T{Title: "About - Site", URL: "/about/index.html"})},
			catalog:  []T{{Title: "About", URL: "/about/", ID: makeID("7")}},
			expected: []T{{Title: "About", URL: "/about/", ID: makeID("7")}},
		},
		"items are sorted by artist, album and title": {
			catalog:  []T{{Artist: "B", Title: "a"}, {Artist: "A", Album: "Y", Title: "b"}, {Artist: "A", Album: "X", Title: "c"}},
			expected: []T{{Artist: "A", Album: "X", Title: "c"}, {Artist: "A", Album: "Y", Title: "b"}, {Artist: "B", Title: "a"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			built, _ := buildDecoded(t, Options{Catalog: testCase.catalog, CountAllListeners: true}, testCase.log...)
			var actual []T
			for item := range built.Len() {
				actual = append(actual, built.Track(item))
			}
			if !reflect.DeepEqual(actual, testCase.expected) {
				t.Errorf("actual   %+v\nexpected %+v", actual, testCase.expected)
			}
		})
	}
}
