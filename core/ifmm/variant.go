package ifmm

import (
	"fmt"
	"strings"
)

// A Variant pairs an experience curve with a retention curve.
type Variant uint8

// The six variants, in the order of the paper's Table 1. NM and NO mean what
// Eq. 9, Eq. 10 and Table 2 imply; the paper's prose has them swapped.
const (
	NMLL Variant = iota // rational experience, log-linear retention
	NMEX                // rational experience, exponential retention
	NMHY                // rational experience, hyperbolic retention
	NOLL                // logistic experience, log-linear retention
	NOEX                // logistic experience, exponential retention
	NOHY                // logistic experience, hyperbolic retention
)

// Variants lists every variant.
var Variants = []Variant{NMLL, NMEX, NMHY, NOLL, NOEX, NOHY}

var variantNames = []string{"NM+LL", "NM+EX", "NM+HY", "NO+LL", "NO+EX", "NO+HY"}

// ParseVariant parses a case-insensitive name such as "NO+HY".
func ParseVariant(name string) (Variant, error) {
	for _, variant := range Variants {
		if strings.EqualFold(name, variant.String()) {
			return variant, nil
		}
	}
	return 0, fmt.Errorf("unknown variant %q: the paper's are %s", name, strings.Join(variantNames, ", "))
}

func (v Variant) String() string { return variantNames[v] }

// IsLogistic reports whether experience follows Eq. 9 and not Eq. 10.
func (v Variant) IsLogistic() bool { return v >= NOLL }

// IsExponential reports whether retention follows Eq. 15, the only curve that uses β.
func (v Variant) IsExponential() bool { return v == NMEX || v == NOEX }

// IsHyperbolic reports whether retention follows Eq. 19.
func (v Variant) IsHyperbolic() bool { return v == NMHY || v == NOHY }
