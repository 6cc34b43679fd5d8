// Package pods answers the questions about a pod's state that every engine asks.
package pods

import (
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Condition returns the pod's condition of this type, or nil.
func Condition(pod *corev1.Pod, kind corev1.PodConditionType) *corev1.PodCondition {
	for i := range pod.Status.Conditions {
		if pod.Status.Conditions[i].Type == kind {
			return &pod.Status.Conditions[i]
		}
	}
	return nil
}

// Status returns the status of the pod's condition of this type, or "".
func Status(pod *corev1.Pod, kind corev1.PodConditionType) corev1.ConditionStatus {
	if condition := Condition(pod, kind); condition != nil {
		return condition.Status
	}
	return ""
}

// Ready reports whether the Ready condition is True.
func Ready(pod *corev1.Pod) bool { return Status(pod, corev1.PodReady) == corev1.ConditionTrue }

// Available reports whether the pod has been Ready for minReadySeconds. If it is Ready and
// has not, at is when it will have.
func Available(pod *corev1.Pod, minReadySeconds int32, now time.Time) (available bool, at time.Time) {
	if !Ready(pod) {
		return false, time.Time{}
	}
	at = Condition(pod, corev1.PodReady).LastTransitionTime.Add(time.Duration(minReadySeconds) * time.Second)
	// With no time to wait, it does not matter if the node's clock is ahead.
	if minReadySeconds > 0 && now.Before(at) {
		return false, at
	}
	return true, time.Time{}
}

// Finished reports whether the pod has Succeeded or Failed.
func Finished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// Live reports whether the pod is neither terminating nor finished.
func Live(pod *corev1.Pod) bool { return pod.DeletionTimestamp == nil && !Finished(pod) }
