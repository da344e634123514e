package exportformat

import (
	"strings"

	"github.com/ebb/ebb/core/formats"
)

// RowCounts counts the accepted and the skipped rows of a file.
type RowCounts struct {
	PlayCount   int
	SkippedRows map[formats.Reason]int
	// FirstRowByReason maps each reason to the number of the first line or record skipped for it.
	FirstRowByReason map[formats.Reason]int
}

// SkipRow counts a row as skipped for reason. rowNumber is 0 if unknown.
func (c *RowCounts) SkipRow(reason formats.Reason, rowNumber int) {
	if c.SkippedRows == nil {
		c.SkippedRows, c.FirstRowByReason = map[formats.Reason]int{}, map[formats.Reason]int{}
	}
	if c.SkippedRows[reason]++; c.SkippedRows[reason] == 1 && rowNumber > 0 {
		c.FirstRowByReason[reason] = rowNumber
	}
}

// ReclassifyAsSkipped moves one row from c.PlayCount to the rows skipped for reason.
func (c *RowCounts) ReclassifyAsSkipped(reason formats.Reason) {
	c.PlayCount--
	c.SkipRow(reason, 0)
}

// truncateForMessage shortens a cell or a row for an error message.
func truncateForMessage(text string) string {
	const maxBytes = 120
	if len(text) > maxBytes {
		text = text[:maxBytes] + "…"
	}
	return strings.Clone(strings.ToValidUTF8(text, ""))
}
