package playlog

import (
	"cmp"
	"slices"

	"github.com/ebb/ebb/core/history"
)

// maxChunkEdits limits the time to rewrite an editChunk to about a millisecond.
const maxChunkEdits = 256

// Edits are the changes that a listener has made to rules and settings, and their removals of plays.
// Each rule and setting is a last-writer-wins register, and removals are a grow-only set,
// so Edits merge to the same result in any order.
type Edits struct {
	rules    []ruleEdit
	settings settingEdits
	removals []removal
}

// An editTime orders edits, in µs since 1970. The clock supplies the milliseconds, and a counter the rest.
type editTime int64

const (
	editTimesPerMs = 1000
	// minLocalEditTime exceeds the times assigned to imported edits that have none.
	minLocalEditTime editTime = 1_000_000
	// maxEditTime exceeds the editTime of history.MaxTime, and cannot overflow when it is incremented.
	maxEditTime editTime = 9e18
)

func toEditTime(timestamp int64) editTime {
	return editTime(min(max(timestamp, 0), history.MaxTime) * editTimesPerMs)
}

// generateEditTime returns the time of an edit that is made at timestamp. It exceeds superseded,
// the time of the edit that it replaces, so the new edit takes effect even if a clock was wrong.
func (l *Log) generateEditTime(timestamp int64, superseded editTime) editTime {
	const maxLead = 1000 * editTimesPerMs // a greater lead means that the clock was set back
	next := max(toEditTime(timestamp), minLocalEditTime)
	if lead := l.lastEditTime - next; 0 <= lead && lead < maxLead {
		next = l.lastEditTime + 1
	}
	l.lastEditTime = next
	return max(next, superseded+1)
}

// NewEdits returns Edits that set each of rules at its At, in order.
func NewEdits(rules []history.Rule) (edits Edits) {
	for i := range rules {
		if validateRule(&rules[i]) != nil {
			continue
		}
		edit := newRuleEdit(rules[i], toEditTime(rules[i].At))
		if last := len(edits.rules) - 1; last >= 0 && edits.rules[last].rule.At == rules[i].At {
			edit.time = edits.rules[last].time + 1
		}
		edits.rules = append(edits.rules, edit)
	}
	return edits
}

func (e *Edits) countEdits() int {
	count := len(e.rules) + len(e.removals)
	if e.settings != (settingEdits{}) {
		count++
	}
	return count
}

// addEdits adds other to e, which must not share memory with a stored chunk.
func (e *Edits) addEdits(other *Edits) {
	e.rules, e.removals = append(e.rules, other.rules...), append(e.removals, other.removals...)
	e.settings.mergeEdits(&other.settings)
}

// omitSuperseded returns e without the rules and settings that newer also edits, and whether it had any.
func (e *Edits) omitSuperseded(newer *Edits) (remaining Edits, hasChanged bool) {
	isSuperseded := func(edit ruleEdit) bool {
		return slices.ContainsFunc(newer.rules, func(other ruleEdit) bool { return other.key == edit.key })
	}
	remaining = *e
	if hasChanged = slices.ContainsFunc(e.rules, isSuperseded); hasChanged {
		remaining.rules = slices.DeleteFunc(slices.Clone(e.rules), isSuperseded)
	}
	for i, edit := range newer.settings {
		if edit.time != 0 && e.settings[i].time != 0 {
			remaining.settings[i], hasChanged = settingEdit{}, true
		}
	}
	return remaining, hasChanged
}

// An editChunk is a record of edits. An import has its own chunks, so undoing it only deletes records.
type editChunk struct {
	Edits
	origin origin
	// suppressesPlays is set if the import's removals cover plays that were already stored.
	// Those remain stored, so that the import can be undone.
	suppressesPlays bool
}

func (c *editChunk) isImported() bool { return c.origin.batchID != 0 }

// addEditChunks adds whole as one or more records of up to maxChunkEdits rules and removals each.
func (tx *transaction) addEditChunks(whole editChunk) {
	for isFirst := true; isFirst || whole.countEdits() > 0; isFirst = false {
		part, ruleCount := whole, min(len(whole.rules), maxChunkEdits)
		removalCount := min(len(whole.removals), maxChunkEdits-ruleCount)
		part.rules, part.removals = whole.rules[:ruleCount], whole.removals[:removalCount]
		whole.Edits = Edits{rules: whole.rules[ruleCount:], removals: whole.removals[removalCount:]}
		tx.addedRecords = append(tx.addedRecords, record{edits: &part})
	}
}

