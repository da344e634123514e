package eval

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/ebb/ebb/core/build"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/simulate"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newExperiment(t *testing.T, plays iter.Seq2[int, *track.Play], methodNames ...string) *Experiment {
	collector := must(build.NewCollector())
	defer collector.Close()
	for user, play := range plays {
		if err := collector.Add(fmt.Sprintf("%03d", user), play); err != nil {
			t.Fatal(err)
		}
	}
	store := must(collector.Sort())
	t.Cleanup(store.Close)
	return &Experiment{Dataset: store, MaxListeners: 100, MaxPlays: 300, Methods: must(ParseMethods(methodNames))}
}

// generateDailyPlays yields 10 daily sessions of 5 plays for each of 10 users.
func generateDailyPlays(getTitle func(user, day, position int) string) iter.Seq2[int, *track.Play] {
	return func(yield func(int, *track.Play) bool) {
		for i := range 500 {
			user, day, position := i/50, i/5%10, i%5
			at := time.Date(2024, 1, 1+day, 12, position, 0, 0, time.UTC).UnixMilli()
			if !yield(user, &track.Play{Track: track.Track{Artist: "A", Title: getTitle(user, day, position)}, At: at}) {
				return
			}
		}
	}
}

// albumPlays plays the same album in every session.
var albumPlays = generateDailyPlays(func(_, _, position int) string { return fmt.Sprint(position) })

func TestBaselinesOnOneAlbum(t *testing.T) {
	result := must(newExperiment(t, albumPlays, "popular", "most-played", "own-markov", "crowd-rules").RunReplay(t.Context()))
	if result.Listeners != 2 || result.CrowdListeners != 8 || result.Methods[0].Repeats.HR1.Plays != 20 {
		t.Fatalf("result = %+v, expected 2 held-out users, 8 table users and 20 repeats", result)
	}
	// Only own-markov learns the transition from the end of one session to the start of the next.
	for i, expected := range []float64{0.2, 0, 1, 0.8} {
		assertClose(t, result.Methods[i].Method, result.Methods[i].All.HR1.Mean, expected)
	}
	assertClose(t, "coverage", result.Methods[0].Coverage, 1)
}

// Every track is played once, so any hit is a leak.
func TestTestDataDoesNotLeak(t *testing.T) {
	experiment := newExperiment(t, generateDailyPlays(func(user, day, position int) string { return fmt.Sprint(user, "/", day, "/", position) }))
	experiment.Methods, experiment.TableOptions.MinListeners = Methods(), 1
	for _, scores := range must(experiment.RunReplay(t.Context())).Methods {
		if scores.FirstListens.MRR20.Plays != 20 || scores.All.MRR20.Mean != 0 || scores.Discovery.Mean != 0 {
			t.Errorf("%s: scores = %+v, expected no hit in 20 first listens", scores.Method, scores)
		}
	}
	for _, row := range must(experiment.RunPaper(t.Context(), time.Hour)).Rows {
		if hitRate := row.HitRates[len(PaperLengths)-1]; hitRate.Plays != 20 || hitRate.Mean != 0 {
			t.Errorf("%s: hit rate = %+v, expected no hit in 20 plays", row.Variant, hitRate)
		}
	}
}

func TestFindTestRange(t *testing.T) {
	for _, testCase := range []struct {
		plays      string // l is a listen, s is a skip
		maxListens int
		expected   []int
	}{
		{"llllllllslsls", 300, []int{9, 12}},
		{"llllllllslsls", 1, []int{9, 10}},
		{"sls", 300, []int{0, 0}},
	} {
		var history []build.Play
		for _, kind := range testCase.plays {
			history = append(history, build.Play{Skip: kind == 's'})
		}
		if start, end := findTestRange(history, testCase.maxListens); !slices.Equal([]int{start, end}, testCase.expected) {
			t.Errorf("findTestRange(%s, %d) = [%d %d], expected %v", testCase.plays, testCase.maxListens, start, end, testCase.expected)
		}
	}
}

func TestSimulatedDataset(t *testing.T) {
	dataset := must(simulate.New(simulate.Options{Seed: 1, Listeners: 40, Tracks: 500, Plays: 12_000, Days: 200}))
	experiment := newExperiment(t, dataset.Plays(), "default", "NO+HY", "popular")
	methods := must(experiment.RunReplay(t.Context())).Methods
	rankerMRR, paperMRR, popularMRR := methods[0].All.MRR20, methods[1].All.MRR20, methods[2].All.MRR20
	if rankerMRR.Mean <= paperMRR.Mean || paperMRR.Mean <= popularMRR.Mean {
		t.Errorf("MRR@20: default %v, NO+HY %v, popular %v; expected descending order", rankerMRR, paperMRR, popularMRR)
	}
	first, second := must(experiment.RunPaper(t.Context(), time.Hour)), must(experiment.RunPaper(t.Context(), time.Hour))
	if !reflect.DeepEqual(first, second) {
		t.Error("RunPaper is not deterministic")
	}
}

func TestSweepOmitsGapsWithOneSession(t *testing.T) {
	experiment := newExperiment(t, albumPlays)
	if _, err := experiment.RunPaper(t.Context(), 24*time.Hour); !errors.Is(err, ErrNothingToScore) {
		t.Errorf("RunPaper with one session per user returned %v, expected ErrNothingToScore", err)
	}
	sweep := must(experiment.RunSweep(t.Context()))
	if last := sweep[len(sweep)-1]; len(sweep) != 6 || last.GapHours != 18 || last.Rows[0].HitRates[0].Mean != 1 {
		t.Errorf("%d gaps ending in %+v, expected 6 ending in 18 hours with hit rate 1", len(sweep), last)
	}
}
