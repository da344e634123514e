package parquet

import (
	"bytes"
	"math/big"
	"strconv"
	"time"
	"uuid"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/ebb/ebb/internal/tabular"
)

const (
	unixEpochJulianDay = 2_440_588
	// Twice the highest precision that writers use. It bounds the work on a corrupt file.
	maxDecimalDigits = 150
)

// A valueFormatter appends value to buffer in the form that it would have in a text file.
type valueFormatter func(buffer []byte, value *parquet.Value) []byte

// selectFormatter returns the formatter for columnType. A timestamp stays an integer,
// because its unit is inferred from its magnitude.
func selectFormatter(columnType parquet.Type) valueFormatter {
	if columnType.LogicalType() == nil {
		return appendPhysical
	}
	switch logical := columnType.LogicalType().Value.(type) {
	case *format.DateType:
		return newTimeFormatter(24*time.Hour, time.DateOnly)
	case *format.TimeType:
		if logical.Unit.Value != nil {
			return newTimeFormatter(logical.Unit.Value.Duration(), "15:04:05.000")
		}
	case *format.DecimalType:
		if 0 <= logical.Scale && logical.Scale <= maxDecimalDigits {
			return newDecimalFormatter(int(logical.Scale))
		}
	case *format.IntType:
		if !logical.IsSigned {
			return appendUnsigned
		}
	case *format.UUIDType:
		return appendUUID
	}
	return appendPhysical
}

func appendPhysical(buffer []byte, value *parquet.Value) []byte {
	switch value.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(buffer, value.Boolean())
	case parquet.Int32, parquet.Int64:
		return strconv.AppendInt(buffer, getInt64(value), 10)
	case parquet.Int96: // Spark's timestamp: nanoseconds into a Julian day
		parts := value.Int96()
		nanoseconds, day := int64(parts[1])<<32|int64(parts[0]), int64(parts[2])
		return strconv.AppendInt(buffer, (day-unixEpochJulianDay)*tabular.Day+nanoseconds/1e6, 10)
	case parquet.Float:
		return disambiguateDecimalPoint(strconv.AppendFloat(buffer, float64(value.Float()), 'f', -1, 64))
	case parquet.Double:
		return disambiguateDecimalPoint(strconv.AppendFloat(buffer, value.Double(), 'f', -1, 64))
	}
	return append(buffer, value.ByteArray()...)
}

func getInt64(value *parquet.Value) int64 {
	if value.Kind() == parquet.Int32 {
		return int64(value.Int32())
	}
	return value.Int64()
}

// disambiguateDecimalPoint appends a 0 to a number such as 214.053, whose point would be parsed as a thousands separator.
func disambiguateDecimalPoint(buffer []byte) []byte {
	if len(buffer) > 4 && buffer[len(buffer)-4] == '.' {
		return append(buffer, '0')
	}
	return buffer
}

func appendUnsigned(buffer []byte, value *parquet.Value) []byte {
	if value.Kind() == parquet.Int32 {
		return strconv.AppendUint(buffer, uint64(value.Uint32()), 10)
	}
	return strconv.AppendUint(buffer, value.Uint64(), 10)
}

func appendUUID(buffer []byte, value *parquet.Value) []byte {
	if len(value.ByteArray()) != len(uuid.UUID{}) {
		return appendPhysical(buffer, value)
	}
	return append(buffer, uuid.UUID(value.ByteArray()).String()...)
}

func newTimeFormatter(unit time.Duration, layout string) valueFormatter {
	return func(buffer []byte, value *parquet.Value) []byte {
		ms := int64(float64(getInt64(value)) * float64(unit) / float64(time.Millisecond))
		return time.UnixMilli(ms).UTC().AppendFormat(buffer, layout)
	}
}

func newDecimalFormatter(scale int) valueFormatter {
	divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return func(buffer []byte, value *parquet.Value) []byte {
		var unscaled big.Int
		if value.Kind() == parquet.Int32 || value.Kind() == parquet.Int64 {
			unscaled.SetInt64(getInt64(value))
		} else if raw := value.ByteArray(); len(raw) > maxDecimalDigits/2 {
			return appendPhysical(buffer, value)
		} else if unscaled.SetBytes(raw); len(raw) > 0 && raw[0] >= 0x80 { // two's complement
			unscaled.Sub(&unscaled, new(big.Int).Lsh(big.NewInt(1), 8*uint(len(raw))))
		}
		buffer = append(buffer, new(big.Rat).SetFrac(&unscaled, divisor).FloatString(scale)...)
		if scale == 0 {
			return buffer
		}
		return disambiguateDecimalPoint(bytes.TrimSuffix(bytes.TrimRight(buffer, "0"), []byte(".")))
	}
}