// addLocalEdits adds edits to tx, which must have no other edits. If isReplacement is set, it also deletes
// the edits that they supersede, so that the store does not retain the subject of a lifted rule.
func (l *Log) addLocalEdits(tx *transaction, edits Edits, isReplacement bool) {
	var merged Edits
	merged.addEdits(&edits)
	var mergeable []*record
	for i := range l.records {
		stored := &l.records[i]
		if stored.edits == nil {
			continue
		}
		rewritten, hasChanged := editChunk{}, false
		if isReplacement {
			rewritten = *stored.edits
			rewritten.Edits, hasChanged = stored.edits.omitSuperseded(&edits)
			tx.deletesData = tx.deletesData || hasChanged
		}
		switch {
		case hasChanged && rewritten.isImported():
			tx.droppedKeys = append(tx.droppedKeys, stored.key)
			tx.addEditChunks(rewritten)
		case hasChanged:
			tx.droppedKeys = append(tx.droppedKeys, stored.key)
			merged.addEdits(&rewritten.Edits)
		case !stored.edits.isImported() && stored.edits.countEdits() < maxChunkEdits:
			mergeable = append(mergeable, stored)
		}
	}
	// Small chunks merge like carries in a binary counter, as those of plays do.
	slices.SortStableFunc(mergeable, func(a, b *record) int { return cmp.Compare(a.edits.countEdits(), b.edits.countEdits()) })
	for _, stored := range mergeable {
		if stored.edits.countEdits() > merged.countEdits() {
			break
		}
		tx.droppedKeys = append(tx.droppedKeys, stored.key)
		merged.addEdits(&stored.edits.Edits)
	}
	tx.addEditChunks(editChunk{Edits: merged})
}

// applyEdits updates the merged edits after l.records has lost the chunks dropped and gained the chunks added.
// It reports whether the removals may have changed.
func (l *Log) applyEdits(dropped, added []*editChunk) (hasRemovals bool) {
	// Other deletions lose no information: the chunk was merged into another, or superseded.
	isUndone := func(old *editChunk) bool {
		return old.isImported() && !slices.ContainsFunc(added, func(other *editChunk) bool { return other.origin.batchID == old.origin.batchID })
	}
	if slices.ContainsFunc(dropped, isUndone) {
		l.rules, l.settings, l.changes.Preferences = ruleSet{}, settingEdits{}, true
		added, hasRemovals = slices.Collect(l.listEditChunks), true
	}
	for _, chunk := range added {
		hasRules, hasSettings := l.rules.mergeEdits(chunk.rules, chunk.isImported()), l.settings.mergeEdits(&chunk.settings)
		l.changes.Preferences = l.changes.Preferences || hasRules || hasSettings
		hasRemovals = hasRemovals || len(chunk.removals) > 0
	}
	if hasRemovals {
		l.removals = nil
	}
	return hasRemovals
}

func (l *Log) listEditChunks(yield func(*editChunk) bool) {
	for i := range l.records {
		if chunk := l.records[i].edits; chunk != nil && !yield(chunk) {
			return
		}
	}
}

// selectImportedEdits returns the edits of imported that an import must store, and whether any of them takes
// effect. It includes edits that only another import supersedes, because that import may be undone.
func (l *Log) selectImportedEdits(imported []Edits) (selected Edits, hasEffect bool, err error) {
	var merged ruleSet
	for i := range imported {
		merged.mergeEdits(imported[i].rules, true)
		selected.settings.mergeEdits(&imported[i].settings)
		selected.removals = append(selected.removals, imported[i].removals...)
	}
	var effective []ruleEdit
	for _, edit := range merged.listEdits() {
		current, exists := l.rules.byKey[edit.key]
		if !exists || compareRuleEdits(edit, current.ruleEdit) > 0 {
			effective = append(effective, edit)
		} else if !current.isImported {
			continue
		}
		selected.rules = append(selected.rules, edit)
	}
	selected.removals = sortRemovals(selected.removals)
	settings, stored := l.settings, l.getRemovals()
	hasEffect = len(effective) > 0 || settings.mergeEdits(&selected.settings) ||
		slices.ContainsFunc(selected.removals, func(other removal) bool { return !stored.containsRemoval(other) })
	return selected, hasEffect, l.rules.checkLimits(effective)
}
