package snippets

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	ctrlmanager "sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/nodeops/operation"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
)

// drain.md
func _(nodes []*corev1.Node, pods []*corev1.Pod, budgets []*policyv1.PodDisruptionBudget) error {
	drain, err := nodeops.PlanDrain(nodeops.DrainInput{
		Snapshot: nodeops.Snapshot{Nodes: nodes, Pods: pods, PodBudgets: budgets},
		Targets:  []nodeops.Target{{Node: "node-a"}},
		Now:      time.Now(),
	})
	if err != nil {
		return err
	}
	for _, d := range drain.Nodes[0].Pods {
		fmt.Println(d.Action, d.Pod.Name, d.Reason, d.Message)
	}
	return nil
}

// forecast.md
func _(ctx context.Context, reader plan.Reader) error {
	snapshot, err := nodeops.ReadSnapshot(ctx, reader)
	if err != nil {
		return err
	}
	forecast, err := nodeops.ForecastDrain(nodeops.FleetInput{Snapshot: snapshot, Nodes: []string{"node-a"}})
	if err != nil {
		return err
	}
	fmt.Println(forecast.Drainable(), forecast.Evacuable())
	for _, obstacle := range forecast.InWaves.Obstacles {
		fmt.Println(obstacle.Ref, obstacle.Constraint, obstacle.Fix)
	}
	return nil
}

// surge.md
func _(mgr ctrlmanager.Manager) {
	err := driver.Register(mgr, operation.Planner{Surge: true}, driver.Options{})
	use(err)
}
