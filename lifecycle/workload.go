package lifecycle

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// OptIn puts a pod or template that you are building under the lifecycle: it adds the
// control label and the readiness gate, in place.
func OptIn(meta *metav1.ObjectMeta, spec *corev1.PodSpec) {
	metav1.SetMetaDataLabel(meta, v1alpha1.ControlledByKusionStackLabelKey, "true")
	AddGate(spec)
}

// Busy reports whether the pod is terminating, marked for deletion, or in anyone's
// operation. A budget should count it as unavailable, though it may still serve.
func Busy(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp != nil || MarkedForDeletion(pod) || len(Operations(pod)) > 0
}
