package playlog

import (
	"cmp"
	"strconv"

	"github.com/ebb/ebb/core/history"
)

// The indexes of the settings. Their order is stored.
const (
	pausedSetting = iota
	noveltySetting
	noRepeatHoursSetting
	maxPerArtistSetting
	appSetting
	settingCount
)

var settingColumns = [settingCount]string{"paused", "novelty", "noRepeatHours", "maxPerArtist", "app"}

// A settingEdit is the latest change of one setting. It is zero if there has been none.
type settingEdit struct {
	time  editTime
	value string // as it is stored; "" selects the default
}

type settingEdits [settingCount]settingEdit

// mergeEdits retains the later edit of each setting, and reports whether any came from other.
func (s *settingEdits) mergeEdits(other *settingEdits) (hasChanged bool) {
	for i, edit := range other {
		if cmp.Or(cmp.Compare(edit.time, s[i].time), cmp.Compare(edit.value, s[i].value)) > 0 {
			s[i], hasChanged = edit, true
		}
	}
	return hasChanged
}

// Settings returns a copy of the settings.
func (l *Log) Settings() history.Settings {
	settings, _ := l.settings.decodeValues()
	return settings
}

// EditSettings calls edit on a copy of the settings, and stores those that it changes.
// It calls edit again if the transaction is retried.
func (l *Log) EditSettings(edit func(*history.Settings)) error {
	return l.runTransaction(func(tx *transaction) error {
		settings := l.Settings()
		edit(&settings)
		if err := settings.Validate(); err != nil {
			return err
		}
		var edits Edits
		for i, value := range encodeSettings(&settings) {
			if current := l.settings[i]; value != current.value {
				edits.settings[i] = settingEdit{l.generateEditTime(l.getTime(), current.time), value}
			}
		}
		if edits.countEdits() > 0 {
			l.addLocalEdits(tx, edits, true)
		}
		return nil
	})
}

func encodeSettings(settings *history.Settings) (values [settingCount]string) {
	if settings.Paused {
		values[pausedSetting] = "\x01"
	}
	values[noveltySetting] = formatSetting(settings.Novelty)
	values[noRepeatHoursSetting] = formatSetting(settings.NoRepeatHours)
	values[maxPerArtistSetting] = formatSetting(settings.MaxPerArtist)
	values[appSetting] = settings.App
	return values
}

// formatSetting returns the shortest decimal string that round-trips, or "" if value is nil.
func formatSetting[T int | float64](value *T) string {
	if value == nil {
		return ""
	}
	return strconv.FormatFloat(float64(*value), 'g', -1, 64)
}

// decodeValues reverses encodeSettings, and reports whether every value is valid.
func (s *settingEdits) decodeValues() (settings history.Settings, isValid bool) {
	isValid = true
	parseSetting := func(index int) *float64 {
		if s[index].value == "" {
			return nil
		}
		value, err := strconv.ParseFloat(s[index].value, 64)
		isValid = isValid && err == nil
		return &value
	}
	settings = history.Settings{
		Paused: s[pausedSetting].value != "", App: s[appSetting].value,
		Novelty: parseSetting(noveltySetting), NoRepeatHours: parseSetting(noRepeatHoursSetting),
	}
	if value := parseSetting(maxPerArtistSetting); value != nil {
		// Version 1 had no upper limit.
		settings.MaxPerArtist = new(int(min(*value, float64(history.MaxPerArtistLimit))))
	}
	return settings, isValid && settings.Validate() == nil
}
