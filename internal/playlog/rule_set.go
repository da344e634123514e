package playlog

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/core/track"
)

// A ruleSet contains the latest edit for each ruleKey. The zero value is empty.
type ruleSet struct {
	byKey      map[ruleKey]mergedRule
	forgetKeys []ruleKey // the keys in byKey for which isForget is true
	ruleCount  int       // excluding lifted rules
	ruleBytes  int
	hasImports bool

	// These are nil until they are needed.
	keysByName  map[string][]ruleKey // of track rules, by each of listLookupNames; may include lifted rules
	rules       []history.Rule
	forgetRules []history.Rule
}

type mergedRule struct {
	ruleEdit
	isImported bool
}

// mergeEdits retains the later edit for each key, and reports whether any came from edits.
func (s *ruleSet) mergeEdits(edits []ruleEdit, isImported bool) (hasChanged bool) {
	if s.byKey == nil {
		s.byKey = make(map[ruleKey]mergedRule, len(edits))
	}
	for _, edit := range edits {
		current, exists := s.byKey[edit.key]
		if order := compareRuleEdits(edit, current.ruleEdit); exists && (order < 0 || order == 0 && (isImported || !current.isImported)) {
			continue
		}
		countDelta, bytesDelta := measureReplacement(&current.ruleEdit, &edit)
		s.ruleCount, s.ruleBytes = s.ruleCount+countDelta, s.ruleBytes+bytesDelta
		s.byKey[edit.key] = mergedRule{edit, isImported}
		s.rules, s.hasImports, hasChanged = nil, s.hasImports || isImported, true
		if edit.key.isForget() {
			if s.forgetRules = nil; !exists {
				s.forgetKeys = append(s.forgetKeys, edit.key)
			}
		}
		if s.keysByName != nil && current.isLifted() {
			s.indexRule(&edit)
		}
	}
	return hasChanged
}

// checkLimits returns an error if edits, which supersede the current ones, would take s past a limit.
func (s *ruleSet) checkLimits(edits []ruleEdit) error {
	count, size := s.ruleCount, s.ruleBytes
	for i := range edits {
		countDelta, bytesDelta := measureReplacement(new(s.byKey[edits[i].key].ruleEdit), &edits[i])
		count, size = count+countDelta, size+bytesDelta
	}
	switch {
	case count > max(history.MaxRules, s.ruleCount):
		return fmt.Errorf("a total of %d rules is %w: the limit is %d", count, history.ErrInvalid, history.MaxRules)
	case size > max(history.MaxPreferencesBytes, s.ruleBytes):
		return fmt.Errorf("a total of %d bytes of rules is %w: the limit is %d", size, history.ErrInvalid, history.MaxPreferencesBytes)
	}
	return nil
}

// measureReplacement returns the changes in the number and size of the rules if next replaces previous.
func measureReplacement(previous, next *ruleEdit) (countDelta, bytesDelta int) {
	previousBytes, nextBytes := previous.measureBytes(), next.measureBytes()
	return min(nextBytes, 1) - min(previousBytes, 1), nextBytes - previousBytes
}

// listEdits returns every edit, oldest first.
func (s *ruleSet) listEdits() []ruleEdit {
	edits := make([]ruleEdit, 0, len(s.byKey))
	for _, merged := range s.byKey {
		edits = append(edits, merged.ruleEdit)
	}
	slices.SortFunc(edits, compareRuleEdits)
	return edits
}

// listRules returns the rules that are in effect, oldest first.
func (s *ruleSet) listRules() []history.Rule {
	if s.rules == nil && s.ruleCount > 0 {
		s.rules = make([]history.Rule, 0, s.ruleCount)
		for _, edit := range s.listEdits() {
			// Two devices may have set rules on different variants of one track.
			isLater := func(other ruleEdit) bool { return compareRuleEdits(other, edit) > 0 }
			if !edit.isLifted() && (!s.hasImports || !slices.ContainsFunc(s.findConflicts(&edit.rule, edit.key), isLater)) {
				s.rules = append(s.rules, edit.rule)
			}
		}
	}
	return s.rules
}

func (s *ruleSet) listForgetRules() []history.Rule {
	if s.forgetRules == nil {
		slices.SortFunc(s.forgetKeys, func(a, b ruleKey) int {
			return cmp.Or(cmp.Compare(s.byKey[a].time, s.byKey[b].time), cmp.Compare(a, b))
		})
		s.forgetRules = []history.Rule{}
		for _, key := range s.forgetKeys {
			if merged := s.byKey[key]; !merged.isLifted() {
				s.forgetRules = append(s.forgetRules, merged.rule)
			}
		}
	}
	return s.forgetRules
}

// findConflicts returns the rules on other variants of the track of rule, whose own key is key.
func (s *ruleSet) findConflicts(rule *history.Rule, key ruleKey) (conflicts []ruleEdit) {
	if rule.Track == nil {
		return nil
	}
	if s.keysByName == nil {
		s.keysByName = map[string][]ruleKey{}
		for _, edit := range s.listEdits() {
			s.indexRule(&edit)
		}
	}
	for _, name := range listLookupNames(rule.Track) {
		for _, otherKey := range limitComparisons(s.keysByName[name]) {
			other := s.byKey[otherKey].ruleEdit
			isListed := func(listed ruleEdit) bool { return listed.key == otherKey }
			if otherKey != key && other.rule.Track != nil && track.IsSameTrack(rule.Track, other.rule.Track) && !slices.ContainsFunc(conflicts, isListed) {
				conflicts = append(conflicts, other)
			}
		}
	}
	return conflicts
}

func (s *ruleSet) indexRule(edit *ruleEdit) {
	if edit.rule.Track == nil {
		return
	}
	for _, name := range listLookupNames(edit.rule.Track) {
		if keys := s.keysByName[name]; !slices.Contains(limitComparisons(keys), edit.key) {
			s.keysByName[name] = append(keys, edit.key)
		}
	}
}

// listLookupNames returns strings of which two variants of one track share at least one.
func listLookupNames(metadata *track.Track) []string {
	names := []string{track.TitleKey(metadata.Title), metadata.Ref(), metadata.MBIDKey()}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}
