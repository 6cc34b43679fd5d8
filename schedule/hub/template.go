package hub

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/plan"
)

// readTemplate returns the object, or nil if it is missing or being deleted.
func readTemplate(ctx context.Context, r plan.Reader, ref plan.Ref) (*unstructured.Unstructured, error) {
	template, found, err := plan.Unstructured(ref.GVK).Get(ctx, r, ref.Namespace, ref.Name)
	// An empty namespace in a query means any, but here it means cluster-scoped.
	if !found || template.GetNamespace() != ref.Namespace || template.GetDeletionTimestamp() != nil {
		return nil, err
	}
	return template, nil
}

// propagatable reports whether a policy may claim the object.
func propagatable(ref plan.Ref) bool {
	namespace := ref.Namespace
	if ref.GVK.GroupKind() == (schema.GroupKind{Kind: "Namespace"}) {
		namespace = ref.Name
	}
	return !check.NeverPropagated(namespace) && propagatableKind(ref.GVK.GroupKind())
}

func propagatableKind(kind schema.GroupKind) bool {
	switch kind.String() {
	case "Event", "Event.events.k8s.io", "Lease.coordination.k8s.io":
		return false
	}
	return !strings.HasSuffix(kind.Group, ".karmada.io")
}
