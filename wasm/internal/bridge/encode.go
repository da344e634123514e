package bridge

import (
	"strconv"

	"github.com/go-faster/jx"
)

// writeObjects writes an array with one object for each item. writeFields writes that object's fields.
func writeObjects[T any](encoder *jx.Encoder, items []T, writeFields func(*jx.Encoder, *T)) {
	encoder.ArrStart()
	for i := range items {
		encoder.ObjStart()
		writeFields(encoder, &items[i])
		encoder.ObjEnd()
	}
	encoder.ArrEnd()
}

// The functions below write one field of the open object. The optional ones omit an empty value.

func writeString(encoder *jx.Encoder, name, value string) {
	encoder.FieldStart(name)
	encoder.Str(value)
}

func writeOptionalString(encoder *jx.Encoder, name, value string) {
	if value != "" {
		writeString(encoder, name, value)
	}
}

func writeOptionalStrings(encoder *jx.Encoder, name string, values []string) {
	if len(values) > 0 {
		encoder.FieldStart(name)
		encoder.ArrStart()
		for _, value := range values {
			encoder.Str(value)
		}
		encoder.ArrEnd()
	}
}

func writeBool(encoder *jx.Encoder, name string, value bool) {
	encoder.FieldStart(name)
	encoder.Bool(value)
}

func writeInt[T int | int64](encoder *jx.Encoder, name string, value T) {
	encoder.FieldStart(name)
	encoder.Int64(int64(value))
}

// writeFloat32 writes only the digits that are significant in a float32.
func writeFloat32(encoder *jx.Encoder, name string, value float32) {
	encoder.FieldStart(name)
	encoder.Float32(value)
}

func writeFloat64(encoder *jx.Encoder, name string, value float64) {
	encoder.FieldStart(name)
	encoder.Float64(value)
}

// The functions below append a value to buffer. The optional ones omit an empty value, and precede any other with prefix.

func appendOptionalString(buffer []byte, prefix, value string) []byte {
	if value == "" {
		return buffer
	}
	return appendStringField(buffer, prefix, value)
}

// appendStringField is separate so that appendOptionalString is inlined.
func appendStringField(buffer []byte, prefix, value string) []byte {
	return appendQuoted(append(buffer, prefix...), value)
}

func appendOptionalStrings(buffer []byte, prefix string, values []string) []byte {
	if len(values) == 0 {
		return buffer
	}
	buffer = append(append(buffer, prefix...), '[')
	for _, value := range values {
		buffer = append(appendQuoted(buffer, value), ',')
	}
	buffer[len(buffer)-1] = ']'
	return buffer
}

func appendOptionalInt(buffer []byte, prefix string, value int64) []byte {
	if value == 0 {
		return buffer
	}
	return strconv.AppendInt(append(buffer, prefix...), value, 10)
}

func appendQuoted(buffer []byte, value string) []byte {
	// In WebAssembly a loop iteration costs more than testing eight bytes.
	escapes, rest := uint8(0), value
	for ; len(rest) >= 8; rest = rest[8:] {
		escapes |= isEscaped[rest[0]] | isEscaped[rest[1]] | isEscaped[rest[2]] | isEscaped[rest[3]] |
			isEscaped[rest[4]] | isEscaped[rest[5]] | isEscaped[rest[6]] | isEscaped[rest[7]]
	}
	for i := range len(rest) {
		escapes |= isEscaped[rest[i]]
	}
	if escapes != 0 {
		writer := jx.Writer{Buf: buffer}
		writer.Str(value)
		return writer.Buf
	}
	return append(append(append(buffer, '"'), value...), '"')
}

// isEscaped is 1 for each byte that a JSON string cannot contain.
var isEscaped = func() (table [256]uint8) {
	for b := range ' ' {
		table[b] = 1
	}
	table['"'], table['\\'] = 1, 1
	return table
}()
