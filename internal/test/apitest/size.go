package apitest

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/kubeplan/kubeplan/plan"
)

// RequireStorable checks that each object fits in etcd's 1.5 MiB, and its annotations
// in their 256 KiB. It logs the largest of each kind.
func RequireStorable(t testing.TB, objects []plan.Object) {
	t.Helper()
	require.NotEmpty(t, objects)
	largest := map[string]int{}
	for _, obj := range objects {
		kind := obj.GetObjectKind().GroupVersionKind().Kind
		data, err := json.Marshal(obj)
		require.NoError(t, err)
		require.LessOrEqual(t, len(data), 1536<<10, "bytes of %s %s", kind, obj.GetName())
		require.NoError(t, validation.ValidateAnnotationsSize(obj.GetAnnotations()), "%s %s", kind, obj.GetName())
		largest[kind] = max(largest[kind], len(data))
	}
	t.Log("most bytes:", largest)
}
