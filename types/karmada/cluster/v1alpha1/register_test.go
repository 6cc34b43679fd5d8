package v1alpha1_test

import (
	"testing"

	"sigs.k8s.io/randfill"

	"github.com/kubeplan/kubeplan/internal/test/apitest"
	"github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
)

func TestKinds(t *testing.T) {
	// An API server holds no integer beyond int64.
	grade := func(n *uint, c randfill.Continue) { *n = uint(c.Uint32()) }
	apitest.Kinds(t, v1alpha1.AddToScheme, v1alpha1.Kinds(), grade)
}
