package render

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// ChildResources lists the objects that a live workload owns in its namespace: kind
// by kind, and by name within a kind. cluster is "" for the host. The objects are the
// Reader's: copy one before changing it.
func ChildResources(ctx context.Context, r plan.Reader, cluster string, workload plan.Object, kinds []oam.ChildResourceKind) ([]*unstructured.Unstructured, error) {
	if workload.GetUID() == "" {
		return nil, nil // an empty Owner would select everything
	}
	var children []*unstructured.Unstructured
	for _, child := range kinds {
		kind := plan.Unstructured(schema.FromAPIVersionAndKind(child.APIVersion, child.Kind)).In(memberName(cluster))
		owned, err := kind.List(ctx, r, plan.Query{Namespace: workload.GetNamespace(), Owner: workload.GetUID(), Labels: labels.SelectorFromSet(child.Selector)})
		if err != nil {
			return nil, err
		}
		children = append(children, owned...)
	}
	return children, nil
}
