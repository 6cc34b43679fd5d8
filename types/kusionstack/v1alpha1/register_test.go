package v1alpha1_test

import (
	"testing"

	"github.com/kubeplan/kubeplan/internal/test/apitest"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func TestKinds(t *testing.T) {
	apitest.Kinds(t, kusion.AddToScheme, kusion.Kinds())
}
