package ifmm

// DefaultRegularization keeps the parameters near their initial values until there are some tens of examples.
const DefaultRegularization = 4

const (
	maxIterations = 50
	maxHalvings   = 12
	minGain       = 1e-4 // in nats over all examples; far below the sampling noise
	maxStepSize   = 1    // the trust region of the quadratic model, on each axis
)

// Fit returns the parameters of initial's variant that maximize objective within
// the paper's bounds. It is deterministic.
//
// regularization is the precision of a Gaussian prior centered on initial, which
// prevents overfitting a short history. Pass [DefaultRegularization], or 0 for no prior.
//
// The paper uses gradient ascent. Newton's method reaches the same maximum in a
// few iterations, and needs no learning rate.
func Fit(initial Params, examples [][]Lag, objective Objective, regularization float64) Params {
	logLikelihood, priorMean := newLikelihood(initial.Variant, examples, objective), initial.toPoint()
	evaluatePosterior := func(x point) quadraticModel {
		posterior := logLikelihood.evaluateAt(x)
		for i := range x {
			deviation := x[i] - priorMean[i]
			posterior.value -= regularization * deviation * deviation / 2
			posterior.gradient[i] -= regularization * deviation
			posterior.curvature[i][i] += regularization
		}
		return posterior
	}
	lower, upper := initial.Variant.getBounds()
	return initial.Variant.toParams(maximizeInBox(evaluatePosterior, priorMean, lower, upper))
}

// maximizeInBox runs Newton's method with a backtracking line search from x, between lower and upper.
func maximizeInBox(evaluateAt func(point) quadraticModel, x, lower, upper point) point {
	current := evaluateAt(x)
	for range maxIterations {
		nextX := current.findArgmax(x, lower, upper)
		next := evaluateAt(nextX)
		for halvingCount := 0; next.value < current.value && halvingCount < maxHalvings; halvingCount++ {
			for i := range nextX {
				nextX[i] = (nextX[i] + x[i]) / 2
			}
			next = evaluateAt(nextX)
		}
		gain := next.value - current.value
		if gain > 0 {
			x, current = nextX, next
		}
		if !(gain > minGain) {
			break
		}
	}
	return x
}

// A quadraticModel is the second-order approximation of the objective around a point.
type quadraticModel struct {
	value     float64
	gradient  point
	curvature [4]point // an estimate of the negative Hessian
}

// findArgmax returns the point between lower and upper that maximizes q, which is
// centered on x. It uses coordinate ascent, for which the bounds are a simple clamp.
func (q quadraticModel) findArgmax(x, lower, upper point) point {
	const sweepCount, minCurvature = 100, 1e-9
	argmax := x
	for range sweepCount {
		for i := range argmax {
			gradient := q.gradient[i]
			for k := range argmax {
				gradient -= q.curvature[i][k] * (argmax[k] - x[k])
			}
			argmax[i] += gradient / (q.curvature[i][i] + minCurvature)
			argmax[i] = min(max(argmax[i], lower[i], x[i]-maxStepSize), upper[i], x[i]+maxStepSize)
		}
	}
	return argmax
}
