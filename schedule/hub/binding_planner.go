package hub

import (
	"context"
	"slices"

	"github.com/kubeplan/kubeplan/plan"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
)

// BindingPlanner lets one policy claim each template, and keeps a binding for the
// template and for each of its dependencies. It reports what is invalid,
// unsupported or without effect in propagation and override policies.
//
// The request of a policy or a binding spawns one for each template concerned.
type BindingPlanner struct {
	Interpreters Interpreters
}

// Info implements [plan.Planner].
func (BindingPlanner) Info() plan.Info {
	return plan.Info{
		Name:    "binding",
		For:     slices.Concat(policyKinds(), overrideKinds(), bindingKinds(), unreadKinds()),
		Reads:   slices.Concat(clusterKinds(), workKinds()),
		Writes:  allowOnBindings(plan.Create, plan.Patch, plan.Delete),
		AnyKind: true,
	}
}

// Plan implements [plan.Planner].
func (p BindingPlanner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	isRequested := func(kind plan.KindInfo) bool { return kind.GVK == req.Ref.GVK }
	var out plan.Plan
	var err error
	switch {
	case slices.ContainsFunc(policyKinds(), isRequested):
		err = p.planPolicy(ctx, r, req.Ref, &out)
	case slices.ContainsFunc(overrideKinds(), isRequested):
		err = reportOnOverride(ctx, r, req.Ref, &out)
	case slices.ContainsFunc(unreadKinds(), isRequested):
		err = reportUnread(ctx, r, req.Ref, &out)
	case slices.ContainsFunc(bindingKinds(), isRequested):
		err = p.planDependant(ctx, r, req.Ref, &out)
	default:
		err = p.bind(ctx, r, bindRequest{template: req.Ref}, &out)
	}
	if err != nil {
		return plan.Plan{}, err
	}
	return out, nil
}

func (p BindingPlanner) planPolicy(ctx context.Context, r plan.Reader, ref plan.Ref, out *plan.Plan) error {
	policy, err := readPolicy(ctx, r, ref)
	if policy == nil {
		return err
	}
	if valid, err := reportOnPolicy(ctx, r, ref, out); !valid {
		return err
	}
	for _, path := range policy.misplacing() {
		out.Wait(ref, plan.ReasonUnsupported, "%s is not supported; the policy makes and changes no binding until it is removed", path)
	}
	reportOnFailover(out, ref, policy.spec.Failover)
	reportIgnored(out, ref, "spec.schedulePriority", policy.spec.SchedulePriority != nil)

	if err := reportUnknownClusters(ctx, r, ref, clustersNamedBy(policy.spec), out); err != nil {
		return err
	}

	var unmatched []int
	out.Spawn, unmatched, err = selected(ctx, r, policy)
	reportOnSelectors(out, policy, unmatched)
	if err != nil || policy.spec.Preemption != policyapi.PreemptAlways {
		return err
	}
	// A claimed template reads only its own policy, so one that preempts has to come to it.
	for _, template := range out.Spawn {
		if err := p.bind(ctx, r, bindRequest{template: template, preempt: true}, out); err != nil {
			return err
		}
	}
	return nil
}
