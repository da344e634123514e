package ifmm

import (
	"math"
	"testing"
)

func assertClose(t *testing.T, name string, actual, expected, tolerance float64) {
	t.Helper()
	if !(math.Abs(actual-expected) <= tolerance) {
		t.Errorf("%s = %.6g, expected %.6g ± %g", name, actual, expected, tolerance)
	}
}

func TestCurvesMatchPaper(t *testing.T) {
	newParams := func(variant Variant) Params { return Params{variant, 0.5, 0.5, math.Ln2, 0.4} }
	assertClose(t, "Eq. 9", newParams(NOLL).Experience(2*math.Log(3), 100), 1.5, 1e-12)
	assertClose(t, "Eq. 10", newParams(NMLL).Experience(4, 100), 1.2, 1e-12)
	assertClose(t, "Eq. 12", newParams(NOLL).Retention(4), 0.2, 1e-12)
	assertClose(t, "Eq. 15", newParams(NOEX).Retention(4), 0.2/16, 1e-12)
	assertClose(t, "Eq. 19", newParams(NOHY).Retention(3), 0.16, 1e-12)
	assertClose(t, "Eq. 3", newParams(NMLL).Weight(4, 100, 4), 0.24, 1e-12)
	for _, variant := range Variants {
		assertClose(t, variant.String()+" with no plays", newParams(variant).Experience(0, 0), 1, 0)
	}
}

func computeCentralDifference(x *float64, evaluate func() float64) float64 {
	const epsilon = 1e-6
	defer func(original float64) { *x = original }(*x)
	*x += epsilon
	above := evaluate()
	*x -= 2 * epsilon
	return (above - evaluate()) / (2 * epsilon)
}

func TestCurveGradients(t *testing.T) {
	for _, variant := range Variants {
		for _, count := range []int{1, 2, 7, 40} {
			params := Params{variant, 0.3, 0.6, 0.2, 0.35}
			getExperience := func() float64 { return params.Experience(float64(count), 50) }
			getRetention := func() float64 { return params.Retention(count) }
			dAlpha, dBeta, dC := params.RetentionGradient(count)
			assertClose(t, variant.String()+" ∂φ", params.ExperienceGradient(float64(count), 50), computeCentralDifference(&params.Phi, getExperience), 1e-7)
			assertClose(t, variant.String()+" ∂α", dAlpha, computeCentralDifference(&params.Alpha, getRetention), 1e-7)
			assertClose(t, variant.String()+" ∂β", dBeta, computeCentralDifference(&params.Beta, getRetention), 1e-7)
			assertClose(t, variant.String()+" ∂C", dC, computeCentralDifference(&params.C, getRetention), 1e-7)
		}
	}
}

func TestParseVariant(t *testing.T) {
	if variant, err := ParseVariant("no+hy"); variant != NOHY || err != nil {
		t.Errorf("ParseVariant(no+hy) = %v, %v; expected NO+HY", variant, err)
	}
	if _, err := ParseVariant("NO"); err == nil {
		t.Error("ParseVariant(NO) succeeded, expected an error")
	}
}
