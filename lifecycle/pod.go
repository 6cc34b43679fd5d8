package lifecycle

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Controlled reports whether the pod has opted in to the lifecycle.
func Controlled(pod *corev1.Pod) bool {
	return pod.Labels[v1alpha1.ControlledByKusionStackLabelKey] == "true"
}

// Available reports whether the pod is labelled as in service. Rollouts and budgets
// go by this and not by Ready, since it also covers cooperators.
func Available(pod *corev1.Pod) bool { return hasKey(pod.Labels, v1alpha1.PodServiceAvailableLabel) }

// Out reports whether an operation has taken the pod out of traffic, or has been
// admitted to. The pod may be Ready for a moment yet.
func Out(pod *corev1.Pod) bool {
	return gateClosed(pod) || slices.ContainsFunc(readTracks(make([]track, 0, usualTracks), pod.Labels), track.takesOut)
}

// KubeletTimeout is how long a pod may stay Ready behind a closed gate. After that its
// node counts as not answering, and operations go ahead.
const KubeletTimeout = 5 * time.Minute

// Drained reports whether the pod is out of traffic: its gate is closed, every
// cooperator has let go of it, and it is no longer Ready, unless [Advance] has stopped
// waiting for that after [KubeletTimeout]. A pod with no gate cannot be taken out of
// traffic, and counts as drained.
func Drained(pod *corev1.Pod) bool {
	timedOut := func(t track) bool { return t.has(operate) && !t.has(keepsTraffic) }
	return released(pod) && (!stillReady(pod) || slices.ContainsFunc(readTracks(nil, pod.Labels), timedOut))
}

// drainedAt is [Drained] for an operation that has yet to be allowed.
func drainedAt(pod *corev1.Pod, now time.Time) bool {
	return released(pod) && (!stillReady(pod) || !now.Before(kubeletDeadline(pod, now)))
}

// released reports whether all but the kubelet have done their part in a drain.
func released(pod *corev1.Pod) bool {
	return !gated(&pod.Spec) || gateClosed(pod) && !slices.ContainsFunc(pod.Finalizers, protects)
}

// stillProtected reports whether a cooperator has yet to answer a closed gate.
func stillProtected(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Finalizers, protects) && gated(&pod.Spec) && gateClosed(pod)
}

// stillReady reports whether the kubelet has yet to answer a closed gate. Until it
// does, Services send traffic to the pod.
func stillReady(pod *corev1.Pod) bool { return gated(&pod.Spec) && gateClosed(pod) && pods.Ready(pod) }

// kubeletDeadline returns when to stop waiting for a pod that is [stillReady]. If
// whoever closed the gate left no time, it counts from an admission, or else from now.
func kubeletDeadline(pod *corev1.Pod, now time.Time) time.Time {
	closed := pods.Condition(pod, v1alpha1.ReadinessGatePodServiceReady).LastTransitionTime.Time
	for _, t := range readTracks(nil, pod.Labels) {
		if value, admitted := lookUp(pod, preChecked, t.id); admitted && closed.IsZero() {
			closed = readStamp(value)
		}
	}
	if closed.IsZero() {
		closed = now
	}
	return closed.Add(KubeletTimeout)
}

func gateClosed(pod *corev1.Pod) bool {
	return pods.Status(pod, v1alpha1.ReadinessGatePodServiceReady) == corev1.ConditionFalse
}

// MarkedForDeletion reports whether the pod has a to-delete label, in either spelling.
func MarkedForDeletion(pod *corev1.Pod) bool {
	return hasKey(pod.Labels, v1alpha1.PodDeletionIndicationLabelKey) ||
		hasKey(pod.Labels, v1alpha1.CollaSetDeletionIndicationLabel)
}

// MarkForDeletion asks for the pod to be drained and then deleted. It returns the
// pod itself if that is asked already, and otherwise a changed deep copy.
func MarkForDeletion(pod *corev1.Pod, now time.Time) *corev1.Pod {
	if MarkedForDeletion(pod) {
		return pod
	}
	return withLabel(pod, v1alpha1.PodDeletionIndicationLabelKey, stamp(now))
}

func addGate(spec *corev1.PodSpec) {
	if !gated(spec) {
		spec.ReadinessGates = append(spec.ReadinessGates, corev1.PodReadinessGate{ConditionType: v1alpha1.ReadinessGatePodServiceReady})
	}
}

func gated(spec *corev1.PodSpec) bool {
	return slices.Contains(spec.ReadinessGates, corev1.PodReadinessGate{ConditionType: v1alpha1.ReadinessGatePodServiceReady})
}

func staysOffline(pod *corev1.Pod) bool { return hasKey(pod.Labels, v1alpha1.PodStayOfflineLabel) }

// managed reports whether the engine may write to the pod.
func managed(pod *corev1.Pod) bool { return Controlled(pod) && pod.DeletionTimestamp == nil }
