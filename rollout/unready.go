package rollout

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
)

// WhyUnready words what the scheduler or the kubelet says of a pod that is not Ready, for a
// message to people. It is empty if they say nothing, or if the pod is Ready or nil.
func WhyUnready(pod *corev1.Pod) string {
	if pod == nil || pods.Ready(pod) {
		return ""
	}
	cause, _ := pods.WhyUnready(pod)
	return cause
}
