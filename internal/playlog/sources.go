package playlog

import (
	"strconv"
	"strings"
)

// A sourceKind determines how the plays of a source are matched.
type sourceKind uint8

const (
	recordedSource  sourceKind = iota
	serviceSource              // an export whose times are in UTC
	localTimeSource            // a log whose times have an unknown UTC offset
	hourlySource               // an export whose times are rounded down to the hour
	tableSource                // one plain table
)

// tableFormat is the name of the import format of plain tables.
const tableFormat = "table"

func classifySource(name string) sourceKind {
	switch {
	case name == "":
		return recordedSource
	case name == tableFormat, strings.HasPrefix(name, tableFormat+" #"):
		return tableSource
	case name == "Apple Music daily tracks":
		return hourlySource
	case name == ".scrobbler.log", name == "Rockbox playback.log", name == "Jellyfin Playback Reporting":
		return localTimeSource
	}
	return serviceSource
}

func (l *Log) getSource(entry *Entry) string { return l.sources.At(int32(entry.sourceID)) }

func (l *Log) getSourceKind(entry *Entry) sourceKind {
	for int(entry.sourceID) >= len(l.sourceKinds) {
		l.sourceKinds = append(l.sourceKinds, classifySource(l.sources.At(int32(len(l.sourceKinds)))))
	}
	return l.sourceKinds[entry.sourceID]
}

func (l *Log) containsSourceKind(entries []Entry, kind sourceKind) bool {
	for i := range entries {
		if (i == 0 || entries[i].sourceID != entries[i-1].sourceID) && l.getSourceKind(&entries[i]) == kind {
			return true
		}
	}
	return false
}

// isScrobble reports whether entry is a listen that a service or a player reports with no played time.
func (l *Log) isScrobble(entry *Entry) bool {
	kind := l.getSourceKind(entry)
	return entry.flags&(timedFlag|skippedFlag|totalFlag) == 0 && (kind == serviceSource || kind == localTimeSource)
}

// canBePaused reports whether entry may start late by the length of a pause,
// because services report when a listen ended and for how long it played.
func (l *Log) canBePaused(entry *Entry) bool {
	return entry.hasFlag(timedFlag) && !isShortPlay(entry) && l.getSourceKind(entry) == serviceSource
}

// isInHourOf reports whether entry is from an hourlySource, and timestamp is in its hour.
func (l *Log) isInHourOf(entry *Entry, timestamp int64) bool {
	const hourMs = 60 * 60_000
	return l.getSourceKind(entry) == hourlySource && entry.At/hourMs == timestamp/hourMs
}

// separateTables gives the plays of each plain table their own source, so that two tables are matched as two services are.
// The source is a hash of the table's first plays, so that it is the same on every device, and after the table has grown.
func (l *Log) separateTables(entries []Entry, fileIndexes []int32, input *Import) {
	const (
		hashedPlayCount = 16
		maxSourceCount  = 1 << 15 // half of the limit for all sources
	)
	type tableState struct {
		hash      uint64
		playCount int
		sourceID  int32 // 1 + the ID, or 0 until it is interned
	}
	tables := make([]tableState, input.FileCount)
	isSelected := func(i int) bool {
		return l.getSourceKind(&entries[i]) == tableSource && (input.IsExport == nil || !input.IsExport(int(fileIndexes[i])))
	}
	if !l.containsSourceKind(entries, tableSource) {
		return
	}
	for i := range entries {
		if table := &tables[fileIndexes[i]]; table.playCount < hashedPlayCount && isSelected(i) {
			table.hash = hashText(int64(table.hash)+entries[i].At+int64(entries[i].playedMs), l.variants.At(entries[i].Variant))
			table.playCount++
		}
	}
	for i := range entries {
		if table := &tables[fileIndexes[i]]; table.playCount > 0 {
			if table.sourceID == 0 {
				table.sourceID = 1 + l.sources.Intern(tableFormat+" #"+strconv.FormatUint(table.hash%maxSourceCount, 10))
			}
			entries[i].sourceID = uint16(table.sourceID - 1)
		}
	}
}
