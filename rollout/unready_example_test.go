package rollout_test

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/rollout"
)

func ExampleWhyUnready() {
	pod := &corev1.Pod{Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{
		Name:  "app",
		State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull", Message: "not found"}},
	}}}}
	fmt.Println(rollout.WhyUnready(pod))
	// Output: container app: ErrImagePull: not found
}
