package subsonic

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	// maxDescriptionLength keeps a comment within supysonic's limit of 255 characters.
	maxDescriptionLength = 120
	rollbackTimeout      = 30 * time.Second
)

// A Playlist is one of the playlists that Ebb maintains. Its name identifies it.
type Playlist struct {
	Name, Description string
	SongIDs           []string
}

// formatMarker returns the end of the comment of a playlist of Ebb's. It contains
// the name, so that a playlist that the user has renamed is no longer Ebb's.
func formatMarker(name string) string {
	return fmt.Sprintf("ebb sync replaces %q. Rename it to keep it.", name)
}

func (p *Playlist) formatComment() string {
	return strings.TrimSpace(fmt.Sprintf("%.*s %s", maxDescriptionLength, strings.TrimSpace(p.Description), formatMarker(p.Name)))
}

type playlistHeader struct {
	ID      identifier `json:"id"`
	Name    string     `json:"name"`
	Comment string     `json:"comment"`
	Owner   string     `json:"owner"`
}

// Ownership identifies Ebb's playlists where their comments do not: a server may not
// store comments, and a new playlist has none. The zero value is valid.
type Ownership struct {
	IDsByName map[string]string `json:"idsByName"`
	// PendingName is that of a playlist whose creation is unconfirmed. PriorIDs are the playlists that existed before.
	PendingName string   `json:"pendingName,omitempty"`
	PriorIDs    []string `json:"priorIds,omitempty"`
}

// ReplacePlaylists makes Ebb's playlists equal to playlists, and changes no other playlist. If a request
// fails, it restores the previous ones. It updates ownership, and calls saveOwnership to persist it.
func (c *Client) ReplacePlaylists(ctx context.Context, playlists []Playlist, ownership *Ownership, saveOwnership func() error) error {
	writer := playlistWriter{client: c, ownership: ownership, saveOwnership: saveOwnership}
	previous, err := writer.fetchOwned(ctx)
	if err != nil {
		return err
	}
	if err = writer.applyChanges(ctx, previous, playlists); err == nil {
		return nil
	}

	// The failed request may have taken effect, so the playlists are read again.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rollbackTimeout)
	defer cancel()
	current, rollbackErr := writer.fetchOwned(ctx)
	if rollbackErr == nil {
		rollbackErr = writer.applyChanges(ctx, current, previous)
	}
	if rollbackErr != nil {
		return fmt.Errorf("%w; the rollback failed too, so some of Ebb's playlists may be new until the next run", err)
	}
	return err
}

type playlistWriter struct {
	client        *Client
	ownership     *Ownership
	saveOwnership func() error
	allIDs        []string // of every playlist on the server
}

// fetchOwned returns Ebb's playlists with their songs. One that lacks its marker has no description.
func (w *playlistWriter) fetchOwned(ctx context.Context) (playlists []Playlist, err error) {
	headers, err := w.identifyOwned(ctx)
	if err != nil {
		return nil, err
	}
	for _, header := range headers {
		result, err := w.client.callMethod(ctx, "getPlaylist", url.Values{"id": {string(header.ID)}})
		if err != nil {
			return nil, err
		}
		if result.Playlist == nil {
			return nil, fmt.Errorf("%s: getPlaylist: the response is empty", w.client.server)
		}
		playlist := Playlist{Name: header.Name}
		if description, hasMarker := strings.CutSuffix(header.Comment, formatMarker(header.Name)); hasMarker {
			playlist.Description = description
		}
		for _, entry := range result.Playlist.Entries {
			playlist.SongIDs = append(playlist.SongIDs, string(entry.ID))
		}
		playlists = append(playlists, playlist)
	}
	return playlists, nil
}

