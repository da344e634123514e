// Package sheet defines [DateOrder], an option of an import.
package sheet

// A DateOrder specifies how to parse an ambiguous date such as 01/02/2024.
type DateOrder int

// The date orders. With UnknownOrder, the order is inferred from the unambiguous dates in the file.
const (
	UnknownOrder DateOrder = iota
	DayFirst
	MonthFirst
)

// ParseDateOrder returns the order for name, which is "dmy" or "mdy". For any other name, ok is false.
func ParseDateOrder(name string) (order DateOrder, ok bool) {
	order, ok = map[string]DateOrder{"dmy": DayFirst, "mdy": MonthFirst}[name]
	return order, ok
}
