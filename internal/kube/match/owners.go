package match

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// ControlledBy reports whether the object's controller is of this custom kind.
func ControlledBy(obj metav1.Object, kind schema.GroupVersionKind) bool {
	owner := metav1.GetControllerOfNoCopy(obj)
	return owner != nil && isOf(owner, kind)
}

// NamesOwner reports whether the reference means the named object of this custom kind.
// It ignores the UID, since a manifest is written before its owner has one.
func NamesOwner(owner metav1.OwnerReference, kind schema.GroupVersionKind, name string) bool {
	return owner.Name == name && isOf(&owner, kind)
}

func isOf(owner *metav1.OwnerReference, kind schema.GroupVersionKind) bool {
	group, _, _ := strings.Cut(owner.APIVersion, "/")
	return owner.Kind == kind.Kind && group == kind.Group
}
