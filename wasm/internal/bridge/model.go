package bridge

import (
	"github.com/go-faster/jx"

	"github.com/ebb/ebb/core/engine"
	"github.com/ebb/ebb/core/ifmm"
)

const (
	defaultResultCount         = 10
	defaultAccuracyListenCount = 200
	maxRetainedPredictions     = 200
	retentionCurveLength       = 20
)

// A predictor holds the bindings and the results of predict, which would otherwise be allocated for each call.
type predictor struct {
	query       engine.Query
	decodeArgs  binding
	predictions []engine.Prediction
}

func newPredictor() *predictor {
	p := new(predictor)
	options := schema{"count": bindCount(&p.query.Count), "at": bindTimestamp(&p.query.At), "unheard": bindBool(&p.query.Unheard)}
	p.decodeArgs = bindObject(schema{"options": bindObject(options)})
	return p
}

func handlePredict(eng *engine.Engine, call *Call) error {
	if call.predictor == nil {
		call.predictor = newPredictor()
	}
	p := call.predictor
	p.query = engine.Query{At: call.Now, Count: defaultResultCount}
	if err := call.decodeWith(p.decodeArgs); err != nil {
		return err
	}
	predictions := eng.PredictInto(p.predictions, p.query)
	if len(predictions) <= maxRetainedPredictions {
		p.predictions = predictions
	}
	writeObjects(&call.Response, predictions, func(encoder *jx.Encoder, prediction *engine.Prediction) {
		writeTrackFields(encoder, &prediction.Track)
		writeFloat32(encoder, "probability", float32(prediction.Probability))
	})
	return nil
}

func handleFit(eng *engine.Engine, call *Call) error {
	parameters, err := eng.Fit()
	if err != nil {
		return err
	}
	encoder := &call.Response
	encoder.ObjStart()
	writeOptionalString(encoder, "model", parameters.Model)
	writeFloat64(encoder, "phi", parameters.Fitted.Phi)
	writeFloat64(encoder, "alpha", parameters.Fitted.Alpha)
	writeFloat64(encoder, "beta", parameters.Fitted.Beta)
	writeFloat64(encoder, "c", parameters.Fitted.C)
	writeInt(encoder, "plays", parameters.Plays)
	writeRetentionCurve(encoder, "retention", parameters.Fitted)
	writeRetentionCurve(encoder, "defaultRetention", parameters.Default)
	encoder.ObjEnd()
	return nil
}

// writeRetentionCurve writes the retention at each lag, relative to lag 1.
func writeRetentionCurve(encoder *jx.Encoder, name string, params ifmm.Params) {
	encoder.FieldStart(name)
	encoder.ArrStart()
	for lag := 1; lag <= retentionCurveLength; lag++ {
		encoder.Float64(params.Retention(lag) / params.Retention(1))
	}
	encoder.ArrEnd()
}

func handleAccuracy(eng *engine.Engine, call *Call) error {
	listenCount := defaultAccuracyListenCount
	if err := call.decodeArgs(schema{"options": bindObject(schema{"plays": bindCount(&listenCount)})}); err != nil {
		return err
	}
	accuracy, err := eng.Accuracy(listenCount)
	if err != nil {
		return err
	}
	encoder, total := &call.Response, float64(max(accuracy.Listens, 1))
	encoder.ObjStart()
	writeInt(encoder, "plays", accuracy.Listens)
	writeFloat64(encoder, "hitRate", float64(accuracy.Hits)/total)
	writeFloat64(encoder, "mostPlayedHitRate", float64(accuracy.MostPlayedHits)/total)
	encoder.ObjEnd()
	return nil
}

func handleSearch(eng *engine.Engine, call *Call) error {
	query, count := "", defaultResultCount
	err := call.decodeArgs(schema{"text": bindString(&query), "options": bindObject(schema{"count": bindCount(&count)})})
	if err != nil {
		return err
	}
	writeObjects(&call.Response, eng.Search(query, count), writeTrackFields)
	return nil
}
