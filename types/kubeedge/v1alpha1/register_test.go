package v1alpha1_test

import (
	"testing"

	"github.com/kubeplan/kubeplan/internal/test/apitest"
	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

func TestKinds(t *testing.T) {
	apitest.Kinds(t, kubeedge.AddToScheme, kubeedge.Kinds())
}
