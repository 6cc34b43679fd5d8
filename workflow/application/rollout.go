package application

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
	"github.com/kubeplan/kubeplan/workflow/batch"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// rollOut applies all components, and the first one's workload in batches.
func rollOut(d *deployer) (runResult, error) {
	if d.out.status.Workflow != nil {
		d.out.clearRun()
	}
	if len(d.release.spec.Components) == 0 {
		d.out.stop(oam.ApplicationRollingOut, conditionRender, obstruct(plan.ReasonInvalid, plan.Ref{}, "revision %s has no component to roll out", d.release.Name))
		return runResult{}, nil
	}
	for _, policy := range d.release.policies {
		if slices.Contains([]string{oam.PolicyTopology, oam.PolicyOverride, oam.PolicyEnvBinding}, policy.Type) {
			d.out.warn(plan.ReasonUnsupported, "policy %s has no effect, because a rollout plan runs no deploy step", policy.Name)
		}
	}
	was := d.out.status.Rollout
	over := was.RollingState == oam.RolloutSucceedState && was.LastUpgradedTargetAppRevision == d.release.Name
	if blocked, err := d.applyPolicies(over); err != nil || blocked != nil {
		d.out.stop(oam.ApplicationPolicyGenerating, conditionPolicy, blocked)
		return runResult{}, err
	}
	d.out.setTrue(conditionPolicy)

	var rolled *batch.Progress
	first := d.release.spec.Components[0].Name
	how := delivery{origin: origin{actor: "the rollout", creator: oam.WorkflowResourceCreator, repairs: over}, atOnce: true, rolled: first}
	how.roll = func(workload render.Object) (*unstructured.Unstructured, error) {
		result, err := advanceBatches(d, first, workload)
		rolled = &result
		return result.Target, err
	}
	r, err := d.deliverAll(how, workflow.StepInput{Context: expressionContext(d.view.app, d.release)}, d.release.spec.Components, placement{})
	if err != nil {
		return runResult{}, err
	}
	d.out.sortServices(d.release)
	return concludeRollout(d.out, d.applier, r, rolled), nil
}

func advanceBatches(d *deployer, component string, workload render.Object) (batch.Progress, error) {
	target, err := d.view.live(workload.Ref)
	if err != nil {
		return batch.Progress{}, err
	}
	in := batch.AdvanceInput{
		Owner: d.out.ref, Plan: *d.view.app.Spec.RolloutPlan, Status: d.out.status.Rollout, Revision: d.release.Name,
		Rendered: workload.Manifest, Target: target, Previous: d.previous, Now: d.out.now,
	}
	in.Plan.Paused = in.Plan.Paused || isPaused(d.view.app)
	seen := sets.New(identity(workload.Ref))
	for _, tracker := range d.applier.trackers.newestFirst() {
		for _, entry := range slices.Backward(tracker.Spec.ManagedResources) {
			ref := refOf(entry.ClusterObjectReference)
			if !isWorkload(entry) || entry.Component != component || ref.Cluster != "" || ref.GVK.GroupKind() != workload.Ref.GVK.GroupKind() || seen.Has(identity(ref)) {
				continue
			}
			seen.Insert(identity(ref))
			if source, err := d.view.live(ref); err != nil {
				return batch.Progress{}, err
			} else if source != nil && ownerOf(source) == d.view.ref {
				in.Sources = append(in.Sources, source)
			}
		}
	}
	return batch.Advance(in)
}

// concludeRollout lets the batches move only while every component can be applied.
// rolled is nil if the first component did not get as far as its workload.
func concludeRollout(out *report, a *applier, r *round, rolled *batch.Progress) runResult {
	if severityOf(r.result) > severityWait || rolled == nil {
		a.retryIfRejected()
		why := cmp.Or(r.result.Message, "the workload of the first component is managed by a trait, so it cannot be rolled out")
		a.discard()
		out.stop(oam.ApplicationRollingOut, conditionRender, obstruct(cmp.Or(r.result.Reason, workflow.ReasonWait), r.result.On, "%s", why))
		return runResult{}
	}
	out.setTrue(conditionRender)
	out.status.Rollout = rolled.Status
	if rolled.Status.RollingState == oam.RolloutFailedState {
		a.discard()
	}
	for i := range rolled.Plan.Steps {
		// A source shrinks only once the target is written.
		rolled.Plan.Steps[i].Lane = ""
	}
	last := out.include(rolled.Plan)
	if rolled.Status.RollingState == oam.RolloutSucceedState && r.result.Phase == workflow.PhaseSucceeded {
		return runResult{last: last, succeeded: true, unhealthy: r.unhealthy}
	}
	if len(out.plan.Waiting) == 0 && r.result.Message != "" {
		out.plan.WaitOn(out.ref, r.result.On, workflow.ReasonWait, "%s", r.result.Message)
	}
	out.enter(oam.ApplicationRollingOut, out.firstWait())
	return runResult{last: last}
}
