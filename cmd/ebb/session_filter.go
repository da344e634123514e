package main

import (
	"fmt"
	"slices"

	"github.com/ebb/ebb/core/build"
	"github.com/ebb/ebb/internal/logs"
)

// One person has many analytics sessions, with which a private page that they
// often open would reach the privacy threshold. This file excludes such pages.

// A pageAudience is the evidence on how many people viewed one track variant.
type pageAudience struct {
	personsByPeriod map[int][]string
	hasSessionView  bool
	isPublic        bool // the catalog lists it, or enough different people viewed it
}

// excludePrivatePages sets options.FilterHistory to drop the sessions' views of pages that are not public.
// It fails if that drops every page, and there is no catalog.
func (f *buildFlags) excludePrivatePages(store *build.Store, options *build.Options) error {
	if !hasSessions(store) {
		return nil
	}
	audiences, err := f.countAudiences(store)
	if err != nil {
		return err
	}
	privateCount := 0
	for _, audience := range audiences {
		if audience.hasSessionView && !audience.isPublic {
			privateCount++
		}
	}
	if len(options.Catalog) == 0 && !slices.ContainsFunc(audiences, func(a pageAudience) bool { return a.isPublic }) {
		return withHint(fmt.Errorf("no page has %d visitors who are evidently different people: one person has many sessions", f.minListeners),
			"pass your built site or a list of its public pages with --catalog; if every session is a different person, pass --distinct-listeners")
	}
	if privateCount > 0 {
		logf("dropped  the views of %s whose sessions may be fewer than %d people's; a catalog can list public pages",
			formatCount(privateCount, "page"), f.minListeners)
	}
	isPrivate := func(play build.Play) bool { return !audiences[play.Item].isPublic }
	options.FilterHistory = func(listener int, history []build.Play) []build.Play {
		if logs.IsSessionName(store.ListenerName(listener)) {
			return slices.DeleteFunc(history, isPrivate)
		}
		return history
	}
	return nil
}

func hasSessions(store *build.Store) bool {
	for listener := range store.ListenerCount() {
		if logs.IsSessionName(store.ListenerName(listener)) {
			return true
		}
	}
	return false
}

// countAudiences returns the audience of each variant in store.
func (f *buildFlags) countAudiences(store *build.Store) ([]pageAudience, error) {
	audiences := make([]pageAudience, store.TrackCount())
	for variant := range audiences {
		audiences[variant].isPublic = f.catalog.ContainsURL(store.Track(int32(variant)).URL)
	}
	for listener := range store.ListenerCount() {
		history, err := store.ReadHistory(listener)
		if err != nil {
			return nil, err
		}
		for _, play := range history {
			audiences[play.Item].addView(store.ListenerName(listener), play.At, f.minListeners)
		}
	}
	return audiences, nil
}

func (a *pageAudience) addView(listenerName string, at int64, minListeners int) {
	if a.isPublic {
		return
	}
	a.hasSessionView = a.hasSessionView || logs.IsSessionName(listenerName)
	period, person := logs.IdentifyPerson(listenerName, at)
	if slices.Contains(a.personsByPeriod[period], person) {
		return
	}
	if a.personsByPeriod == nil {
		a.personsByPeriod = map[int][]string{}
	}
	a.personsByPeriod[period] = append(a.personsByPeriod[period], person)
	a.isPublic = len(a.personsByPeriod[period]) >= minListeners
}
