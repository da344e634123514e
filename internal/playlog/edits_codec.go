package playlog

import (
	"fmt"
	"math"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/track"
	"github.com/ebb/ebb/internal/container"
	"github.com/ebb/ebb/internal/trackcodec"
)

var preferencesFormat = container.Format{Name: "Ebb preferences", Version: 2, MaxBytes: history.MaxPreferencesBytes, Level: 1}

// Version 1 did not store when a setting changed. A stored setting is at least as recent as an exported one.
const (
	version1ExportTime editTime = 1
	version1StoredTime editTime = 2
)

func encodeEditChunk(chunk *editChunk) ([]byte, error) {
	var writer container.Writer
	writeOrigin(&writer, &chunk.origin)
	if chunk.suppressesPlays {
		writer.WriteBytes("suppresses", []byte{1})
	}
	writeEdits(&writer, &chunk.Edits)
	return preferencesFormat.Encode(&writer)
}

func decodeEditChunk(data []byte) (*editChunk, error) {
	var chunk editChunk
	reader, err := preferencesFormat.Decode(data)
	if err == nil {
		chunk.Edits, chunk.suppressesPlays = readEdits(reader, version1StoredTime), len(reader.ReadBytes("suppresses")) > 0
		if reader.Version() > 1 {
			chunk.origin = readOrigin(reader)
		} else {
			chunk.settings[pausedSetting].time = version1StoredTime // so that an older export cannot pause recording again
		}
		err = reader.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("%w; rules, settings or removals are missing, and recording may no longer be paused", err)
	}
	return &chunk, nil
}

func writeEdits(writer *container.Writer, edits *Edits) {
	writeRules(writer, edits.rules)
	writeRemovals(writer, edits.removals)
	for i, edit := range edits.settings {
		writer.WriteBytes(settingColumns[i], []byte(edit.value))
	}
	writeColumn(writer, "settings.time", edits.settings[:], func(edit *settingEdit) editTime { return edit.time })
}

// readEdits reads the columns of writeEdits, or of version 1, whose settings get version1Time.
// The result is valid only if reader.Err is nil.
func readEdits(reader *container.Reader, version1Time editTime) Edits {
	rules := readRules(reader)
	edits := NewEdits(rules)
	for i, name := range settingColumns {
		if value := string(reader.ReadBytes(name)); value != "" {
			edits.settings[i] = settingEdit{version1Time, value}
		}
	}
	_, isValid := edits.settings.decodeValues()
	if !reader.Check("settings", isValid) || reader.Version() == 1 {
		return edits
	}
	for i, time := range readEditTimes(reader, "settings.time", settingCount) {
		edits.settings[i].time = time
	}
	for i, time := range readEditTimes(reader, "rule.time", len(edits.rules)) {
		edits.rules[i].time = time
	}
	liftedKeys := container.ReadInts[ruleKey](reader, "lifted.key")
	for i, time := range readEditTimes(reader, "lifted.time", len(liftedKeys)) {
		edits.rules = append(edits.rules, ruleEdit{key: liftedKeys[i], time: time})
	}
	edits.removals = readRemovals(reader)
	return edits
}

func writeRules(writer *container.Writer, edits []ruleEdit) {
	var tracks, artists, tags, verdicts container.StringColumn
	var standing, lifted []ruleEdit
	for _, edit := range edits {
		if edit.isLifted() {
			lifted = append(lifted, edit)
			continue
		}
		standing = append(standing, edit)
		tracks.Append(encodeOptionalTrack(edit.rule.Track))
		artists.Append(edit.rule.Artist)
		tags.Append(edit.rule.Tag)
		verdicts.Append(string(edit.rule.Verdict))
	}
	getTime := func(edit *ruleEdit) editTime { return edit.time }
	writer.WriteStrings("rule.track", &tracks)
	writer.WriteStrings("rule.artist", &artists)
	writer.WriteStrings("rule.tag", &tags)
	writer.WriteStrings("rule.verdict", &verdicts)
	writeColumn(writer, "rule.at", standing, func(edit *ruleEdit) int64 { return edit.rule.At })
	writeColumn(writer, "rule.time", standing, getTime)
	writeColumn(writer, "lifted.key", lifted, func(edit *ruleEdit) ruleKey { return edit.key })
	writeColumn(writer, "lifted.time", lifted, getTime)
}

