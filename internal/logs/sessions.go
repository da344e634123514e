package logs

import (
	"strings"
	"time"
	"unicode"
)

// An analytics service identifies a visitor by a hash of their address and user agent, with a salt that
// rotates. One person therefore has many session IDs. A session's listener name carries the evidence
// that distinguishes people, so that a play store retains it.
const (
	deviceSessionPrefix  = "session:"         // followed by DEVICE:ID
	monthlySessionPrefix = "monthly session:" // followed by the ID; its salt is constant for a calendar month
)

// formatDevice joins the letters of properties. It omits version numbers, which change with every update.
func formatDevice(properties ...string) string {
	words := strings.FieldsFunc(strings.Join(properties, " "), func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.Join(words, " ")
}

// formatSessionName returns the listener name of a session, or "" if id is empty.
func formatSessionName(device, id string, hasMonthlySalt bool) string {
	switch {
	case id == "":
		return ""
	case device == "" && hasMonthlySalt:
		return monthlySessionPrefix + id
	}
	return deviceSessionPrefix + device + ":" + id
}

// IsSessionName reports whether listenerName is that of an analytics session.
func IsSessionName(listenerName string) bool {
	return strings.HasPrefix(listenerName, deviceSessionPrefix) || strings.HasPrefix(listenerName, monthlySessionPrefix)
}

// IdentifyPerson returns the evidence on who made the play of listenerName at time at. Two plays
// count as different people's only if their periods are equal and their persons differ.
func IdentifyPerson(listenerName string, at int64) (period int, person string) {
	if strings.HasPrefix(listenerName, monthlySessionPrefix) {
		year, month, _ := time.UnixMilli(at).UTC().Date()
		return 12*year + int(month), listenerName
	}
	if rest, isSession := strings.CutPrefix(listenerName, deviceSessionPrefix); isSession {
		device, _, _ := strings.Cut(rest, ":")
		return 0, deviceSessionPrefix + device
	}
	return 0, listenerName
}
