package pods

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// StartDeadline is how long a pod may be unready with no sign of a fault before it is reported.
const StartDeadline = 5 * time.Minute

// WhyUnready returns what the scheduler or the kubelet says of a pod that is not Ready,
// if anything, and from when on that is a fault. The zero time means at once.
func WhyUnready(pod *corev1.Pod) (cause string, from time.Time) {
	if scheduled := Condition(pod, corev1.PodScheduled); scheduled != nil && scheduled.Status == corev1.ConditionFalse {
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

	ready := cmp.Or(Condition(pod, corev1.PodReady), &corev1.PodCondition{LastTransitionTime: pod.CreationTimestamp})
	from = ready.LastTransitionTime.Add(StartDeadline)
	switch {
	case starting != "":
		return starting, from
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
