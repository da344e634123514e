package tabular

import (
	"fmt"
	"io"
	"math"
	"strconv"
)

// IDs of the number formats that Excel assigns to the inputs 3:34, 0:03:34 and 3:34.5 (ECMA-376, 18.8.30).
const (
	formatHoursMinutes        = 20
	formatHoursMinutesSeconds = 21
	formatMinutesSeconds      = 45
	formatElapsedTime         = 46
	formatMinutesTenths       = 47

	maxStyles = 1 << 16 // more than Excel allows
)

// numberFormats maps a cell style index to its number format ID. Only the format distinguishes a duration
// entered as 3:34, which is stored as a fraction of a day, from 0.15 seconds.
type numberFormats []int64

func (f *numberFormats) readStyles(reader io.Reader) error {
	inCellStyles := false
	return scanXML(reader, func(tag *xmlTag) error {
		if tag.name == "cellXfs" {
			inCellStyles = !tag.isEnd
		} else if inCellStyles && tag.name == "xf" && tag.isStart && len(*f) < maxStyles {
			formatID, _ := parseDigits(tag.getAttribute("numFmtId"))
			*f = append(*f, formatID)
		}
		return nil
	})
}

// formatNumber formats value as it was entered in a cell of style styleIndex.
func (f *numberFormats) formatNumber(value float64, styleIndex int64) string {
	if styleIndex < int64(len(*f)) && 0 < value && value < 1 {
		ms := min(int64(math.Round(value*Day)), Day-1)
		switch formatID := (*f)[styleIndex]; {
		case formatID == formatHoursMinutes && ms%Minute == 0:
			return fmt.Sprintf("%d:%02d", ms/Hour, ms%Hour/Minute)
		case formatID == formatHoursMinutesSeconds, formatID == formatMinutesSeconds, formatID == formatElapsedTime, formatID == formatMinutesTenths:
			return fmt.Sprintf("%d:%02d:%02d.%03d", ms/Hour, ms%Hour/Minute, ms%Minute/Second, ms%Second)
		}
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}
