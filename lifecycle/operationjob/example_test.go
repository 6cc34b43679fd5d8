package operationjob_test

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/lifecycle/operationjob"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

// An action of your own changes each pod while it is out of service.
func ExampleAction() {
	reload := operationjob.ActionFunc(func(_ context.Context, _ plan.Reader, t operationjob.ActionInput) (operationjob.ActionResult, error) {
		pod := t.Pod.DeepCopy()
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, "example.com/reload", t.Job.Name)
		return operationjob.ActionResult{State: operationjob.Done, Pod: pod}, nil
	})
	cluster := plantest.New(plantest.Options{Planners: []plan.Planner{
		operationjob.Planner{Actions: map[string]operationjob.Action{"Reload": reload}},
		podlifecycle.Planner{},
	}})
	if err := cluster.Load(pod("web-0"), job("nightly", `{action: Reload, targets: [{name: web-0}]}`)); err != nil {
		fmt.Println(err)
	}
	report, err := cluster.Settle(context.Background())
	if err != nil {
		fmt.Println(err)
	}
	for _, record := range report.Steps {
		if record.Planner == "operationjob" && record.Step.Verb == plan.Patch {
			fmt.Printf("%s: %s\n", record.Step.Ref.Name, record.Step.Message)
		}
	}
	// Output:
	// nightly: add the finalizer, so that its pods are released if it is deleted
	// web-0: begin Reload for job nightly
	// web-0: Reload for job nightly is done
	// web-0: job nightly no longer needs it
}
