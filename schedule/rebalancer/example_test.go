package rebalancer_test

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/rebalancer"
	appsapi "github.com/kubeplan/kubeplan/types/karmada/apps/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

func ExamplePlanner() {
	binding := &bindingapi.ResourceBinding{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web-deployment"}}
	binding.Spec.Resource = bindingapi.ObjectReference{APIVersion: "apps/v1", Kind: "Deployment", Name: "web"}
	again := &appsapi.WorkloadRebalancer{ObjectMeta: metav1.ObjectMeta{Name: "again"}}
	again.Spec.Workloads = []appsapi.ObjectReference{{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "web"}}

	c := plantest.New(plantest.Options{Planners: []plan.Planner{rebalancer.Planner{}}})
	_ = c.Load(binding, again)
	report, _ := c.Settle(context.Background())
	for _, record := range report.Steps {
		fmt.Printf("%s: %s\n", record.Step.Ref, record.Step.Message)
	}
	// Output:
	// ResourceBinding shop/web-deployment: WorkloadRebalancer again has it placed from scratch
	// WorkloadRebalancer again: each workload has its result
}
