package ranker

import (
	"testing"

	"github.com/ebb/ebb/core/table"
)

func TestGetPriorConvertsRevision1(t *testing.T) {
	// The layout of the first release. Each weight encodes its own index.
	const oldFeatureCount, oldRetrievalFeatureCount, oldContextFeatureCount, scale = 56, 19, 45, 1.0 / 16
	values := []float32{1}
	for i := range (oldFeatureCount + 4*oldContextFeatureCount) * 32 {
		values = append(values, float32(i)*scale)
	}
	prior := GetPrior(&table.Table{Prior: values})
	if prior == GetPrior(nil) {
		t.Fatal("GetPrior ignored weights of revision 1")
	}

	oldIndex := 0
	for f := range featureCount {
		const lastContextOffset = (oldFeatureCount + 4*(oldContextFeatureCount-1)) * 32
		linearLayer := &prior.network.context[firstLinearLayer+f/hiddenSize][oldContextFeatureCount-1]
		actual := [2]float32{prior.network.input[f][31], linearLayer[f%hiddenSize]}
		var expected [2]float32
		if f < oldRetrievalFeatureCount || f >= outsideOption {
			expected = [2]float32{float32(oldIndex*32+31) * scale, float32(lastContextOffset+2*32+oldIndex) * scale}
			oldIndex++
		}
		if actual != expected {
			t.Errorf("feature %d has the input and linear weights %v, expected %v", f, actual, expected)
		}
	}
}
