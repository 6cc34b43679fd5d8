package match

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Toleration reports whether a toleration matches a taint. An unknown operator matches none.
// The API's own method is not used: its signature differs between Kubernetes versions.
func Toleration(t corev1.Toleration, taint *corev1.Taint) bool {
	if t.Effect != "" && t.Effect != taint.Effect || t.Key != "" && t.Key != taint.Key {
		return false
	}
	if t.Operator == "" || t.Operator == corev1.TolerationOpEqual {
		return t.Value == taint.Value
	}
	return t.Operator == corev1.TolerationOpExists
}

// Tolerates reports whether one of the tolerations matches the taint.
func Tolerates(tolerations []corev1.Toleration, taint *corev1.Taint) bool {
	return slices.ContainsFunc(tolerations, func(t corev1.Toleration) bool { return Toleration(t, taint) })
}
