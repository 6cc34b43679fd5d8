package driver

import (
	"testing"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/plan"
)

func TestAReplyQuotesNoCarriedSecret(t *testing.T) {
	obj := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "example.com/v1", "kind": "Parcel", "metadata": map[string]any{"name": "a"},
		"spec": map[string]any{"note": "public", "manifest": map[string]any{"apiVersion": "v1", "kind": "Secret", "data": map[string]any{"p": "c2VzYW1l"}}},
	}}
	err := withoutValues(apierrors.NewBadRequest("denied: public sesame c2VzYW1l"), plan.Unstructured(obj.GroupVersionKind()).Create(obj))
	assert.EqualError(t, err, "denied: public (hidden) (hidden)")
}
