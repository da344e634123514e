package subsonic

import (
	"errors"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/subsonic/subsonictest"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectEqual(t *testing.T, actual, expected any) {
	t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		t.Errorf("actual   %+v\nexpected %+v", actual, expected)
	}
}

func connectWithPassword(t *testing.T, server *subsonictest.Server, password string) (*Client, error) {
	t.Helper()
	address, err := ParseServerURL(server.URL)
	requireNoError(t, err)
	return Connect(t.Context(), address, subsonictest.User, password)
}

// startServer returns a server that has songCount songs, and its client.
func startServer(t *testing.T, songCount int) (*subsonictest.Server, *Client) {
	t.Helper()
	server := subsonictest.Start(t)
	for id := range songCount {
		server.Songs = append(server.Songs, subsonictest.Object{"id": id, "title": "Track"})
	}
	client, err := connectWithPassword(t, server, subsonictest.Password)
	requireNoError(t, err)
	return server, client
}

func ignoreProgress(int, int) {}

func TestParseServerURL(t *testing.T) {
	for address, expected := range map[string]string{
		"http://Music.example:4533/":                   "http://music.example:4533",
		"https://music.example/navidrome/app/#/albums": "https://music.example/navidrome",
		"http://music.example/rest":                    "http://music.example",
		"music.example:4533":                           "",
		"http://mara:secret@music.example":             "",
		"http://music.example/?p=secret":               "",
	} {
		parsed, err := ParseServerURL(address)
		if err == nil {
			expectEqual(t, parsed.String(), expected)
		} else if expected != "" || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestConnectSendsThePasswordOnlyIfTokensAreUnsupported(t *testing.T) {
	server, isPasswordSent := subsonictest.Start(t), false
	server.Intercept = func(writer http.ResponseWriter, _ string, form url.Values, handle func() []byte) {
		isPasswordSent = isPasswordSent || form.Has("p")
		_, _ = writer.Write(handle())
	}
	_, err := connectWithPassword(t, server, "wrong")
	expectEqual(t, errors.Is(err, ErrWrongCredentials), true)
	for _, server.RejectsTokens = range []bool{false, true} {
		_, err = connectWithPassword(t, server, subsonictest.Password)
		requireNoError(t, err)
		expectEqual(t, isPasswordSent, server.RejectsTokens)
	}
}

func TestListSongsReadsEveryPage(t *testing.T) {
	for _, songCount := range []int{1, pageSize, 2*pageSize - 1, 2*pageSize + 7} {
		_, client := startServer(t, songCount)
		songs, err := client.ListSongs(t.Context(), songCount, ignoreProgress)
		requireNoError(t, err)
		expectEqual(t, []any{len(songs), songs[len(songs)-1].ID.Text}, []any{songCount, strconv.Itoa(songCount - 1)})
		if _, err := client.ListSongs(t.Context(), songCount-1, ignoreProgress); err == nil {
			t.Errorf("%d songs were accepted with a lower maxCount", songCount)
		}
	}
}

func TestListSongsConvertsFields(t *testing.T) {
	server, client := startServer(t, 0)
	server.Songs = []subsonictest.Object{
		{
			"id": "a", "title": "Neap", "artist": "Osier • Tern", "artists": []named{{"Osier"}, {"Tern"}}, "album": "[Unknown Album]", "year": 1994,
			"genre": "folk", "duration": 61, "playCount": 3, "played": "1970-01-01T01:00:02.5+01:00", "starred": "2026-01-01T00:00:00", "userRating": 4,
		},
		{"id": "b", "title": "Episode 1", "type": "podcast"},
	}
	songs, err := client.ListSongs(t.Context(), 10, ignoreProgress)
	requireNoError(t, err)
	expectEqual(t, songs, []Song{{PlayCount: 3, LastPlayedAt: 2500, IsStarred: true, Track: track.Track{
		ID: track.ID{Text: "a"}, Title: "Neap", Artist: "Osier • Tern", Artists: []string{"Osier", "Tern"},
		Year: 1994, Tags: []string{"folk"}, DurationMs: 61_000, Rating: 4,
	}}})
}

func TestListSongsReportsAFailedPage(t *testing.T) {
	type object = subsonictest.Object
	for expected, body := range map[string][]byte{
		"empty page after 500 tracks": subsonictest.EncodeResult(object{"searchResult3": object{}}),
		"changed while it was read":   subsonictest.EncodeResult(object{"searchResult3": object{"song": []object{{"id": 3}}}}),
		"repeated id":                 subsonictest.EncodeResult(object{"searchResult3": object{"song": []object{{"id": 499}, {"id": 3}}}}),
		"error 0: bad request ***":    subsonictest.EncodeError(0, "bad request "+subsonictest.Password),
		"cut short":                   []byte(`{"subsonic-response":{"status":"ok","searchResult3":{"song":[{"id":499}`),
		"not Subsonic JSON":           []byte("<!doctype html>"),
	} {
		server, client := startServer(t, pageSize+1)
		server.Intercept = func(writer http.ResponseWriter, method string, form url.Values, handle func() []byte) {
			if method == "search3" && form.Get("songOffset") != "0" {
				handle = func() []byte { return body }
			}
			_, _ = writer.Write(handle())
		}
		if _, err := client.ListSongs(t.Context(), 1000, ignoreProgress); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error = %v, expected %q", err, expected)
		}
	}
}

func TestRedirectIsNotFollowed(t *testing.T) {
	server, requestCount := subsonictest.Start(t), 0
	server.Intercept = func(writer http.ResponseWriter, _ string, _ url.Values, _ func() []byte) {
		requestCount++
		writer.Header().Set("Location", server.URL+"/login")
		writer.WriteHeader(http.StatusTemporaryRedirect)
	}
	if _, err := connectWithPassword(t, server, subsonictest.Password); err == nil || !strings.Contains(err.Error(), "redirects") || requestCount != 1 {
		t.Errorf("error = %v after %d requests, expected a redirect error after 1", err, requestCount)
	}
}

func FuzzDecodeResponse(f *testing.F) {
	f.Add([]byte(`{"subsonic-response":{"status":"ok","searchResult3":{"song":[{"id":1,"title":" ","year":-4,"played":"x"}]}}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		result, err := new(Client).decodeResponse(body)
		if err != nil || result.SearchResult == nil {
			return
		}
		for _, entry := range result.SearchResult.Songs {
			if song := entry.convertToSong(); song.Year < 0 || song.LastPlayedAt < 0 || song.Title == "" && entry.ID != "" {
				t.Errorf("invalid song %+v", song)
			}
		}
	})
}
