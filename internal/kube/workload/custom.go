package workload

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/base/tree"
)

// DefinitionKind is that of a CustomResourceDefinition.
var DefinitionKind = schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}

// IsCustom reports whether the kind is of a group that is not Kubernetes' own.
func IsCustom(kind schema.GroupKind) bool {
	return strings.Contains(kind.Group, ".") && !strings.HasSuffix(kind.Group, ".k8s.io")
}

// ScalePath returns the field that the scale subresource of a CustomResourceDefinition
// writes in one version, or nil.
func ScalePath(definition *unstructured.Unstructured, version string) []string {
	for _, served := range tree.MapsAt(definition.Object, "spec", "versions") {
		if path := tree.TextAt(served, "subresources", "scale", "specReplicasPath"); served["name"] == version && strings.HasPrefix(path, ".spec.") {
			return strings.Split(path[1:], ".")
		}
	}
	return nil
}
