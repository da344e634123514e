package ifmm

import (
	"math"
	"slices"
)

// A Lag is one context play of a training example, whose target is the play to predict.
// An example is a []Lag whose element j-1 is the play at lag j.
type Lag struct {
	Count  float32 // the user's plays of this item so far
	Total  float32 // the user's plays of all items so far
	Target float32 // P(target | this item)
	Mass   float32 // the sum of P(x | this item) over all x
}

// An Objective is the function that [Fit] maximizes.
type Objective uint8

const (
	// Normalized divides the target's score by the sum of all items' scores,
	// which makes it a likelihood. C cancels.
	Normalized Objective = iota
	// Printed is Eq. 6 as printed. It increases with every weight, so it drives
	// all users to the same bounds. Use it only to reproduce the paper.
	Printed
)

func (o Objective) String() string { return [...]string{"normalized", "printed"}[o] }

// minScore guards against underflow, which exponential retention reaches at a lag of about 700.
const minScore = 1e-300

// A likelihood indexes examples so that an evaluation costs one Exp per distinct
// frequency and one Pow per distinct lag, instead of one of each per term.
type likelihood struct {
	variant     Variant
	objective   Objective
	examples    [][]term
	frequencies []float64
	experience  []experienceValue // parallel to frequencies
	retention   []retentionValue  // by j-1
}

type term struct {
	frequencyIndex, lagIndex int32 // into likelihood.experience and likelihood.retention
	target, mass             float32
}

// These are the values of the two curves, with their partial derivatives.
type (
	experienceValue struct{ value, dPhi float64 }
	retentionValue  struct{ value, dAlpha, dBeta float64 }
)

func newLikelihood(variant Variant, examples [][]Lag, objective Objective) *likelihood {
	l := &likelihood{variant: variant, objective: objective}
	termCount, maxLength := 0, 0
	for _, example := range examples {
		termCount, maxLength = termCount+len(example), max(maxLength, len(example))
	}
	terms := make([]term, 0, termCount)
	frequencyIndexes := map[uint64]int32{}
	for _, example := range examples {
		// If no context item leads to the target, its score is 0 for all parameters.
		if !slices.ContainsFunc(example, func(lag Lag) bool { return lag.Target > 0 }) {
			continue
		}
		start := len(terms)
		for lagIndex, lag := range example {
			f := variant.computeFrequency(float64(lag.Count), float64(lag.Total))
			frequencyIndex, ok := frequencyIndexes[math.Float64bits(f)]
			if !ok {
				frequencyIndex = int32(len(l.frequencies))
				frequencyIndexes[math.Float64bits(f)] = frequencyIndex
				l.frequencies = append(l.frequencies, f)
			}
			terms = append(terms, term{frequencyIndex, int32(lagIndex), lag.Target, max(lag.Mass, lag.Target)})
		}
		l.examples = append(l.examples, terms[start:])
	}
	l.experience, l.retention = make([]experienceValue, len(l.frequencies)), make([]retentionValue, maxLength)
	return l
}

// evaluateAt returns Eq. 6 and its gradient, Eq. 7, at x. The curvature is the sum of the
// outer products of the examples' gradients (the Berndt-Hall-Hall-Hausman estimate).
func (l *likelihood) evaluateAt(x point) (result quadraticModel) {
	params := l.variant.toParams(x)
	for i, f := range l.frequencies {
		l.experience[i].value, l.experience[i].dPhi = params.evaluateExperience(f)
	}
	for i := range l.retention {
		dAlpha, dBeta, _ := params.RetentionGradient(i + 1)
		l.retention[i] = retentionValue{params.Retention(i + 1), dAlpha, dBeta}
	}
	for _, example := range l.examples {
		target, total := l.scoreExample(example)
		if target.value < minScore {
			result.value += math.Log(minScore)
			continue
		}
		value, gradient := target.value, target.computeLogGradient(params.C)
		if l.objective == Normalized {
			value /= total.value
			for i, derivative := range total.computeLogGradient(params.C) {
				gradient[i] -= derivative
			}
		}
		result.value += math.Log(value)
		gradient = params.toPointGradient(gradient)
		for i := range gradient {
			result.gradient[i] += gradient[i]
			for k := range gradient {
				result.curvature[i][k] += gradient[i] * gradient[k]
			}
		}
	}
	return result
}

// scoreExample returns the target's score, and the sum of all items' scores.
func (l *likelihood) scoreExample(example []term) (target, total score) {
	for _, lag := range example {
		experience, retention := l.experience[lag.frequencyIndex], l.retention[lag.lagIndex]
		weight := score{
			value:  experience.value * retention.value,
			dPhi:   experience.dPhi * retention.value,
			dAlpha: experience.value * retention.dAlpha,
			dBeta:  experience.value * retention.dBeta,
		}
		target = target.addScaled(weight, float64(lag.target))
		total = total.addScaled(weight, float64(lag.mass))
	}
	return target, total
}

// A score is the sum in Eq. 4, with its partial derivatives.
type score struct{ value, dPhi, dAlpha, dBeta float64 }

// computeLogGradient returns the gradient of ln s with respect to φ, α, β and C, where C is c.
func (s score) computeLogGradient(c float64) point {
	return point{s.dPhi / s.value, s.dAlpha / s.value, s.dBeta / s.value, 1 / c}
}

// addScaled returns s + other × factor.
func (s score) addScaled(other score, factor float64) score {
	return score{s.value + other.value*factor, s.dPhi + other.dPhi*factor, s.dAlpha + other.dAlpha*factor, s.dBeta + other.dBeta*factor}
}
