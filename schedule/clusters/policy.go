package clusters

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
)

// reportOnPolicy serves the request of a ClusterTaintPolicy.
func reportOnPolicy(ctx context.Context, r plan.Reader, ref plan.Ref) (out plan.Plan, err error) {
	p, found, err := policyapi.ClusterTaintPolicyKind.Get(ctx, r, "", ref.Name)
	if !found {
		return out, err
	}
	if errs := p.Validate(nil); len(errs) > 0 {
		out.Wait(ref, plan.ReasonInvalid, "%s", brief.Message(errs.ToAggregate().Error()))
		return out, nil
	}
	all, err := clusterapi.ClusterKind.List(ctx, r, plan.Query{Wakes: clusterapi.ClusterKind.WakesOn(func(old, c *clusterapi.Cluster) bool {
		return targets(p, old) != targets(p, c) || !slices.Equal(old.Status.Conditions, c.Status.Conditions)
	})})
	if err != nil {
		return out, err
	}
	names, types, targeted := sets.New[string](), sets.New[string](), false
	for _, c := range all {
		names.Insert(c.Name)
		if !targets(p, c) {
			continue
		}
		targeted = true
		for _, condition := range c.Status.Conditions {
			types.Insert(condition.Type)
		}
	}
	given := ptr.Deref(p.Spec.TargetClusters, policyapi.ClusterAffinity{})
	conditions := slices.Concat(p.Spec.AddOnConditions, p.Spec.RemoveOnConditions)
	unreported := slices.IndexFunc(conditions, func(m policyapi.MatchCondition) bool { return !types.Has(m.ConditionType) })
	switch unknown := slices.DeleteFunc(slices.Concat(given.ClusterNames, given.ExcludeClusters), names.Has); {
	case len(unknown) > 0:
		out.Wait(ref, plan.ReasonNoEffect, "spec.targetClusters: there is no Cluster %s; correct the name, or add the cluster", brief.List(unknown))
	case !targeted:
		out.Wait(ref, plan.ReasonNoEffect, "spec.targetClusters selects no Cluster; correct it, or add such a cluster")
	case len(conditions) == 0:
		out.Wait(ref, plan.ReasonNoEffect, "it adds and removes no taint; set spec.addOnConditions or spec.removeOnConditions")
	case unreported >= 0:
		out.Wait(ref, plan.ReasonNoEffect, "none of its clusters has a condition of type %q; correct conditionType, or have something report it", conditions[unreported].ConditionType)
	}
	return out, nil
}
