package crds_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/kubeplan/kubeplan/types/crds"
)

// kubectl apply stores the whole definition in an annotation.
func TestDefinitionsFitKubectlApply(t *testing.T) {
	definitions, err := crds.Load()
	require.NoError(t, err)
	require.NotEmpty(t, definitions)
	for _, definition := range definitions {
		data, err := definition.MarshalJSON()
		require.NoError(t, err)
		assert.NoError(t, validation.ValidateAnnotationsSize(map[string]string{"kubectl.kubernetes.io/last-applied-configuration": string(data)}), definition.GetName())
	}
}
