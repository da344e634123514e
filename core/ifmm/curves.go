// Package ifmm is the interest-forgetting Markov model of Chen, Wang and Wang,
// "A Personalized Interest-Forgetting Markov Model for Recommendations" (AAAI 2015).
// Call [NewModel] to recommend with it, or [Fit] to fit its curves to any
// source of transitions.
//
//	Eq. 3      Params.Weight
//	Eq. 4      Model.accumulateScores
//	Eq. 5-7    likelihood.evaluateAt
//	Eq. 8      the Next rows of a table of kind table.Paper
//	Eq. 9-11   Params.Experience, Params.ExperienceGradient
//	Eq. 12-21  Params.Retention, Params.RetentionGradient
package ifmm

import (
	"encoding/binary"
	"math"
)

// Params are one user's personal parameters, the paper's Θ.
type Params struct {
	Variant Variant
	Phi     float64 // the growth rate of experience with plays
	Alpha   float64 // the decay rate of retention
	Beta    float64 // a second decay rate, in the exponential variants only
	C       float64 // the scale of retention
}

// DefaultParams returns the parameters of variant for a cold-start user. They are
// typical of real users, for whom experience has little effect and retention decays fast.
func DefaultParams(variant Variant) Params {
	params := Params{Variant: variant, Phi: 0.9, Alpha: 1}
	if variant.IsLogistic() {
		params.Phi = 3
	}
	if variant.IsExponential() {
		params.Beta = 0.1
	}
	if variant.IsHyperbolic() {
		params.Alpha = 0.8
	}
	params.C = params.getMaxC()
	return params
}

// MarshalBinary returns the variant's byte, followed by φ, α, β and C as little-endian float64 values.
func (p Params) MarshalBinary() ([]byte, error) {
	data := []byte{byte(p.Variant)}
	for _, value := range []float64{p.Phi, p.Alpha, p.Beta, p.C} {
		data = binary.LittleEndian.AppendUint64(data, math.Float64bits(value))
	}
	return data, nil
}

// getMaxC returns the largest C for which retention is at most 1, as Eq. 6 requires.
func (p Params) getMaxC() float64 {
	if p.Variant.IsHyperbolic() {
		return 1 - p.Alpha
	}
	return 1
}

// Weight is λ, the weight of the play at lag j in the next item's score (Eq. 3).
func (p Params) Weight(count, total float64, j int) float64 {
	return p.Experience(count, total) * p.Retention(j)
}

// Experience is Υ, from 1 to 2, for an item that has count of the user's total plays.
func (p Params) Experience(count, total float64) float64 {
	value, _ := p.evaluateExperience(p.Variant.computeFrequency(count, total))
	return value
}

// ExperienceGradient is ∂Υ/∂φ.
func (p Params) ExperienceGradient(count, total float64) float64 {
	_, dPhi := p.evaluateExperience(p.Variant.computeFrequency(count, total))
	return dPhi
}

// computeFrequency returns the paper's f: a count in Eq. 9 and a share in Eq. 10.
func (v Variant) computeFrequency(count, total float64) float64 {
	if v.IsLogistic() || count == 0 {
		return count
	}
	return count / max(count, total)
}

// evaluateExperience returns Υ and ∂Υ/∂φ at frequency f.
func (p Params) evaluateExperience(f float64) (value, dPhi float64) {
	switch {
	case f == 0:
		return 1, 0
	case p.Variant.IsLogistic():
		decay := math.Exp(-p.Phi * f)
		return 2 / (1 + decay), 2 * f * decay / ((1 + decay) * (1 + decay)) // Eq. 9, Eq. 11
	default:
		lnF := math.Log(f)
		power := math.Exp(p.Phi * lnF)
		return 1 + power, power * lnF // Eq. 10, Eq. 11
	}
}

// Retention is Φ, the remaining interest in the play at lag j. The latest play has j = 1.
func (p Params) Retention(j int) float64 {
	lag := float64(j)
	switch {
	case p.Variant.IsHyperbolic():
		return p.C / (lag - p.Alpha) // Eq. 19
	case p.Variant.IsExponential():
		return p.C * math.Pow(lag, -p.Alpha) * math.Exp(-p.Beta*lag) // Eq. 15
	default:
		return p.C * math.Pow(lag, -p.Alpha) // Eq. 12
	}
}

// RetentionGradient is ∂Φ/∂α, ∂Φ/∂β and ∂Φ/∂C, each written as a multiple of Φ.
func (p Params) RetentionGradient(j int) (dAlpha, dBeta, dC float64) {
	lag, retention := float64(j), p.Retention(j)
	dC = retention / p.C // Eq. 14, 18, 21
	switch {
	case p.Variant.IsHyperbolic():
		return retention / (lag - p.Alpha), 0, dC // Eq. 20
	case p.Variant.IsExponential():
		return -retention * math.Log(lag), -retention * lag, dC // Eq. 16, 17
	default:
		return -retention * math.Log(lag), 0, dC // Eq. 13
	}
}
