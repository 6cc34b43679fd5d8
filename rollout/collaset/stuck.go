package collaset

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// stuckPods is what keeps some pods from turning Ready.
type stuckPods struct {
	// first is nil if none is stuck. The message gives its cause, and counts the others.
	first   *corev1.Pod
	message string
	// wakeAt is when the next pod would pass pods.StartDeadline.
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

// whyUnready returns "" for a pod that is unready only because it is out of traffic.
func whyUnready(pod *corev1.Pod) (cause string, from time.Time) {
	cause, from = pods.WhyUnready(pod)
	outOfTraffic := pods.Status(pod, corev1.ContainersReady) == corev1.ConditionTrue && pods.Status(pod, kusion.ReadinessGatePodServiceReady) != corev1.ConditionTrue
	if outOfTraffic && !from.IsZero() {
		return "", from
	}
	return cause, from
}
