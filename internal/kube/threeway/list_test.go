package threeway_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/kube/threeway"
)

func TestNoRecordHoldsTheSecretsOfAList(t *testing.T) {
	for _, kind := range []string{"List", "SecretList", "list"} {
		list := map[string]any{"apiVersion": "v1", "kind": kind, "items": []any{
			map[string]any{"apiVersion": "v1", "kind": "Secret", "stringData": map[string]any{"p": "sesame"}},
		}}
		assert.NotContains(t, fmt.Sprint(threeway.Redact(list)), "sesame")
		for _, mode := range []threeway.Mode{threeway.Restore, threeway.ChangesOnly} {
			stamped, _, err := threeway.Record("last").Apply(mode, &unstructured.Unstructured{Object: list}, nil)
			require.NoError(t, err)
			assert.Contains(t, stamped.GetAnnotations()["last"], "items")
			assert.NotContains(t, stamped.GetAnnotations()["last"], "sesame")
		}
	}
}
