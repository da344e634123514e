package bridge

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unsafe"

	"github.com/go-faster/jx"

	"github.com/ebb/ebb/core/history"
)

// A binding decodes one JSON value into the target that its bind function was given.
type binding func(decoder *jx.Decoder) error

// A schema maps an object's field names to bindings. A nil binding skips its field.
// An unlisted field is an error, and a null field is treated as absent.
type schema map[string]binding

func (c *Call) decodeArgs(args schema) error { return c.decodeWith(bindObject(args)) }

func (c *Call) decodeWith(decodeArgs binding) error {
	c.decoder.ResetBytes(c.Args)
	return decodeArgs(&c.decoder)
}

// afterDecode returns a binding that runs callback after each successful decode.
func (b binding) afterDecode(callback func() error) binding {
	return func(decoder *jx.Decoder) error {
		if err := b(decoder); err != nil {
			return err
		}
		return callback()
	}
}

// trackPresence returns a binding that also sets *isPresent.
func (b binding) trackPresence(isPresent *bool) binding {
	return b.afterDecode(func() error { *isPresent = true; return nil })
}

func bindObject(fields schema) binding {
	return func(decoder *jx.Decoder) error {
		if decoder.Next() != jx.Object {
			return newValueError("an object")
		}
		// The empty segment only removes the decoder's wrapping from the error.
		return prependPath("", decoder.ObjBytes(func(decoder *jx.Decoder, name []byte) error {
			decodeField, ok := fields[string(name)]
			if !ok {
				return newUnknownFieldError(string(name), fields)
			}
			if decodeField == nil || decoder.Next() == jx.Null {
				return decoder.Skip()
			}
			if err := decodeField(decoder); err != nil {
				return prependPath("."+string(name), err)
			}
			return nil
		}))
	}
}

func newUnknownFieldError(name string, fields schema) error {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(name string) bool { return fields[name] == nil })
	return &validationError{path: "." + name, message: "is unknown: expected one of " + strings.Join(names, ", ")}
}

// bindElements runs decodeElement on each element of an array.
func bindElements(decodeElement binding) binding {
	return func(decoder *jx.Decoder) error { return decodeElements(decoder, decodeElement, new(int)) }
}

// bindChunkedElements is bindElements for the only argument of c, which may continue in chunks.
// The module holds one chunk at a time.
func (c *Call) bindChunkedElements(decodeElement binding) binding {
	return func(decoder *jx.Decoder) error {
		var chunk []byte
		for chunkIndex, elementCount := 0, 0; ; chunkIndex++ {
			if err := decodeElements(decoder, decodeElement, &elementCount); err != nil {
				return err
			}
			if chunk = c.ReadChunk(chunkIndex, chunk); chunk == nil {
				return nil
			}
			decoder = jx.DecodeBytes(chunk)
		}
	}
}

// decodeElements decodes an array. *index is the index of its first element in error messages, and advances with each.
func decodeElements(decoder *jx.Decoder, decodeElement binding, index *int) error {
	if decoder.Next() != jx.Array {
		return newValueError("an array")
	}
	err := decoder.Arr(func(decoder *jx.Decoder) error { *index++; return decodeElement(decoder) })
	if err != nil {
		return prependPath(fmt.Sprintf("[%d]", *index-1), err)
	}
	return nil
}

// bindAppend binds one element with bindElement, and appends it to *target.
func bindAppend[T any](target *[]T, bindElement func(*T) binding) binding {
	var element T
	return bindElement(&element).afterDecode(func() error {
		*target, element = append(*target, element), *new(T)
		return nil
	})
}

// bindSlice binds an array, and its elements with bindElement.
func bindSlice[T any](target *[]T, bindElement func(*T) binding) binding {
	var elements []T // reused, so that each result is allocated once
	decodeArray := bindElements(bindAppend(&elements, bindElement))
	return func(decoder *jx.Decoder) error {
		elements = elements[:0]
		err := decodeArray(decoder)
		*target = append(make([]T, 0, len(elements)), elements...)
		return err
	}
}

// bindOptional binds a value with bindValue, and leaves *target unchanged if the value is absent.
func bindOptional[T any](target **T, bindValue func(*T) binding) binding {
	value := new(T)
	return bindValue(value).afterDecode(func() error { *target = new(*value); return nil })
}

// bindBorrowedString is bindString for a value that is valid only until the next chunk is read.
func bindBorrowedString(target *string) binding {
	return func(decoder *jx.Decoder) error {
		if decoder.Next() != jx.String {
			return newValueError("a string")
		}
		value, err := decoder.StrBytes()
		*target = unsafe.String(unsafe.SliceData(value), len(value))
		return err
	}
}

func bindString[T ~string](target *T) binding {
	var borrowed string
	return bindBorrowedString(&borrowed).afterDecode(func() error { *target = T(strings.Clone(borrowed)); return nil })
}

func bindStrings(target *[]string) binding { return bindSlice(target, bindString[string]) }

func bindEnum[T ~string](target *T, allowed ...T) binding {
	return bindString(target).afterDecode(func() error {
		if !slices.Contains(allowed, *target) {
			return newValueError("one of %q", allowed)
		}
		return nil
	})
}

func bindBool(target *bool) binding {
	return func(decoder *jx.Decoder) (err error) {
		if decoder.Next() != jx.Bool {
			return newValueError("true or false")
		}
		*target, err = decoder.Bool()
		return err
	}
}

func decodeFloat(decoder *jx.Decoder) (float64, error) {
	if decoder.Next() != jx.Number {
		return 0, newValueError("a finite number")
	}
	return decoder.Float64()
}

func decodeFloatInRange(decoder *jx.Decoder, minimum, maximum float64) (float64, error) {
	value, err := decodeFloat(decoder)
	if err == nil && (value < minimum || value > maximum) {
		return 0, newValueError("from %.0f to %.0f", minimum, maximum)
	}
	return value, err
}

func bindFloat(target *float64) binding {
	return func(decoder *jx.Decoder) (err error) {
		*target, err = decodeFloat(decoder)
		return err
	}
}

// maxSafeInteger is JavaScript's Number.MAX_SAFE_INTEGER.
const maxSafeInteger = 1<<53 - 1

func bindInt(target *int) binding { return bindIntInRange(target, -maxSafeInteger, maxSafeInteger) }

func bindIntInRange(target *int, minimum, maximum float64) binding {
	return func(decoder *jx.Decoder) error {
		value, err := decodeFloatInRange(decoder, minimum, maximum)
		if *target = int(value); err == nil && float64(*target) != value {
			return newValueError("an integer")
		}
		return err
	}
}

func bindCount(target *int) binding { return bindIntInRange(target, 0, math.MaxInt32) }

// bindMilliseconds rounds the value, because players' clocks report fractions of a millisecond.
func bindMilliseconds(target *int64, minimum float64) binding {
	return func(decoder *jx.Decoder) error {
		value, err := decodeFloatInRange(decoder, minimum, history.MaxTime)
		*target = int64(math.Round(value))
		return err
	}
}

func bindTimestamp(target *int64) binding { return bindMilliseconds(target, -history.MaxTime) }
func bindDuration(target *int64) binding  { return bindMilliseconds(target, 0) }
