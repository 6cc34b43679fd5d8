package v1alpha1_test

import (
	"testing"

	"github.com/kubeplan/kubeplan/internal/test/apitest"
	"github.com/kubeplan/kubeplan/types/karmada/apps/v1alpha1"
)

func TestKinds(t *testing.T) {
	apitest.Kinds(t, v1alpha1.AddToScheme, v1alpha1.Kinds())
}
