package playlog

import (
	"github.com/ebb/ebb/core/history"
)

// Preferences returns the rules and settings. The caller must not modify the rules.
// The first call after a change takes time in proportion to their number.
func (l *Log) Preferences() history.Preferences {
	return history.Preferences{Rules: l.rules.listRules(), Settings: l.Settings()}
}

// ForgetRules returns the rules whose verdict is [history.Forget], oldest first.
// Its cost does not depend on the other rules. The caller must not modify them.
func (l *Log) ForgetRules() []history.Rule { return l.rules.listForgetRules() }

// SetRule stores rule and lifts the rules that conflict with it. If an
// equivalent rule is stored, that rule retains its index and its timestamp.
func (l *Log) SetRule(rule history.Rule) error {
	if err := validateRule(&rule); err != nil {
		return err
	}
	rule.Track = cloneTrack(rule.Track)
	return l.runTransaction(func(tx *transaction) error {
		edit := newRuleEdit(rule, 0)
		current, exists := l.rules.byKey[edit.key]
		conflicts := l.rules.findConflicts(&rule, edit.key)
		// A rule that only an import has set is stored again, so that it outlasts an undo of the import.
		isUnchanged := edit.isLifted() && (!exists || current.isLifted()) ||
			exists && !current.isImported && isEquivalentRule(&rule, &current.rule)
		if isUnchanged && len(conflicts) == 0 {
			return nil
		}
		superseded := current.time
		for _, conflict := range conflicts {
			superseded = max(superseded, conflict.time)
		}
		edit.time = l.generateEditTime(rule.At, superseded)
		edits := Edits{rules: []ruleEdit{edit}}
		for _, conflict := range conflicts {
			edits.rules = append(edits.rules, ruleEdit{key: conflict.key, time: edit.time})
		}
		l.addLocalEdits(tx, edits, exists || len(conflicts) > 0)
		return l.rules.checkLimits(edits.rules)
	})
}
