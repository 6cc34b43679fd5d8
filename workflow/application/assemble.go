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
	// only, if set, is the whole plan. Its writes wake the next pass, which does the rest.
	only []plan.Step
}

// addUnlessWritten leaves a step to the next pass if this one writes its object already.
func (w *writes) addUnlessWritten(steps []plan.Step) {
	for _, step := range steps {
		same := func(other plan.Step) bool { return identity(other.Ref) == identity(step.Ref) }
		if !slices.ContainsFunc(w.applies, same) && !slices.ContainsFunc(w.last, same) {
			w.last = append(w.last, step)
		}
	}
}

// assemble puts the writes in the order that makes a stop at any of them safe.
// Objects are tracked before they are written. A workflow's status follows the
// writes that it rests on, while a rollout's announces them. Deletes and repairs
// come after the status that allows them.
func (w writes) assemble(out *report) (plan.Plan, error) {
	intent, record, final := w.trackers.steps(&out.status)
	stored, err := w.context.steps(out.app)
	if err != nil {
		return plan.Plan{}, err
	}
	if w.trackers != nil && w.trackers.revision != "" {
		// After the manifests, since a journal says that they need not be applied again.
		record = append(record, w.trackers.secrets.steps(out.app)...)
	}
	planned := out.plan
	switch {
	case w.only != nil:
		planned = plan.Plan{}
		planned.Add(w.only...)
	case out.app.Spec.RolloutPlan != nil:
		planned.Add(slices.Concat(w.first, out.steps(), intent, w.applies, record, final, w.last)...)
	default:
		planned.Add(slices.Concat(w.first, intent, w.applies, record, stored, out.steps(), final, w.last)...)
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
