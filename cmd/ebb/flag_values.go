package main

import (
	"errors"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/ebb/ebb/core/sheet"
)

// byteSize is a number of bytes, as a flag or in a message: "5 MB".
type byteSize int

func (b byteSize) String() string { return humanize.SIWithDigits(float64(b), 2, "B") }
func (b byteSize) Type() string   { return "size" }

func (b *byteSize) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	if err != nil || size < 100 || size > 1e9 {
		return errors.New("give a size from 100B to 1GB, such as 500kB or 2.5MB")
	}
	*b = byteSize(size)
	return nil
}

// clampCount converts the value of --count to an int without overflow.
func clampCount(count uint) int { return int(min(count, 1<<30)) }

// dateOrder is the value of --dates.
type dateOrder struct{ sheet.DateOrder }

func (d *dateOrder) addFlag(flags *pflag.FlagSet) {
	flags.Func("dates", "`order` of dates such as 03/04/2026: dmy or mdy", func(text string) error {
		var isValid bool
		if d.DateOrder, isValid = sheet.ParseDateOrder(text); !isValid && text != "" {
			return errors.New("give dmy or mdy")
		}
		return nil
	})
}
