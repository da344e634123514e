package tabular

import (
	"errors"
	"testing"
	"time"
)

func TestTimeParserAcceptsEveryNotation(t *testing.T) {
	for expected, cells := range map[string][]string{
		"2024-03-14T18:05:00Z": {
			"1710439500", "1710439500000", "1710439500000000", "1710439500000000000", "1710439500.0", "1.7104395e9", "1,710,439,500",
			"１７１０４３９５００", "45365.7534722222", "45365,7534722222", "20240314180500",
			"2024-03-14T18:05:00Z", "2024-03-14 18:05", "2024/3/14 18:05:00", "2024.03.14 18.05", "2024年3月14日 18:05",
			"2024-03-14T19:05:00+01:00", "2024-03-14 13:05:00-0500", "2024-03-14 23:35:00 +05:30", "2024-03-14 19:05:00+01", "2024-03-14 18:05:00 +0000 UTC",
			"14/03/2024 18:05", "3/14/24 6:05 PM", "14.3.2024 18:05", "14-03-2024 18:05", "14-Mar-24 18:05", "14/Mar/2024:18:05:00 +0000",
			"14 Mar 2024, 18:05", "March 14th, 2024 at 6:05pm", "14. März 2024 18:05", "Thu, 14 Mar 2024 18:05:00 GMT", "Thu Mar 14 14:05:00 EDT 2024",
			"Thu Mar 14 2024 19:05:00 GMT+0100 (Central European Time)", "18:05 14 mars 2024", "3/14/2024 6:05\u202fp.m.", "20240314T180500Z",
		},
		"2024-03-14T18:05:00.25Z": {"1710439500.25", "1710439500250", "2024-03-14T18:05:00.250999Z"},
		"2024-03-14T00:05:00Z":    {"3/14/2024 12:05 AM"},
		"2024-02-01T00:00:00Z":    {"20240201", "45323", "01.02.2024", "1 February 2024"},
		"1996-05-05T00:00:00Z":    {"5/5/96", "831254400"},
	} {
		for _, cell := range cells {
			timestamp, err := new(TimeParser).Parse(cell)
			if actual := time.UnixMilli(timestamp.Ms).UTC().Format(time.RFC3339Nano); actual != expected || err != nil {
				t.Errorf("%q is %s, %v; expected %s", cell, actual, err, expected)
			}
		}
	}
}

func TestTimeParserRejectsInvalidValues(t *testing.T) {
	for expected, cells := range map[error][]string{
		ErrNoValue:       {"", "N/A", "null"},
		ErrAmbiguousDate: {"01/02/2024", "1-2-24 10:00"},
		ErrRoundedTime:   {"1.71044E+12", "1,71E+09"},
		ErrInvalidValue:  {"soon", "2024-02-30", "2024-13-01", "2024-03-14 25:00", "10:00", "14 March", "2024-03-14 10:00 IST", "-5", "9999-01-01", "inf"},
	} {
		for _, cell := range cells {
			if timestamp, err := new(TimeParser).Parse(cell); !errors.Is(err, expected) {
				t.Errorf("%q is %v, %v; expected %v", cell, timestamp, err, expected)
			}
		}
	}
}

func TestTimeParserInfersFromEarlierCells(t *testing.T) {
	for _, test := range []struct {
		first, second string
		expected      Timestamp
	}{
		{"13/01/1970", "02/01/1970", Timestamp{Day, Day}},
		{"01/13/1970", "01/02/1970 0:01", Timestamp{Day + Minute, Minute}},
		{"7", "45000", Timestamp{45000 * Second, Second}},
	} {
		var parser TimeParser
		_, _ = parser.Parse(test.first)
		if actual, err := parser.Parse(test.second); actual != test.expected || err != nil {
			t.Errorf("%q after %q is %v, %v; expected %v", test.second, test.first, actual, err, test.expected)
		}
	}
}

func TestParseDurationMs(t *testing.T) {
	for _, test := range []struct {
		cell           string
		unit, expected int64
		err            error
	}{
		{"214053", Millisecond, 214053, nil}, {"214,053", Millisecond, 214053, nil}, {"214.053", Millisecond, 214053, nil},
		{"1 214 053,4", Millisecond, 1214053, nil}, {"1.214.053", Millisecond, 1214053, nil}, {"2.14053e5", Millisecond, 214053, nil},
		{"214.053", Second, 214053, nil}, {"214,5", Second, 214500, nil}, {"3.5 min", Millisecond, 210000, nil}, {"1:02:03", Second, 3723000, nil},
		{"1,214", Second, 0, ErrInvalidValue}, {"5 kg", Second, 0, ErrInvalidValue}, {"1e99", Second, 0, ErrInvalidValue},
		{"-1", Second, 0, ErrNoValue}, {"NaN", Second, 0, ErrNoValue},
	} {
		if actual, err := ParseDurationMs(test.cell, test.unit); actual != test.expected || !errors.Is(err, test.err) {
			t.Errorf("%q is %d, %v; expected %d, %v", test.cell, actual, err, test.expected, test.err)
		}
	}
}

func FuzzParseCell(f *testing.F) {
	for _, cell := range []string{"2024-03-14T19:05:00.25+01:00", "March 14th, 2024 at 6:05pm", "45365,75", "1.7e9", "1:02:03", "1,214 s"} {
		f.Add(cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		if timestamp, err := new(TimeParser).Parse(cell); err == nil && (timestamp.Ms < 0 || timestamp.Ms >= year2200Ms || timestamp.Precision <= 0) {
			t.Errorf("%q is %v", cell, timestamp)
		}
		if ms, err := ParseDurationMs(cell, Second); err == nil && ms < 0 {
			t.Errorf("%q is %d ms", cell, ms)
		}
	})
}
