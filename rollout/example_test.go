package rollout_test

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
)

func ExampleSelect() {
	selection, err := rollout.Select(rollout.SelectInput{
		Revision: "v2",
		Members: []rollout.Member{
			{Name: "db-0", Revision: "v1", Group: "east", Ready: true},
			{Name: "db-1", Revision: "v1", Group: "east", Ready: true},
			{Name: "db-2", Revision: "v1", Group: "west", Ready: true},
		},
		Pace: rollout.Pace{MaxUnavailable: ptr.To(intstr.FromInt(1)), OneGroupAtATime: true},
	})
	if err != nil {
		panic(err)
	}
	fmt.Println("update", selection.Picked[0].Name)
	for _, held := range selection.Waiting {
		fmt.Println(held.Name, "waits:", held.Reason)
	}
	// Output:
	// update db-0
	// db-1 waits: BudgetExhausted
	// db-2 waits: OtherGroup
}

func ExampleSelectVictims() {
	selection, err := rollout.SelectVictims(rollout.VictimInput{
		Members: []rollout.Member{{Name: "db-0", Ready: true}, {Name: "db-1"}, {Name: "db-2", Ready: true}},
		Keep:    2,
	})
	if err != nil {
		panic(err)
	}
	fmt.Println("remove", selection.Picked[0].Name)
	// Output: remove db-1
}

func ExamplePlanInPlace() {
	from := &corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "db", Image: "db:1"}}}}
	to := from.DeepCopy()
	to.Spec.Containers[0].Image = "db:2"

	pod := rollout.PlanInPlace(from, to).Apply(&corev1.Pod{Spec: from.Spec})
	_, pending := rollout.InPlaceProgress(pod)
	fmt.Println(pod.Spec.Containers[0].Image, "waits for", pending)

	to.Spec.Containers[0].Args = []string{"--fast"}
	fmt.Println(rollout.PlanInPlace(from, to).Blockers)
	// Output:
	// db:2 waits for [db]
	// [spec.containers[0].args]
}

func ExampleRevise() {
	type spec struct {
		Image string `json:"image"`
	}
	history, err := rollout.Revise(rollout.ReviseInput[spec]{
		Owner:     &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "db", UID: "1"}},
		OwnerKind: kube.ConfigMapKind.GVK,
		Content:   spec{Image: "db:1"},
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(history.Steps[0].Verb, history.Steps[0].Ref.GVK.Kind, "-", history.Steps[0].Message)
	// Output: create ControllerRevision - record the spec as revision 1
}
