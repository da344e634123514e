package derived

import (
	"testing"

	"github.com/ebb/ebb/core/internal/catalog"
	"github.com/ebb/ebb/core/internal/model"
	"github.com/ebb/ebb/core/internal/model/modeltest"
	"github.com/ebb/ebb/core/internal/userstate"
)

func TestModelSpecsMeetContract(t *testing.T) {
	for _, name := range []string{DefaultModelName, "NO+HY"} {
		spec, err := ParseModelSpec(name)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(name, func(t *testing.T) {
			modeltest.Run(t, func(c *catalog.Catalog) model.Model { return spec.NewModel(c, userstate.New(c)) })
		})
	}
}
