package application

import (
	"slices"

	"github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// writes is what the phases want written, beside the Application's status.
type writes struct {
	// trackers and context may be nil.
	trackers *trackers
	context  *runContext

	first, applies, last []plan.Step
}

// assemble puts the writes in the order that makes a stop at any of them safe.
// Objects are tracked before they are written. A workflow's status follows the
// writes that it rests on, while a rollout's announces them. Deletes and repairs
// come after the status that allows them.
func (w writes) assemble(out *report) (plan.Plan, error) {
	intent, record := w.trackers.steps(&out.status)
	stored, err := w.context.steps(out.app)
	if err != nil {
		return plan.Plan{}, err
	}
	planned := out.plan
	if out.app.Spec.RolloutPlan != nil {
		planned.Add(slices.Concat(w.first, out.steps(), intent, w.applies, record, w.last)...)
	} else {
		planned.Add(slices.Concat(w.first, intent, w.applies, record, stored, out.steps(), w.last)...)
	}
	for _, step := range planned.Steps {
		if err := status.CheckSize(step); err != nil {
			return onlyReport(out, obstruct(plan.ReasonTooLarge, step.Ref, "%s cannot be stored: %v; split the Application", step.Ref, err)), nil
		}
	}
	return planned, nil
}

// onlyReport drops everything that the pass has planned.
func onlyReport(dropped *report, blocked *obstacle) plan.Plan {
	out := newReport(dropped.app, dropped.now)
	out.stop(out.status.Phase, oam.TypeReady, blocked)
	out.plan.Add(out.steps()...)
	return out.plan
}
