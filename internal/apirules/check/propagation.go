package check

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/kube/match"
)

// ExecutionSpacePrefix and a cluster's name make the namespace of that cluster's Works.
const ExecutionSpacePrefix = "karmada-es-"

// ResourceSelector has the fields of a Karmada policy's, which converts to it.
type ResourceSelector struct {
	APIVersion    string                `json:"apiVersion"`
	Kind          string                `json:"kind"`
	Namespace     string                `json:"namespace"`
	Name          string                `json:"name"`
	LabelSelector *metav1.LabelSelector `json:"labelSelector"`
}

// Selects reports whether the selector takes an object of this kind. A name beats the labels.
func (s ResourceSelector) Selects(kind schema.GroupVersionKind, obj metav1.Object) bool {
	switch {
	case s.Kind != kind.Kind, s.Namespace != "" && s.Namespace != obj.GetNamespace(), s.APIVersion != kind.GroupVersion().String():
		return false
	case s.Name != "":
		return s.Name == obj.GetName()
	}
	return s.LabelSelector == nil || match.Selector(s.LabelSelector).Matches(labels.Set(obj.GetLabels()))
}

// SelectedByDefault reports whether a Karmada v0.2.0 policy that has no selector takes an
// object of its namespace.
func SelectedByDefault(kind schema.GroupKind, obj metav1.Object) bool {
	return kind != schema.GroupKind{Kind: "Secret"} && metav1.GetControllerOfNoCopy(obj) == nil
}

// NeverPropagated reports whether a namespace is Kubernetes' or Karmada's own.
func NeverPropagated(namespace string) bool {
	return namespace == "karmada-system" || namespace == "karmada-cluster" ||
		strings.HasPrefix(namespace, "kube-") || strings.HasPrefix(namespace, ExecutionSpacePrefix)
}
