package engine

import (
	"github.com/ebb/ebb/core/ifmm"
)

// Parameters are a listener's forgetting parameters.
type Parameters struct {
	Model   string
	Fitted  ifmm.Params
	Default ifmm.Params // before any fit
	Plays   int         // the number of plays that Fitted was estimated from
}

// Fit fits the model now, on the latest plays. Afterwards, equal plays give equal
// predictions, in whatever order they were recorded.
func (e *Engine) Fit() (Parameters, error) {
	fit, err := e.scheduler.runManualFit()
	return Parameters{
		Model:   e.model.Name,
		Fitted:  e.model.GetForgetting(fit.Weights),
		Default: e.model.GetForgetting(e.derived.GetDefaultWeights()),
		Plays:   fit.PlayCount,
	}, err
}
