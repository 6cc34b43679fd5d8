package pods

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// Sidecar reports whether an init container keeps running beside the pod's containers.
func Sidecar(init *corev1.Container) bool {
	return ptr.Deref(init.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways
}

// Container returns the container or sidecar of this name, or nil. Those are the ones
// that the kubelet starts anew when the text of their image changes.
func Container(pod *corev1.Pod, name string) *corev1.Container {
	for i := range pod.Spec.Containers {
		if c := &pod.Spec.Containers[i]; c.Name == name {
			return c
		}
	}
	for i := range pod.Spec.InitContainers {
		if c := &pod.Spec.InitContainers[i]; c.Name == name && Sidecar(c) {
			return c
		}
	}
	return nil
}

// ContainerStatus returns the status of the container or init container of this name.
// It is empty if the kubelet has reported none.
func ContainerStatus(pod *corev1.Pod, name string) corev1.ContainerStatus {
	for _, statuses := range [][]corev1.ContainerStatus{pod.Status.ContainerStatuses, pod.Status.InitContainerStatuses} {
		if i := slices.IndexFunc(statuses, func(s corev1.ContainerStatus) bool { return s.Name == name }); i >= 0 {
			return statuses[i]
		}
	}
	return corev1.ContainerStatus{}
}

// ContainerEnded reports whether a [Container] has exited, and its restart policy
// leaves it so. No change of its image starts it again.
func ContainerEnded(pod *corev1.Pod, container *corev1.Container) bool {
	exit := ContainerStatus(pod, container.Name).State.Terminated
	if exit == nil || len(container.RestartPolicyRules) > 0 {
		return false
	}
	policy := pod.Spec.RestartPolicy
	if container.RestartPolicy != nil {
		policy = corev1.RestartPolicy(*container.RestartPolicy)
	}
	return policy == corev1.RestartPolicyNever || policy == corev1.RestartPolicyOnFailure && exit.ExitCode == 0
}

// KubeletIsBehind reports whether the status is known to describe an earlier spec.
// A kubelet before Kubernetes 1.34 does not say, which shows in a condition that only
// it writes: the scheduler sets status.observedGeneration too.
func KubeletIsBehind(pod *corev1.Pod) bool {
	own := Condition(pod, corev1.ContainersReady)
	return own != nil && own.ObservedGeneration > 0 && pod.Status.ObservedGeneration < pod.Generation
}

// FixedAnnotation reports whether the API server refuses to add, change or remove this
// annotation on a pod that exists.
func FixedAnnotation(key string) bool {
	return key == corev1.MirrorPodAnnotationKey || strings.HasPrefix(key, corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix)
}
