package ifmm

import (
	"math"
	"math/rand/v2"
	"testing"
)

// simulateExamples samples targets from Eq. 4. Each lag's row contains one unique item
// and one that all rows share. Rows differ in mass, as those of Eq. 8 do.
func simulateExamples(trueParams Params, count int, seed uint64) [][]Lag {
	const lagCount, sharedProbability = 10, 0.2
	rng := rand.New(rand.NewPCG(seed, 0))
	examples := make([][]Lag, count)
	for i := range examples {
		example, cumulativeWeights, sum := make([]Lag, lagCount), make([]float64, lagCount), 0.0
		for j := range example {
			playCount := math.Floor(math.Pow(100, rng.Float64()))
			example[j] = Lag{Count: float32(playCount), Total: 100, Mass: 0.5 + rng.Float32()}
			sum += trueParams.Weight(playCount, 100, j+1) * float64(example[j].Mass)
			cumulativeWeights[j] = sum
		}
		sample, source := rng.Float64()*sum, 0
		for cumulativeWeights[source] < sample {
			source++
		}
		if rng.Float64() < sharedProbability {
			for j := range example {
				example[j].Target = sharedProbability * example[j].Mass
			}
		} else {
			example[source].Target = (1 - sharedProbability) * example[source].Mass
		}
		examples[i] = example
	}
	return examples
}

func TestLikelihoodGradient(t *testing.T) {
	for _, variant := range Variants {
		for _, objective := range []Objective{Normalized, Printed} {
			logLikelihood := newLikelihood(variant, simulateExamples(DefaultParams(variant), 50, 1), objective)
			x := Params{variant, 0.3, 0.6, 0.2, 0.35}.toPoint()
			for axis, actual := range logLikelihood.evaluateAt(x).gradient {
				expected := computeCentralDifference(&x[axis], func() float64 { return logLikelihood.evaluateAt(x).value })
				assertClose(t, variant.String()+" "+objective.String(), actual, expected, 1e-5)
			}
		}
	}
}

func TestFitRecoversSimulatedParams(t *testing.T) {
	for _, variant := range Variants {
		for _, trueParams := range []Params{{variant, 0.15, 0.3, 0.1, 0.1}, {variant, 0.3, 0.75, 0.3, 0.1}} {
			actual := Fit(DefaultParams(variant), simulateExamples(trueParams, 60_000, 2), Normalized, 0)
			assertClose(t, variant.String()+" φ", actual.Phi, trueParams.Phi, 0.06)
			assertClose(t, variant.String()+" α", actual.Alpha, trueParams.Alpha, 0.05)
			if variant.IsExponential() {
				assertClose(t, variant.String()+" β", actual.Beta, trueParams.Beta, 0.02)
			}
			assertClose(t, variant.String()+" C", actual.C, actual.getMaxC(), 1e-9)
		}
	}
}

func TestPrintedObjectiveReachesBounds(t *testing.T) {
	for _, variant := range Variants {
		actual := Fit(Params{variant, 0.5, 0.5, 0.5, 0.2}, simulateExamples(DefaultParams(variant), 500, 3), Printed, 0)
		assertClose(t, variant.String()+" experience", actual.Experience(1, 100), 2, 0.01)
		assertClose(t, variant.String()+" α", actual.Alpha, 0, 1e-6)
		assertClose(t, variant.String()+" β", actual.Beta, 0, 1e-6)
		assertClose(t, variant.String()+" C", actual.C, 1, 1e-6)
	}
}

func TestRegularizationReducesOverfitting(t *testing.T) {
	for _, variant := range []Variant{NOEX, NOHY} {
		initial := DefaultParams(variant)
		holdout := newLikelihood(variant, simulateExamples(initial, 2000, 4), Normalized)
		computeLoss := func(regularization float64) (natsPerPlay float64) {
			for seed := range uint64(20) {
				fitted := Fit(initial, simulateExamples(initial, 5, seed), Normalized, regularization)
				natsPerPlay += (holdout.evaluateAt(initial.toPoint()).value - holdout.evaluateAt(fitted.toPoint()).value) / 2000 / 20
			}
			return natsPerPlay
		}
		if regularized, unregularized := computeLoss(DefaultRegularization), computeLoss(0); regularized > 0.04 || regularized > unregularized/2 {
			t.Errorf("%v: loss = %.3f nats per play with regularization and %.3f without; expected at most 0.04, and at most half", variant, regularized, unregularized)
		}
	}
}

func TestFitStaysInBounds(t *testing.T) {
	onlyLatest := []Lag{{1, 9, 1, 1}, {5, 9, 0, 1}}
	onlyOldest := make([]Lag, maxLag)
	onlyOldest[0].Mass, onlyOldest[maxLag-1] = 1, Lag{1, 9, 1, 1}
	for _, variant := range Variants {
		for _, examples := range [][][]Lag{nil, {nil}, {{{}}}, {onlyLatest}, {onlyOldest}} {
			for _, initial := range []Params{DefaultParams(variant), {Variant: variant}, {variant, 99, 1, 7, 3}} {
				params := Fit(initial, examples, Normalized, 0)
				isInBounds := params.Phi >= 0 && params.Alpha >= 0 && params.Alpha <= 1 &&
					params.Beta >= 0 && params.Beta <= 1 && params.C > 0 && params.Retention(1) <= 1
				if !isInBounds {
					t.Errorf("Fit from %+v = %+v, expected parameters within the bounds", initial, params)
				}
			}
		}
	}
}

func BenchmarkFit(b *testing.B) {
	for _, variant := range []Variant{NOEX, NOHY} {
		examples := simulateExamples(Params{variant, 0.2, 0.5, 0.1, 0.5}, 3000, 1)
		b.Run(variant.String(), func(b *testing.B) {
			for b.Loop() {
				Fit(DefaultParams(variant), examples, Normalized, DefaultRegularization)
			}
		})
	}
}
