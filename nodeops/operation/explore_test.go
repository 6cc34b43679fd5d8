package operation_test

import (
	"testing"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops/operation"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

func TestExplore(t *testing.T) {
	load := exploretest.Load
	remove := func(gone ...plan.Object) exploretest.Stage {
		return func(c *plantest.Cluster) error { return c.Delete(gone...) }
	}
	patient := func(op *api.NodeOperation) { op.Spec.EvictionStrategy = api.NodeOperationEvictionStrategyNone }
	failing := func(op *api.NodeOperation) { op.Spec.JobTemplate.Spec.Template.Spec.Containers[0].Image = "broken" }
	scenarios := map[string][]exploretest.Stage{
		"operations queue for one slot, and pods for theirs": {
			load(nt.Node("a"), nt.Node("b"), nt.Node("c"), nt.NodeBudget("work", 1),
				nt.ReplicaSet("web", 2), nt.Budget("web", 2, 1), nt.Pod("web-1", "a"), nt.Pod("web-2", "a"),
				nt.Operation("first", "a"), nt.Operation("second", "c", failing)),
		},
		"two operations want one node, and a third its slot": {
			load(nt.Node("a"), nt.Node("b"), nt.NodeBudget("work", 1)),
			load(nt.Operation("second", "a"), nt.Operation("third", "b")),
			load(nt.Operation("first", "a"), nt.Operation("fourth", "a")),
		},
		"a running operation is deleted, and then a draining node": {
			load(nt.Node("a"), nt.Node("b"), nt.Node("c"), nt.NodeBudget("work", 1), nt.Pod("web-1", "b"), nt.Operation("running", "a", suspended)),
			load(nt.Operation("draining", "b", patient)),
			remove(nt.Operation("running", "a")),
			load(nt.Operation("at-last", "c")),
			remove(nt.Node("b")),
		},
	}
	for name, stages := range scenarios {
		t.Run(name, func(t *testing.T) {
			exploretest.RunNodeOperations(t, plantest.Options{Planners: []plan.Planner{operation.Planner{}}, FailImage: "broken"}, state, stages...)
		})
	}
}
