package listmodel

import (
	"math"
	"slices"

	"github.com/ebb/ebb/core/internal/fastmath"
)

// An exampleSet holds labeled candidates, grouped by query.
type exampleSet struct {
	base      weights
	values    []float32 // one row for each example, with one value for each of base.terms
	labels    []bool
	queryEnds []int
}

func (s *exampleSet) add(x *featureVector, isPositive bool) {
	for _, t := range s.base.terms {
		s.values = append(s.values, x[t.feature])
	}
	s.labels = append(s.labels, isPositive)
}

func (s *exampleSet) endQuery() { s.queryEnds = append(s.queryEnds, len(s.labels)) }

func (s *exampleSet) getRow(i int) []float32 {
	return s.values[i*len(s.base.terms) : (i+1)*len(s.base.terms)]
}

func (s *exampleSet) scoreRow(i int, terms []term) (score float32) {
	for j, value := range s.getRow(i) {
		score += terms[j].weight * value
	}
	return score
}

// fit returns the base weights plus a residual: one Newton step on a ridge-penalized softmax
// loss within each query. The loss is nearly quadratic this close to the base, so more steps gain nothing.
func (s *exampleSet) fit(priorPrecision float64) weights {
	termCount := len(s.base.terms)
	gradient, hessian := make([]float64, termCount), make([][]float64, termCount)
	for i := range hessian {
		hessian[i] = make([]float64, i+1)
	}
	start := 0
	for _, end := range s.queryEnds {
		s.accumulateQuery(start, end, gradient, hessian)
		start = end
	}
	for i := range hessian {
		hessian[i][i] += priorPrecision
	}
	fitted := weights{terms: slices.Clone(s.base.terms)}
	for i, residual := range solveCholesky(hessian, gradient) {
		fitted.terms[i].weight += float32(residual)
	}
	fitted.bias = s.fitBias(fitted.terms, float32(priorPrecision)/4)
	return fitted
}

// accumulateQuery adds the examples from start to end to the gradient and to the Hessian's lower triangle.
func (s *exampleSet) accumulateQuery(start, end int, gradient []float64, hessian [][]float64) {
	positiveCount, totalOdds, odds := 0, 0.0, make([]float64, end-start)
	var mean, centered [featureCount]float64
	for i := start; i < end; i++ {
		positiveCount += int(fastmath.IntIndicator(s.labels[i]))
		odds[i-start] = float64(fastmath.Exp(s.scoreRow(i, s.base.terms)))
		totalOdds += odds[i-start]
		for j, value := range s.getRow(i) {
			mean[j] += odds[i-start] * float64(value)
		}
	}
	if positiveCount == 0 {
		return
	}
	// The square root keeps one long session from outweighing many short ones.
	queryWeight := math.Sqrt(float64(positiveCount))
	for i := start; i < end; i++ {
		curvature := queryWeight * odds[i-start] / totalOdds
		for j, value := range s.getRow(i) {
			centered[j] = float64(value) - mean[j]/totalOdds
			if s.labels[i] {
				gradient[j] += centered[j] / queryWeight
			}
			scaled, row := curvature*centered[j], hessian[j]
			for k := range row {
				row[k] += scaled * centered[k]
			}
		}
	}
}

// fitBias returns the intercept, which moves the sum of the examples' probabilities toward their number of positives.
func (s *exampleSet) fitBias(terms []term, priorPrecision float32) float32 {
	const stepCount, maxStep = 5, 1.5
	scores := make([]float32, len(s.labels))
	for i := range scores {
		scores[i] = s.scoreRow(i, terms)
	}
	bias := s.base.bias
	for range stepCount {
		gradient, curvature := priorPrecision*(s.base.bias-bias), priorPrecision
		for i, score := range scores {
			probability := ToProbability(bias + score)
			gradient += fastmath.Indicator(s.labels[i]) - probability
			curvature += probability * (1 - probability)
		}
		bias += min(max(gradient/curvature, -maxStep), maxStep)
	}
	return bias
}

// ToProbability converts log-odds to a probability.
func ToProbability(logOdds float32) float32 { return 1 / (1 + fastmath.Exp(-logOdds)) }

// solveCholesky solves Ax = b in place, given the lower triangle of a positive definite A.
// gonum would do the same, but would add several hundred kB to the WebAssembly module.
func solveCholesky(a [][]float64, b []float64) []float64 {
	for i, row := range a {
		for j := range row {
			for k := range j {
				row[j] -= row[k] * a[j][k]
			}
			if j < i {
				row[j] /= a[j][j]
				b[i] -= row[j] * b[j]
			}
		}
		row[i] = math.Sqrt(row[i])
		b[i] /= row[i]
	}
	for i := len(a) - 1; i >= 0; i-- {
		b[i] /= a[i][i]
		for j := range i {
			b[j] -= a[i][j] * b[i]
		}
	}
	return b
}
