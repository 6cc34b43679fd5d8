package exploretest

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// Load returns the stage that loads these objects.
func Load(objects ...plan.Object) Stage {
	return func(c *plantest.Cluster) error { return c.Load(objects...) }
}

// RunNodeOperations is [Run] for stages in which NodeOperations arise. No write may
// overspend a maxUnavailable, and no stage may leave a taint or a record behind.
func RunNodeOperations(t *testing.T, options plantest.Options, state func(*plantest.Cluster) string, stages ...Stage) {
	t.Helper()
	scenario := plantest.Scenario{Options: options, State: state, Watch: nodesAreSpared}
	for _, stage := range append(slices.Clip(stages), Load()) {
		scenario.Stages = append(scenario.Stages, func(c *plantest.Cluster) error {
			if err := leftBehind(c); err != nil {
				return fmt.Errorf("after the stage before: %w", err)
			}
			return stage(c)
		})
	}
	Run(t, scenario)
}

// nodesOut returns the node of each active operation, and the nodes that have the taint.
func nodesOut(c *plantest.Cluster) (active map[types.UID]string, tainted sets.Set[string]) {
	active, tainted = map[types.UID]string{}, sets.New[string]()
	for _, op := range plantest.List(c, api.NodeOperationKind, plan.Query{}) {
		if op.Status.Phase.Active() {
			active[op.UID] = op.Spec.NodeName
		}
	}
	for _, node := range plantest.List(c, kube.NodeKind, plan.Query{}) {
		if slices.ContainsFunc(node.Spec.Taints, api.IsOperatingTaint) {
			tainted.Insert(node.Name)
		}
	}
	return active, tainted
}

func nodesAreSpared(c *plantest.Cluster) Check {
	return func(record plantest.Record) error {
		active, tainted := nodesOut(c)
		busy := sets.New[string]()
		for _, node := range active {
			if busy.Has(node) {
				return fmt.Errorf("two operations are active on node %s", node)
			}
			busy.Insert(node)
		}
		if step := record.Step; step.Verb == plan.Create && step.Ref.GVK == kube.JobKind.GVK {
			if node := active[step.After.GetOwnerReferences()[0].UID]; !tainted.Has(node) {
				return fmt.Errorf("%s runs although its node is not out", step.Ref)
			}
		}
		for _, budget := range plantest.List(c, api.NodeDisruptionBudgetKind, plan.Query{}) {
			out := sets.New[string]()
			for _, node := range plantest.List(c, kube.NodeKind, plan.Query{Labels: labels.SelectorFromSet(budget.Spec.Selector)}) {
				if busy.Has(node.Name) || tainted.Has(node.Name) {
					out.Insert(node.Name)
				}
			}
			if limit := budget.Spec.MaxUnavailable; limit != nil && uint64(out.Len()) > *limit {
				return fmt.Errorf("budget %s allows %d nodes out, and has %v", budget.Name, *limit, sets.List(out))
			}
		}
		return nil
	}
}

func leftBehind(c *plantest.Cluster) error {
	active, stray := nodesOut(c)
	for _, node := range active {
		stray.Delete(node)
	}
	if stray.Len() > 0 {
		return fmt.Errorf("%v kept the taint with no active operation", sets.List(stray))
	}
	for _, budget := range plantest.List(c, api.NodeDisruptionBudgetKind, plan.Query{}) {
		text, present := budget.Annotations["kubeplan.io/admitted"]
		var listed map[types.UID]string
		if present && (json.Unmarshal([]byte(text), &listed) != nil || len(listed) == 0) {
			return fmt.Errorf("budget %s kept the record %q", budget.Name, text)
		}
		for uid, node := range listed {
			if active[uid] != node {
				return fmt.Errorf("budget %s still lists node %s", budget.Name, node)
			}
		}
	}
	return nil
}
