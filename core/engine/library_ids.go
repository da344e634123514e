package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/track"
)

// isIDOnly reports whether t names a library track by its ID instead of describing it.
func isIDOnly(t *track.Track) bool { return t != nil && t.Title == "" && t.ID.Text != "" }

// resolveTrack returns the library's track if t has an ID and no title, and otherwise t.
func (e *Engine) resolveTrack(t track.Track) (track.Track, error) {
	if !isIDOnly(&t) {
		return t, nil
	}
	resolved, found := e.library.Find(t.ID)
	if !found {
		return t, fmt.Errorf("a track without a title is %w unless its id is in the library, and %.60q is not", history.ErrInvalid, t.ID.Text)
	}
	resolved.DurationMs = cmp.Or(resolved.DurationMs, t.DurationMs) // a player may know it when the library does not
	return resolved, nil
}

// resolvePlay returns play, or a copy of it that has the library's track.
func (e *Engine) resolvePlay(play *Play) (_ *Play, err error) {
	if isIDOnly(&play.Track) {
		play = new(*play)
		play.Track, err = e.resolveTrack(play.Track)
	}
	return play, err
}

// resolveListTracks resolves the tracks of r in copies of its slices, which belong to the caller.
func (e *Engine) resolveListTracks(r *ListRequest) (err error) {
	lists := []*[]track.Track{&r.Queue, &r.Exclude}
	if r.Radio != nil {
		r.Radio = new(*r.Radio)
		lists = append(lists, &r.Radio.Tracks)
	}
	for _, list := range lists {
		*list = slices.Clone(*list)
		for i, t := range *list {
			if (*list)[i], err = e.resolveTrack(t); err != nil {
				return err
			}
		}
	}
	return nil
}

// resolveSubject returns subject with its track, if any, resolved.
func (e *Engine) resolveSubject(subject history.Subject) (history.Subject, error) {
	if !isIDOnly(subject.Track) {
		return subject, nil
	}
	resolved, err := e.resolveTrack(*subject.Track)
	subject.Track = &resolved
	return subject, err
}
