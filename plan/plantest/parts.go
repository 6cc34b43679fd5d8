package plantest

import (
	"maps"
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/plan"
)

// An API server treats an object as three parts: metadata, status and the rest.
// These functions take them apart, on trees and Go types alike.

func isTree(obj plan.Object) bool {
	_, ok := obj.(*unstructured.Unstructured)
	return ok
}

// shallowCopy returns a copy whose parts and metadata fields may be replaced.
func shallowCopy(obj plan.Object) plan.Object {
	if tree, ok := obj.(*unstructured.Unstructured); ok {
		top := maps.Clone(tree.Object)
		if metadata, ok := top["metadata"].(map[string]any); ok {
			top["metadata"] = maps.Clone(metadata)
		}
		return &unstructured.Unstructured{Object: top}
	}
	clone := reflect.New(reflect.TypeOf(obj).Elem())
	clone.Elem().Set(reflect.ValueOf(obj).Elem())
	return clone.Interface().(plan.Object)
}

// withStatus returns a shallow copy of obj that has the status of from, which is
// of the same Go type, or no status if from is nil.
func withStatus(obj, from plan.Object) plan.Object {
	obj = shallowCopy(obj)
	if tree, ok := obj.(*unstructured.Unstructured); ok {
		delete(tree.Object, "status")
		if source, ok := from.(*unstructured.Unstructured); ok && source.Object["status"] != nil {
			tree.Object["status"] = source.Object["status"]
		}
		return tree
	}
	if status := reflect.ValueOf(obj).Elem().FieldByName("Status"); status.IsValid() {
		status.SetZero()
		if from != nil {
			status.Set(reflect.ValueOf(from).Elem().FieldByName("Status"))
		}
	}
	return obj
}

// sameContent reports whether two objects of one Go type differ at most in metadata.
func sameContent(a, b plan.Object) bool {
	content := func(obj plan.Object) plan.Object {
		obj = shallowCopy(obj)
		if tree, ok := obj.(*unstructured.Unstructured); ok {
			delete(tree.Object, "metadata")
		} else {
			reflect.ValueOf(obj).Elem().FieldByName("ObjectMeta").SetZero()
		}
		return obj
	}
	return semantic.Same(content(a), content(b))
}
