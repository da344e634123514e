// Package formats defines [Reason], the cause for which an import skips a row.
package formats

// A Reason is the cause for which a row was skipped. Its value is shown to end users.
type Reason string

// The reasons for which a row is skipped.
const (
	NoTime         Reason = "no time"
	BadTime        Reason = "unreadable time"
	RoundedTime    Reason = "time rounded by a spreadsheet (use the original file)"
	Placeholder    Reason = "placeholder date"
	NoTitle        Reason = "no title"
	NoUser         Reason = "no user"
	BadPlayedTime  Reason = "unreadable played time"
	BadPlayCount   Reason = "implausible play count"
	NeverPlayed    Reason = "never played"
	BadText        Reason = "not UTF-8 (save the file as CSV UTF-8)"
	LongName       Reason = "name too long"
	ExtraCells     Reason = "more cells than the header (put quotes around names with commas)"
	Unrecognized   Reason = "not in the layout of the other rows"
	Broken         Reason = "broken JSON"
	Continuation   Reason = "rest of a paused play"
	NotMusic       Reason = "not music"
	NotPlay        Reason = "not a play"
	PrivateSession Reason = "private session"
	Duplicate      Reason = "duplicate"
	Removed        Reason = "removed from the history"
	NotInCatalog   Reason = "not in the catalog"
)

// Error implements error, so that a row callback can skip a row by returning a Reason.
func (r Reason) Error() string { return string(r) }
