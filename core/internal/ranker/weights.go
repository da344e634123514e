package ranker

import (
	"fmt"
	"math"
	"slices"

	"github.com/ebb/ebb/core/ifmm"
	"github.com/ebb/ebb/internal/container"
)

// Weights are a user's forgetting parameters and scoring network. They are immutable, so models can share them.
type Weights struct {
	// Forgetting is read-only: retention and experience are tabulated from it.
	Forgetting ifmm.Params

	network    *network
	retention  [maxContextLength]float32 // by lag - 1
	experience [32]float32               // by listen count
}

// defaultForgetting is the starting point of every user's fit.
var defaultForgetting = ifmm.Params{Variant: ifmm.NOHY, Phi: 0.1, Alpha: 0.6, C: 0.4}

func newWeights(forgetting ifmm.Params, net *network) *Weights {
	w := &Weights{Forgetting: forgetting, network: net}
	for i := range w.retention {
		w.retention[i] = float32(forgetting.Retention(i+1) / forgetting.Retention(1))
	}
	for listenCount := range w.experience {
		w.experience[listenCount] = float32(forgetting.Experience(float64(listenCount), 0) / forgetting.Experience(1, 0))
	}
	return w
}

// getExperience is Eq. 9, with listenCount clamped to the tabulated range.
func (w *Weights) getExperience(listenCount int32) float32 {
	return w.experience[min(int(listenCount), len(w.experience)-1)]
}

// featureRevision is the first element of flattened weights. Increment it when
// the meaning of a feature changes, so that older weights are converted or rejected.
const featureRevision = 2

// maxWeightMagnitude bounds stored weights, so that scores do not overflow.
const maxWeightMagnitude = 1000

// Flatten returns the network in the format of a table's Prior column.
func (w *Weights) Flatten() []float32 {
	values := []float32{featureRevision}
	for _, layer := range w.network.listLayers() {
		values = append(values, layer[:]...)
	}
	return values
}

// parseNetwork is the inverse of [Weights.Flatten]. ok is false if values
// have another length or revision, or one exceeds maxWeightMagnitude.
func parseNetwork(values []float32) (net *network, ok bool) {
	net = new(network)
	layers := net.listLayers()
	if len(values) > 0 && values[0] == 1 {
		values = migrateRevision1(values)
	}
	isOutOfRange := func(value float32) bool { return math.Abs(float64(value)) > maxWeightMagnitude }
	if len(values) != 1+len(layers)*hiddenSize || values[0] != featureRevision || slices.ContainsFunc(values, isOutOfRange) {
		return nil, false
	}
	for i, layer := range layers {
		copy(layer[:], values[1+i*hiddenSize:])
	}
	return net, true
}

var weightsFormat = container.Format{Name: "Ebb model", Version: 1, MaxBytes: 1 << 20, Level: 1}

// MarshalBinary encodes w, so that a fit can be cached.
func (w *Weights) MarshalBinary() ([]byte, error) {
	var writer container.Writer
	writer.WriteInt("phi", int64(math.Float64bits(w.Forgetting.Phi)))
	writer.WriteInt("alpha", int64(math.Float64bits(w.Forgetting.Alpha)))
	writer.WriteInt("c", int64(math.Float64bits(w.Forgetting.C)))
	writer.WriteFloats("weights", w.Flatten())
	return weightsFormat.Encode(&writer)
}

// UnmarshalBinary decodes the output of [Weights.MarshalBinary]. It returns
// an error for data from a release with other features: the caller must refit.
func (w *Weights) UnmarshalBinary(data []byte) error {
	reader, err := weightsFormat.Decode(data)
	if err != nil {
		return err
	}
	forgetting := defaultForgetting
	forgetting.Phi = math.Float64frombits(uint64(reader.ReadInt("phi")))
	forgetting.Alpha = math.Float64frombits(uint64(reader.ReadInt("alpha")))
	forgetting.C = math.Float64frombits(uint64(reader.ReadInt("c")))
	values := reader.ReadFloats("weights")
	if err := reader.Err(); err != nil {
		return err
	}
	net, ok := parseNetwork(values)
	if !ok {
		return fmt.Errorf("%s has %d weights that are not valid for feature revision %d", weightsFormat.Name, len(values), featureRevision)
	}
	*w = *newWeights(forgetting, net)
	return nil
}
