package fastmath

import (
	"math"
	"testing"
)

func TestApproximationErrorIsBounded(t *testing.T) {
	for x := 0.0; x < 50; x += 0.01 {
		if actual, expected := float64(Log2p(float32(x))), math.Log2(1+x); math.Abs(actual-expected) > 0.09 {
			t.Fatalf("Log2p(%v) = %v, expected %v", x, actual, expected)
		}
		if actual, expected := float64(Exp(float32(x-25))), math.Exp(x-25); math.Abs(actual/expected-1) > 2e-4 {
			t.Fatalf("Exp(%v) = %v, expected %v", x-25, actual, expected)
		}
		if actual, expected := float64(NegExp2(float32(x))), math.Exp2(-x); math.Abs(actual/expected-1) > 0.07 {
			t.Fatalf("NegExp2(%v) = %v, expected %v", x, actual, expected)
		}
	}
}

func TestExponentsAreClamped(t *testing.T) {
	for name, test := range map[string]struct{ actual, expected float32 }{
		"Exp(1e6)":     {Exp(1e6), Exp(60)},
		"Exp(-1e6)":    {Exp(-1e6), Exp(-60)},
		"NegExp2(-5)":  {NegExp2(-5), 1},
		"NegExp2(1e6)": {NegExp2(1e6), 0x1p-60},
	} {
		if test.actual != test.expected {
			t.Errorf("%s = %v, expected %v", name, test.actual, test.expected)
		}
	}
}
