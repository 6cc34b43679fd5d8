package v1alpha1_test

import (
	"testing"

	"sigs.k8s.io/randfill"

	"github.com/kubeplan/kubeplan/internal/test/apitest"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

func TestKinds(t *testing.T) {
	// An API server stores no integer above the range of int64.
	apitest.Kinds(t, api.AddToScheme, api.Kinds(), func(n *uint64, c randfill.Continue) { *n = uint64(c.Int63()) })
}
