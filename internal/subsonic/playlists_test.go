package subsonic

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/ebb/ebb/internal/subsonic/subsonictest"
)

var (
	firstPlaylists  = []Playlist{{"A", "Folk.", []string{"1", "2"}}, {"B", "", []string{"3"}}}
	secondPlaylists = []Playlist{{"A", "Jazz.", []string{"2", "4"}}, {"C", "", []string{"5"}}}
)

func replacePlaylists(t *testing.T, client *Client, ownership *Ownership, playlists []Playlist) error {
	return client.ReplacePlaylists(t.Context(), playlists, ownership, func() error { return nil })
}

// summarizePlaylists returns "NAME:SONG,SONG" for each playlist on server.
func summarizePlaylists(server *subsonictest.Server) (summaries []string) {
	for _, playlist := range server.Playlists {
		summaries = append(summaries, playlist.Name+":"+strings.Join(playlist.SongIDs, ","))
	}
	return summaries
}

func TestReplacePlaylistsChangesOnlyItsOwn(t *testing.T) {
	for _, isStateLost := range []bool{false, true} {
		server, client := startServer(t, 0)
		server.Playlists = []subsonictest.Playlist{
			{ID: "same name", Name: "A", Owner: subsonictest.User, SongIDs: []string{"8"}},
			{ID: "another user's", Name: "B", Owner: "guest", Comment: formatMarker("B"), SongIDs: []string{"9"}},
		}
		var ownership Ownership
		requireNoError(t, replacePlaylists(t, client, &ownership, firstPlaylists))
		if isStateLost {
			ownership = Ownership{}
		}
		requireNoError(t, replacePlaylists(t, client, &ownership, secondPlaylists))
		expectEqual(t, summarizePlaylists(server), []string{"A:8", "B:9", "A:2,4", "C:5"})

		server.Playlists[3].Name = "Renamed"
		requireNoError(t, replacePlaylists(t, client, &ownership, nil))
		expectEqual(t, summarizePlaylists(server), []string{"A:8", "B:9", "Renamed:5"})
	}
}

// runWithFailure writes firstPlaylists, and then secondPlaylists while shouldFail selects requests by their index.
// A selected request takes effect, and its response is cut short.
func runWithFailure(t *testing.T, shouldFail func(index int) bool) (*subsonictest.Server, *Client, *Ownership, error) {
	server, client := startServer(t, 0)
	ownership, index := &Ownership{}, 0
	requireNoError(t, replacePlaylists(t, client, ownership, firstPlaylists))
	server.Intercept = func(writer http.ResponseWriter, _ string, _ url.Values, handle func() []byte) {
		body := handle()
		if shouldFail(index) {
			body = body[:len(body)/2]
		}
		index++
		_, _ = writer.Write(body)
	}
	err := replacePlaylists(t, client, ownership, secondPlaylists)
	server.Intercept = nil
	return server, client, ownership, err
}

func TestAnyFailedRequestIsRolledBack(t *testing.T) {
	for failedIndex := 0; ; failedIndex++ {
		server, _, _, err := runWithFailure(t, func(index int) bool { return index == failedIndex })
		if err == nil {
			expectEqual(t, failedIndex, 9) // the number of requests in a run
			return
		}
		expectEqual(t, summarizePlaylists(server), []string{"A:1,2", "B:3"})
		expectEqual(t, server.Playlists[0].Comment, firstPlaylists[0].formatComment())
	}
}

func TestRunAfterAFailedRollbackAddsNoCopy(t *testing.T) {
	for failedIndex := range 9 {
		server, client, ownership, _ := runWithFailure(t, func(index int) bool { return index >= failedIndex })
		requireNoError(t, replacePlaylists(t, client, ownership, secondPlaylists))
		expectEqual(t, slices.Sorted(slices.Values(summarizePlaylists(server))), []string{"A:2,4", "C:5"})
	}
}
