package v1alpha2_test

import (
	"testing"

	"github.com/kubeplan/kubeplan/internal/test/apitest"
	oam "github.com/kubeplan/kubeplan/types/oam/v1alpha2"
)

func TestKinds(t *testing.T) {
	apitest.Kinds(t, oam.AddToScheme, oam.Kinds())
}
