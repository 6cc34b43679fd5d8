package lifecycle

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// OptIn returns a copy of a pod that is under the lifecycle: it has the control label,
// and the readiness gate that takes traffic off. Call it before the pod is created,
// since a gate cannot be added later.
func OptIn(pod *corev1.Pod) *corev1.Pod {
	pod = pod.DeepCopy()
	optIn(&pod.ObjectMeta, &pod.Spec)
	return pod
}

// OptInTemplate is [OptIn] for the template of a workload.
func OptInTemplate(template *corev1.PodTemplateSpec) *corev1.PodTemplateSpec {
	template = template.DeepCopy()
	optIn(&template.ObjectMeta, &template.Spec)
	return template
}

func optIn(meta *metav1.ObjectMeta, spec *corev1.PodSpec) {
	metav1.SetMetaDataLabel(meta, v1alpha1.ControlledByKusionStackLabelKey, "true")
	addGate(spec)
}

// Busy reports whether the pod is terminating, marked for deletion, or in anyone's
// operation. A budget should count it as unavailable, though it may still serve.
func Busy(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp != nil || MarkedForDeletion(pod) || len(readTracks(make([]track, 0, usualTracks), pod.Labels)) > 0
}
