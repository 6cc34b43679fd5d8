package application

import (
	"slices"

	"github.com/kubeplan/kubeplan/internal/planner/propagated"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// holdTemplate reports whether the Application runs in a hub's member clusters and not
// here, and if so returns its plan.
func holdTemplate(v *view, out *report) (planned plan.Plan, held bool, err error) {
	reader, started := v.reader, slices.Contains(v.app.Finalizers, Finalizer)
	if planned, held, err = propagated.Hold(v.ctx, reader, v.ref, v.app, started); !held || err != nil {
		return planned, false, err
	}
	if !started {
		reader = plan.Fresh(reader)
	}
	// Such a policy also sends the Application's objects, which the member clusters may depend on.
	if byDefault, err := propagated.OnlyByDefault(v.ctx, reader, v.ref, v.app); byDefault || err != nil {
		out.warn(plan.ReasonPropagated, "a v0.2.0 policy with no selector sends both it and its objects to member clusters, so it also runs here; give that policy resourceSelectors")
		return plan.Plan{}, false, err
	}
	steps, err := settleRuns(v, out)
	planned.Add(steps...)
	return planned, true, err
}

// settleRuns records the Jobs and Pods that were begun here, so that none keeps its finalizer.
func settleRuns(v *view, out *report) ([]plan.Step, error) {
	t, err := readTrackers(v, nil, false)
	if err != nil || len(t.older) == 0 {
		return nil, err
	}
	newest := &release{Revision: oam.Revision{Name: t.revisionOf(t.older[0])}}
	if t, err = readTrackers(v, newest, false); err != nil {
		return nil, err
	}
	upkeep, err := recordRuns(v, out, t)
	if err != nil {
		return nil, err
	}
	intent, _, final := t.steps(&out.status)
	return slices.Concat(intent, final, upkeep), nil
}
