package podlifecycle

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// readyDelay is how long after the gate opens the kubelet is expected to report Ready.
const readyDelay = 5 * time.Second

// postponeUntil returns until when to put off a write that only clears the labels of
// finished operations, or the zero time. If Ready is about to follow, the write that
// puts the pod in service can clear them too.
func postponeUntil(pod *corev1.Pod, progress lifecycle.Progress, now time.Time) time.Time {
	onlyClears := lifecycle.PhaseOf(pod) == lifecycle.PhaseCompleting && len(lifecycle.Operations(progress.Pod)) == 0 &&
		len(progress.Dropped) == 0 && len(progress.Waiting) == 0 && !lifecycle.Available(pod)
	gate := pods.Condition(pod, v1alpha1.ReadinessGatePodServiceReady)
	if !onlyClears || gate == nil || gate.Status != corev1.ConditionTrue || !aboutToBeReady(pod) {
		return time.Time{}
	}
	opened := gate.LastTransitionTime.Time
	if until := opened.Add(readyDelay); !now.Before(opened) && now.Before(until) {
		return until
	}
	return time.Time{}
}

// aboutToBeReady reports whether the pod lacks Ready, and has all that the kubelet derives it from.
func aboutToBeReady(pod *corev1.Pod) bool {
	closed := func(gate corev1.PodReadinessGate) bool {
		return pods.Status(pod, gate.ConditionType) != corev1.ConditionTrue
	}
	return !pods.Ready(pod) && pods.Status(pod, corev1.ContainersReady) == corev1.ConditionTrue && !slices.ContainsFunc(pod.Spec.ReadinessGates, closed)
}
