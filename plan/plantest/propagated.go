package plantest

import (
	"context"

	"github.com/kubeplan/kubeplan/internal/planner/propagated"
	"github.com/kubeplan/kubeplan/plan"
)

// unlessPropagated keeps a stand-in off objects that have a Karmada binding. Those
// are templates: they run in member clusters, and their status comes from there.
type unlessPropagated struct {
	plan.Planner
}

func (u unlessPropagated) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	p, err := u.Planner.Plan(ctx, r, req)
	if err != nil {
		return p, err
	}
	steps := p.Steps
	p.Steps = nil
	for _, step := range steps {
		subject := step.Ref
		if step.Verb == plan.Create {
			subject = req.Ref
		}
		if bound, err := propagated.HasBinding(ctx, r, subject); err != nil {
			return p, err
		} else if !bound {
			p.Steps = append(p.Steps, step)
		}
	}
	return p, nil
}
