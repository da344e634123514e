package engine

import (
	"github.com/ebb/ebb/core/history"
	"github.com/ebb/ebb/internal/playlog"
)

// Preferences returns the listener's rules and settings. They are read-only.
func (e *Engine) Preferences() history.Preferences {
	defer e.lock()()
	return e.log.Preferences()
}

// Settings returns the listener's settings. Unlike [Engine.Preferences], it does not list the rules.
func (e *Engine) Settings() history.Settings {
	defer e.lock()()
	return e.log.Settings()
}

// SetRule stores rule, replacing any rule that conflicts with it.
func (e *Engine) SetRule(rule history.Rule) error {
	return e.editLog(func(log *playlog.Log) (err error) {
		if rule.Subject, err = e.resolveSubject(rule.Subject); err != nil {
			return err
		}
		return log.SetRule(rule)
	})
}

// EditSettings applies edit to the settings and stores the result. It may call edit more than once.
func (e *Engine) EditSettings(edit func(*history.Settings)) error {
	return e.editLog(func(log *playlog.Log) error { return log.EditSettings(edit) })
}
