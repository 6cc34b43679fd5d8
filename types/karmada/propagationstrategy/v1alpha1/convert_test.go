package v1alpha1_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
)

func TestManifestStatusReadsBothSpellings(t *testing.T) {
	for _, key := range []string{"status", "Status"} {
		var status legacyapi.ManifestStatus
		require.NoError(t, utiljson.Unmarshal([]byte(`{"identifier":{"name":"web"},"`+key+`":{"replicas":2}}`), &status))
		assert.Equal(t, "web", status.Identifier.Name)
		assert.JSONEq(t, `{"replicas":2}`, string(status.Status.Raw), key)
	}
}
