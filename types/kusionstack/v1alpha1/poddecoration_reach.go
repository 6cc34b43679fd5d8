package v1alpha1

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// CollaSetOf returns an object's controller reference if that is a CollaSet, and
// otherwise nil. Only such a pod can be decorated or replaced. The result is shared
// with the object.
func CollaSetOf(obj metav1.Object) *metav1.OwnerReference {
	owner := metav1.GetControllerOfNoCopy(obj)
	if owner == nil || owner.Kind != CollaSetKind.GVK.Kind {
		return nil
	}
	if group, _, _ := strings.Cut(owner.APIVersion, "/"); group != GroupVersion.Group {
		return nil
	}
	return owner
}
