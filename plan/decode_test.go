package plan_test

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/plan"
)

func ExampleDecode() {
	fmt.Println(plan.Decode([]byte(`{"spec": {"nodename": "a"}}`), &corev1.Pod{}))
	fmt.Println(plan.Decode([]byte(`{"spec": {"containers": [{"image": 1}]}}`), &corev1.Pod{}))
	// Output:
	// [unknown field "spec.nodename"] <nil>
	// [] spec.containers[0].image: must be text; put it in quotes
}
