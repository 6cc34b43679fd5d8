package plantest

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/planner/eviction"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// budgetStatus keeps each PodDisruptionBudget's status in line with its pods. It
// takes any controller with spec.replicas to have a scale.
type budgetStatus struct{}

func (budgetStatus) Info() plan.Info {
	return plan.Info{
		Name:    "disruption",
		For:     []plan.KindInfo{kube.PodDisruptionBudgetKind.KindInfo},
		Reads:   []plan.KindInfo{kube.PodKind.KindInfo},
		Writes:  []plan.Access{kube.PodDisruptionBudgetKind.Allow(plan.Status)},
		AnyKind: true,
	}
}

func (budgetStatus) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	budget, found, err := kube.PodDisruptionBudgetKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found {
		return p, err
	}
	covered, err := kube.PodKind.List(ctx, r, plan.Query{Namespace: budget.Namespace, Labels: match.Selector(budget.Spec.Selector)})
	if err != nil {
		return p, err
	}
	controllers, err := eviction.ReadOwners(ctx, r, covered, func(schema.GroupVersionKind) (plan.Object, bool) { return nil, true })
	if err != nil {
		return p, err
	}
	owners := eviction.Owners{}
	for _, controller := range controllers {
		if err := owners.Add(controller); err != nil {
			return p, err
		}
	}
	after := *budget
	after.Status, p.WakeAt = eviction.Status(budget, covered, owners, req.Now)
	// Compared as Go values, a count of 0 would never be written to a budget that lacks it.
	tree := plan.Unstructured(req.Ref.GVK)
	was, _, err := tree.Get(ctx, r, budget.Namespace, budget.Name)
	if err != nil {
		return p, err
	}
	next, err := tree.From(&after)
	if err != nil {
		return p, err
	}
	p.Add(tree.Status(was, withStatus(was, next).(*unstructured.Unstructured)).Because(reasonStandIn, "it allows %d disruptions", after.Status.DisruptionsAllowed))
	return p, nil
}
