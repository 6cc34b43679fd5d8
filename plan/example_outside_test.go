package plan_test

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

func ExampleProbe() {
	role := plan.NewProbe[string]("role")

	// A planner is given its Reader. This one has a fake behind the probe.
	var reader plan.Reader = plantest.New(plantest.Options{Probes: []plan.Prober{
		role.By(func(_ context.Context, pod plan.Ref) (string, error) {
			if pod.Name == "db-1" {
				return "", errors.New("connection refused")
			}
			return "leader", nil
		}),
	}})

	pods := []plan.Ref{kube.PodKind.Ref("shop", "db-0"), kube.PodKind.Ref("shop", "db-1")}
	for _, reading := range role.ReadEach(context.Background(), reader, pods) {
		fmt.Printf("%q %v\n", reading.Value, reading.Err)
	}
	// Output:
	// "leader" <nil>
	// "" probe "role" of Pod shop/db-1: connection refused
}

func ExampleAction() {
	handOver := plan.NewAction[string]("hand-over")
	leader := pod("shop", "db-0")

	// The pod is deleted only if the action before it is done.
	var p plan.Plan
	p.Add(handOver.Do(kube.PodKind.RefOf(leader), "db-2"), kube.PodKind.Delete(leader))

	writer := plantest.New(plantest.Options{Actions: []plan.Actor{
		handOver.By(func(_ context.Context, _ plan.Ref, to string) error { return fmt.Errorf("%s is behind", to) }),
	}})
	for _, result := range plan.Execute(context.Background(), writer, p) {
		fmt.Println(result.Step.Verb, result.Outcome, result.Err)
	}
	// Output:
	// act Failed db-2 is behind
	// delete Skipped <nil>
}

func ExampleStep_On() {
	before := pod("shop", "db-0")
	before.Spec.Containers = []corev1.Container{{Name: "db"}}
	after := before.DeepCopy()
	after.Spec.Containers[0].Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("2")}

	// The planner's Info.Writes needs kube.PodKind.Allow(plan.Patch).On("resize").
	step := kube.PodKind.Patch(before, after).On("resize")
	fmt.Println(step.Verb, step.Subresource, step.Ref)
	// Output: patch resize Pod shop/db-0
}

func ExampleExecute() {
	var p plan.Plan
	p.Add(kube.PodKind.Create(pod("", "a")).InLane("a"), kube.PodKind.Delete(pod("shop", "old-a")).InLane("a"))
	p.Add(kube.PodKind.Create(pod("shop", "b")).InLane("b"))

	for _, result := range plan.Execute(context.Background(), plantest.New(plantest.Options{}), p) {
		fmt.Println(result.Step.Ref.Name, result.Outcome, result.Err)
	}
	// Output:
	// a Refused Pod a needs a namespace
	// old-a Skipped <nil>
	// b Done <nil>
}
