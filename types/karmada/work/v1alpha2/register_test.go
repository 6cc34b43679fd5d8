package v1alpha2_test

import (
	"testing"

	"github.com/kubeplan/kubeplan/internal/test/apitest"
	"github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

func TestKinds(t *testing.T) {
	apitest.Kinds(t, v1alpha2.AddToScheme, v1alpha2.Kinds())
}
