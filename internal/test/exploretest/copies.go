package exploretest

import (
	"fmt"

	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// copiesOf counts the members that have a template's object, and those in which it is healthy.
func copiesOf(c *plantest.Cluster, template plan.Ref) (all, healthy int) {
	for _, cluster := range plantest.List(c, clusterapi.ClusterKind, plan.Query{}) {
		obj := plantest.Get(c, plan.Unstructured(template.GVK).In(cluster.Name), template.Namespace, template.Name)
		if obj == nil {
			continue
		}
		all++
		if ok, _ := workload.Health(obj); ok {
			healthy++
		}
	}
	return all, healthy
}

// MovesKeepHealthyCopies checks that a move never leaves a template fewer healthy copies
// than it found, unless its binding now has fewer clusters than that.
func MovesKeepHealthyCopies(c *plantest.Cluster, template plan.Ref, binding string) Check {
	var found int
	return func(record plantest.Record) error {
		_, healthy := copiesOf(c, template)
		b := plantest.Get(c, bindingapi.ResourceBindingKind, template.Namespace, binding)
		if record.Step.Verb == plan.Delete && b != nil && healthy < min(found, len(b.Spec.Clusters)) {
			return fmt.Errorf("%s had %d healthy copies, and has %d", template, found, healthy)
		}
		found = healthy
		return nil
	}
}

// NeverTwoCopies checks what purgeMode Directly promises of a template that goes to one cluster.
func NeverTwoCopies(c *plantest.Cluster, template plan.Ref) Check {
	return func(plantest.Record) error {
		if all, _ := copiesOf(c, template); all > 1 {
			return fmt.Errorf("%s has %d copies", template, all)
		}
		return nil
	}
}
