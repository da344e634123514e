package ifmm

import "math"

// A point is Params in the optimizer's coordinates. In these, the paper's
// constraints form a box, and a step of 1 is a large change on every axis:
//
//   - The logistic φ is on a log scale, since it multiplies counts from 1 to thousands.
//   - The hyperbolic α is -ln(1-α), which maps the pole of Eq. 19 to infinity.
//   - β is scaled by betaScale, since it multiplies j.
//   - C is a fraction of its upper bound.
type point [4]float64

const (
	phiAxis = iota
	alphaAxis
	betaAxis
	cAxis
)

const betaScale = 8

// The paper leaves these bounds open.
const (
	minLogisticPhi     = 0.001
	maxLogisticPhi     = 10 // one play then gives an experience of 1.9999
	maxHyperbolicAlpha = 0.999
	minC               = 0.001
)

func (v Variant) getBounds() (lower, upper point) {
	lower, upper = point{cAxis: minC}, point{phiAxis: 1, alphaAxis: 1, cAxis: 1}
	if v.IsLogistic() {
		lower[phiAxis], upper[phiAxis] = math.Log(minLogisticPhi), math.Log(maxLogisticPhi)
	}
	if v.IsHyperbolic() {
		upper[alphaAxis] = -math.Log(1 - maxHyperbolicAlpha)
	}
	if v.IsExponential() {
		upper[betaAxis] = betaScale
	}
	return lower, upper
}

// toPoint returns the feasible point nearest to p.
func (p Params) toPoint() point {
	x := point{p.Phi, p.Alpha, p.Beta * betaScale, p.C}
	if p.Variant.IsLogistic() {
		x[phiAxis] = math.Log(max(p.Phi, minLogisticPhi))
	}
	if p.Variant.IsHyperbolic() {
		poleDistance := 1 - min(p.Alpha, maxHyperbolicAlpha)
		x[alphaAxis], x[cAxis] = -math.Log(poleDistance), p.C/poleDistance
	}
	lower, upper := p.Variant.getBounds()
	for i := range x {
		x[i] = min(max(x[i], lower[i]), upper[i])
	}
	return x
}

// toParams is the inverse of [Params.toPoint].
func (v Variant) toParams(x point) Params {
	params := Params{Variant: v, Phi: x[phiAxis], Alpha: x[alphaAxis], Beta: x[betaAxis] / betaScale}
	if v.IsLogistic() {
		params.Phi = math.Exp(x[phiAxis])
	}
	if v.IsHyperbolic() {
		params.Alpha = 1 - math.Exp(-x[alphaAxis])
	}
	params.C = x[cAxis] * params.getMaxC()
	return params
}

// toPointGradient converts a gradient with respect to φ, α, β and C to the coordinates of point, by the chain rule.
func (p Params) toPointGradient(gradient point) point {
	if p.Variant.IsLogistic() {
		gradient[phiAxis] *= p.Phi
	}
	if p.Variant.IsHyperbolic() {
		gradient[alphaAxis] = gradient[alphaAxis]*(1-p.Alpha) - gradient[cAxis]*p.C
	}
	gradient[betaAxis] /= betaScale
	gradient[cAxis] *= p.getMaxC()
	return gradient
}
