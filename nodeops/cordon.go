package nodeops

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// Cordoned reports whether the node is closed to new pods for maintenance, by kubectl
// or by a NodeOperation. A drain may follow, so it is the time to move a leader away.
func Cordoned(node *corev1.Node) bool {
	return node.Spec.Unschedulable || slices.ContainsFunc(node.Spec.Taints, api.IsOperatingTaint)
}
