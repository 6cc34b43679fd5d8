package collaset

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// startDeadline is how long a pod may be unready with no sign of a fault before it is reported.
const startDeadline = 5 * time.Minute

// stuckPods is what keeps some pods from turning Ready.
type stuckPods struct {
	// first is nil if none is stuck. The message gives its cause, and counts the others.
	first   *corev1.Pod
	message string
	// wakeAt is when the next pod would pass startDeadline.
	wakeAt time.Time
}

func findStuck(unready []*corev1.Pod, now time.Time) (stuck stuckPods) {
	others := 0
	for _, pod := range unready {
		cause, from := whyUnready(pod)
		switch {
		case cause == "":
		case now.Before(from):
			stuck.wakeAt = base.Earliest(stuck.wakeAt, from)
		case stuck.first == nil:
			stuck.first, stuck.message = pod, fmt.Sprintf("pod %s is not Ready: %s", pod.Name, cause)
		default:
			others++
		}
	}
	if others > 0 {
		stuck.message += fmt.Sprintf("; nor are %d more", others)
	}
	return stuck
}

// whyUnready returns what the scheduler or the kubelet says of a pod, and from when on that
// is a fault. It returns "" for a pod that is unready only because it is out of traffic.
func whyUnready(pod *corev1.Pod) (cause string, from time.Time) {
	if scheduled := pods.Condition(pod, corev1.PodScheduled); scheduled != nil && scheduled.Status == corev1.ConditionFalse {
		return withDetail(cmp.Or(scheduled.Reason, corev1.PodReasonUnschedulable), scheduled.Message), from
	}
	var starting string
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		waiting := status.State.Waiting
		if waiting == nil || waiting.Reason == "" {
			continue
		}
		cause = withDetail("container "+status.Name+": "+waiting.Reason, waiting.Message)
		if waiting.Reason != "ContainerCreating" && waiting.Reason != "PodInitializing" {
			return cause, from
		}
		starting = cmp.Or(starting, cause)
	}

	ready := cmp.Or(pods.Condition(pod, corev1.PodReady), &corev1.PodCondition{LastTransitionTime: pod.CreationTimestamp})
	from = ready.LastTransitionTime.Add(startDeadline)
	switch {
	case starting != "":
		return starting, from
	case pods.Status(pod, corev1.ContainersReady) == corev1.ConditionTrue && pods.Status(pod, kusion.ReadinessGatePodServiceReady) != corev1.ConditionTrue:
		return "", from
	case ready.Reason != "":
		return withDetail(ready.Reason, ready.Message), from
	case pod.Status.Phase == corev1.PodPending:
		return "it is Pending, and no scheduler or kubelet has said why", from
	}
	return "", from
}

func withDetail(reason, message string) string {
	return strings.TrimSuffix(reason+": "+message, ": ")
}
