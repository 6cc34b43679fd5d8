package plantest

import (
	"context"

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
		Name:    string(DisruptionController),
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
	step, err := wholeStatus(ctx, r, req.Ref, &after)
	if err != nil {
		return p, err
	}
	p.Add(step.Because(reasonStandIn, "it allows %d disruptions", after.Status.DisruptionsAllowed))
	return p, nil
}