func readRules(reader *container.Reader) (rules []history.Rule) {
	tracks, artists := reader.ReadStrings("rule.track"), reader.ReadStrings("rule.artist")
	tags, verdicts := reader.ReadStrings("rule.tag"), reader.ReadStrings("rule.verdict")
	for i, timestamp := range container.ReadInts[int64](reader, "rule.at") {
		subject := history.Subject{Track: decodeOptionalTrack(tracks.At(i)), Artist: artists.At(i), Tag: tags.At(i)}
		rule := history.Rule{Subject: subject, Verdict: history.Verdict(verdicts.At(i)), At: timestamp}
		if !reader.Check("rule.verdict", i < history.MaxRules && !isLiftingVerdict(rule.Verdict) && validateRule(&rule) == nil) {
			break
		}
		rules = append(rules, rule)
	}
	return rules
}

func writeRemovals(writer *container.Writer, removals []removal) {
	writeColumn(writer, "removal.kind", removals, func(r *removal) int64 { return int64(r.kind) })
	writeColumn(writer, "removal.time", removals, func(r *removal) editTime { return r.time })
	writeColumn(writer, "removal.from", removals, func(r *removal) int64 { return r.from })
	writeColumn(writer, "removal.length", removals, func(r *removal) int64 { return r.to - r.from })
	writeColumn(writer, "removal.fingerprint", removals, func(r *removal) int64 { return int64(r.fingerprint) })
	writeColumn(writer, "removal.qualifier", removals, func(r *removal) int64 { return int64(r.qualifier) })
}

func readRemovals(reader *container.Reader) []removal {
	const maxTime = -allChanged
	kinds := container.ReadInts[int32](reader, "removal.kind")
	count := len(kinds)
	if !reader.Check("removal.kind", count <= history.MaxPlays) {
		return nil
	}
	times := readEditTimes(reader, "removal.time", count)
	starts := readColumn[int64](reader, "removal.from", count, -maxTime, maxTime)
	lengths := readColumn[int64](reader, "removal.length", count, -maxTime, 2*maxTime)
	fingerprints := readColumn[int64](reader, "removal.fingerprint", count, 0, math.MaxUint32)
	qualifiers := readColumn[int64](reader, "removal.qualifier", count, 0, math.MaxUint32)
	if reader.Err() != nil {
		return nil
	}
	removals := make([]removal, count)
	for i, kind := range kinds {
		reader.Check("removal.kind", uint32(kind) < uint32(removalKindCount))
		removals[i] = removal{removalKind(kind), times[i], starts[i], starts[i] + lengths[i], uint32(fingerprints[i]), uint32(qualifiers[i])}
	}
	return removals
}

func writeColumn[Row any, Value container.Integer](writer *container.Writer, name string, rows []Row, getValue func(*Row) Value) {
	values := make([]Value, len(rows))
	for i := range rows {
		values[i] = getValue(&rows[i])
	}
	container.WriteInts(writer, name, values)
}

// readColumn returns a column of count values from minimum to maximum, or nil if it is malformed.
func readColumn[Value container.Integer](reader *container.Reader, name string, count int, minimum, maximum Value) []Value {
	values := container.ReadInts[Value](reader, name)
	isValid := len(values) == count
	for _, value := range values {
		isValid = isValid && minimum <= value && value <= maximum
	}
	if !reader.Check(name, isValid) {
		return nil
	}
	return values
}

func readEditTimes(reader *container.Reader, name string, count int) []editTime {
	return readColumn(reader, name, count, 0, maxEditTime)
}

// encodeOptionalTrack encodes nil as "".
func encodeOptionalTrack(metadata *track.Track) string {
	if metadata == nil {
		return ""
	}
	var buffer [256]byte
	return string(trackcodec.Append(buffer[:0], metadata))
}

func decodeOptionalTrack(encoded string) *track.Track {
	if encoded == "" {
		return nil
	}
	return new(trackcodec.Decode(encoded))
}
