package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestHistoryPersistsBetweenRuns(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history.ebbx")
	session := []string{"Marram - Slack Water", "Osier - Neap", "Fulmar - Spindrift", "Tern - Shingle"}
	now := time.Date(2026, 3, 1, 20, 0, 0, 0, time.UTC)
	for day := range 5 {
		if err := recordAndPredict(io.Discard, path, session, now.AddDate(0, 0, day)); err != nil {
			t.Fatal(err)
		}
	}

	var output strings.Builder
	if err := recordAndPredict(&output, path, session[:2], now.AddDate(0, 0, 5)); err != nil {
		t.Fatal(err)
	}
	if !strings.HasPrefix(output.String(), session[2]+"\n") {
		t.Errorf("predictions after %q:\n%sexpected %q first", session[1], output.String(), session[2])
	}
}

func TestForeignFileIsRejected(t *testing.T) {
	path := filepath.Join(t.TempDir(), "plays.csv")
	if err := os.WriteFile(path, []byte("time,title\n2026-03-01 20:00,Neap\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := recordAndPredict(io.Discard, path, nil, time.Now()); err == nil {
		t.Error("a CSV file was accepted as the history, expected an error")
	}
}
