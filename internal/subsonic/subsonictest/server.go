// Package subsonictest is an in-memory Subsonic server, for the failures that a real one does not produce on demand.
package subsonictest

import (
	"crypto/md5"
	"encoding/hex"
	"encoding/json/v2"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// The credentials that a [Server] accepts.
const (
	User     = "mara"
	Password = "sésame & salt"
)

// An Object is a JSON object.
type Object = map[string]any

// A Playlist is a playlist on a [Server].
type Playlist struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Comment string   `json:"comment"`
	Owner   string   `json:"owner"`
	SongIDs []string `json:"-"`
}

// A Server listens on loopback. Access its fields only between requests.
type Server struct {
	URL           string
	Songs         []Object
	Playlists     []Playlist
	RejectsTokens bool
	// Intercept, if set, responds to each request. Calling handle executes the request, and returns the normal response.
	Intercept func(writer http.ResponseWriter, method string, form url.Values, handle func() []byte)

	mutex          sync.Mutex
	lastPlaylistID int
}

// Start returns a server that stops when t ends.
func Start(t testing.TB) *Server {
	s := &Server{}
	listener := httptest.NewServer(http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if err := request.ParseForm(); err != nil || request.URL.RawQuery != "" {
			t.Errorf("request %s: expected a form in the body only", request.URL)
		}
		method := strings.TrimSuffix(path.Base(request.URL.Path), ".view")
		handle := func() []byte { return s.handleRequest(method, request.Form) }
		if s.Intercept != nil {
			s.Intercept(writer, method, request.Form, handle)
		} else {
			_, _ = writer.Write(handle())
		}
	}))
	t.Cleanup(listener.Close)
	s.URL = listener.URL
	return s
}

// EncodeResult returns a successful response that has fields.
func EncodeResult(fields Object) []byte { return encodeResponse("ok", fields) }

// EncodeError returns a failed response.
func EncodeError(code int, message string) []byte {
	return encodeResponse("failed", Object{"error": Object{"code": code, "message": message}})
}

func encodeResponse(status string, fields Object) []byte {
	fields["status"] = status
	body, _ := json.Marshal(Object{"subsonic-response": fields})
	return body
}

func (s *Server) handleRequest(method string, form url.Values) []byte {
	hasToken := form.Get("t") == fmt.Sprintf("%x", md5.Sum([]byte(Password+form.Get("s"))))
	switch {
	case s.RejectsTokens && form.Has("t"):
		return EncodeError(41, "Token authentication not supported")
	case form.Get("u") != User || !hasToken && form.Get("p") != "enc:"+hex.EncodeToString([]byte(Password)):
		return EncodeError(40, "Wrong username or password")
	}
	index := slices.IndexFunc(s.Playlists, func(p Playlist) bool { return p.ID == form.Get("id")+form.Get("playlistId") })
	switch method {
	case "search3":
		offset, _ := strconv.Atoi(form.Get("songOffset"))
		count, _ := strconv.Atoi(form.Get("songCount"))
		return EncodeResult(Object{"searchResult3": Object{"song": s.Songs[min(offset, len(s.Songs)):min(offset+count, len(s.Songs))]}})
	case "getPlaylists":
		return EncodeResult(Object{"playlists": Object{"playlist": s.Playlists}})
	case "getPlaylist":
		var entries []Object
		for _, id := range s.Playlists[index].SongIDs {
			entries = append(entries, Object{"id": id})
		}
		return EncodeResult(Object{"playlist": Object{"entry": entries}})
	case "createPlaylist":
		if index < 0 {
			s.lastPlaylistID++
			index, s.Playlists = len(s.Playlists), append(s.Playlists, Playlist{ID: strconv.Itoa(s.lastPlaylistID), Name: form.Get("name"), Owner: User})
		}
		s.Playlists[index].SongIDs = form["songId"]
	case "updatePlaylist":
		s.Playlists[index].Comment = form.Get("comment")
	case "deletePlaylist":
		s.Playlists = slices.Delete(s.Playlists, index, index+1)
	}
	return EncodeResult(Object{})
}
