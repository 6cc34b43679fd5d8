package v1beta1_test

import (
	"testing"

	"sigs.k8s.io/randfill"

	"github.com/kubeplan/kubeplan/internal/test/apitest"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

func TestKinds(t *testing.T) {
	apitest.Kinds(t, oam.AddToScheme, oam.Kinds(), func(c *oam.ApplicationComponent, fill randfill.Continue) {
		fill.FillNoCustom(c)
		c.ReplicaKey = "" // never stored
	}, func(m *map[string]string, fill randfill.Continue) {
		*m = map[string]string{"key": fill.String(0)} // JSON cannot tell a pointer to a nil map from nil
	})
}