// identifyOwned returns the headers of Ebb's playlists, one for each name, and saves their IDs in w.ownership.
func (w *playlistWriter) identifyOwned(ctx context.Context) (owned []playlistHeader, err error) {
	headers, err := w.fetchHeaders(ctx)
	if err != nil {
		return nil, err
	}
	hasKnownID := func(header playlistHeader) bool { return w.ownership.IDsByName[header.Name] == string(header.ID) }
	isPending := func(header playlistHeader) bool {
		return header.Name == w.ownership.PendingName && header.Name != "" && !slices.Contains(w.ownership.PriorIDs, string(header.ID))
	}
	hasMarker := func(header playlistHeader) bool { return strings.HasSuffix(header.Comment, formatMarker(header.Name)) }

	idsByName := map[string]string{}
	// In this order, because a user's copy of a playlist may have its marker.
	for _, isOwned := range []func(playlistHeader) bool{hasKnownID, isPending, hasMarker} {
		for _, header := range headers {
			if idsByName[header.Name] == "" && isOwned(header) {
				idsByName[header.Name], owned = string(header.ID), append(owned, header)
			}
		}
	}
	*w.ownership = Ownership{IDsByName: idsByName}
	return owned, w.saveOwnership()
}

// fetchHeaders returns the user's playlists, without the public ones of other users.
func (w *playlistWriter) fetchHeaders(ctx context.Context) ([]playlistHeader, error) {
	result, err := w.client.callMethod(ctx, "getPlaylists", nil)
	if err != nil {
		return nil, err
	}
	if result.Playlists == nil {
		return nil, fmt.Errorf("%s: getPlaylists: the response is empty", w.client.server)
	}
	headers := slices.DeleteFunc(result.Playlists.Headers, func(header playlistHeader) bool {
		return header.Owner != "" && !strings.EqualFold(header.Owner, w.client.user)
	})
	w.allIDs = nil
	for _, header := range headers {
		w.allIDs = append(w.allIDs, string(header.ID))
	}
	return headers, nil
}

// applyChanges turns current into target. Deletions are last, because a rollback cannot restore a playlist's ID.
func (w *playlistWriter) applyChanges(ctx context.Context, current, target []Playlist) error {
	currentByName := map[string]Playlist{}
	for _, playlist := range current {
		currentByName[playlist.Name] = playlist
	}
	for _, playlist := range target {
		if err := w.writePlaylist(ctx, currentByName[playlist.Name], playlist); err != nil {
			return err
		}
		delete(currentByName, playlist.Name)
	}
	for name := range currentByName {
		if _, err := w.client.callMethod(ctx, "deletePlaylist", url.Values{"id": {w.ownership.IDsByName[name]}}); err != nil {
			return err
		}
	}
	return nil
}

// writePlaylist sends only what differs between target and current, which is zero if the playlist does not exist.
func (w *playlistWriter) writePlaylist(ctx context.Context, current, target Playlist) (err error) {
	if current.Name == "" {
		err = w.createPlaylist(ctx, target)
	} else if !slices.Equal(current.SongIDs, target.SongIDs) {
		_, err = w.client.callMethod(ctx, "createPlaylist", url.Values{"playlistId": {w.ownership.IDsByName[target.Name]}, "songId": target.SongIDs})
	}
	if err == nil && current.formatComment() != target.formatComment() {
		_, err = w.client.callMethod(ctx, "updatePlaylist", url.Values{"playlistId": {w.ownership.IDsByName[target.Name]}, "comment": {target.formatComment()}})
	}
	return err
}

// createPlaylist saves its intent first, so that the playlist is found even if this process is killed.
func (w *playlistWriter) createPlaylist(ctx context.Context, playlist Playlist) error {
	w.ownership.PendingName, w.ownership.PriorIDs = playlist.Name, w.allIDs
	if err := w.saveOwnership(); err != nil {
		return err
	}
	if _, err := w.client.callMethod(ctx, "createPlaylist", url.Values{"name": {playlist.Name}, "songId": playlist.SongIDs}); err != nil {
		return err
	}
	// supysonic's response does not contain the new playlist.
	if _, err := w.identifyOwned(ctx); err != nil {
		return err
	}
	if w.ownership.IDsByName[playlist.Name] == "" {
		return errors.New("the server does not list the playlist that it has just created")
	}
	return nil
}
