package application

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
	"github.com/kubeplan/kubeplan/workflow/batch"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// rollOut applies all components, and the first one's workload in batches.
func (p *pass) rollOut() error {
	if p.status.Workflow != nil {
		p.clearRun()
	}
	if len(p.release.spec.Components) == 0 {
		p.stop(oam.ApplicationRollingOut, conditionRender, obstruct(plan.ReasonInvalid, plan.Ref{}, "revision %s has no component to roll out", p.release.Name))
		return nil
	}
	for _, policy := range p.release.policies {
		if slices.Contains([]string{oam.PolicyTopology, oam.PolicyOverride, oam.PolicyEnvBinding}, policy.Type) {
			p.warn(plan.ReasonUnsupported, "policy %s has no effect, because a rollout plan runs no deploy step", policy.Name)
		}
	}
	was := p.status.Rollout
	over := was.RollingState == oam.RolloutSucceedState && was.LastUpgradedTargetAppRevision == p.release.Name
	if blocked, err := p.applyPolicies(over); err != nil || blocked != nil {
		p.stop(oam.ApplicationPolicyGenerating, conditionPolicy, blocked)
		return err
	}
	p.setTrue(conditionPolicy)

	var rolled *batch.Progress
	first := p.release.spec.Components[0].Name
	d := delivery{origin: origin{actor: "the rollout", creator: oam.WorkflowResourceCreator, repairs: over}, atOnce: true, rolled: first}
	d.roll = func(workload render.Object) (*unstructured.Unstructured, error) {
		result, err := p.advanceBatches(first, workload)
		rolled = &result
		return result.Target, err
	}
	r, err := p.deliverAll(d, workflow.StepInput{Context: p.expressionContext()}, p.release.spec.Components, placement{})
	if err != nil {
		return err
	}
	p.sortServices()
	return p.concludeRollout(r, rolled)
}

func (p *pass) advanceBatches(component string, workload render.Object) (batch.Progress, error) {
	in := batch.AdvanceInput{
		Owner: p.ref, Plan: *p.app.Spec.RolloutPlan, Status: p.status.Rollout, Revision: p.release.Name,
		Rendered: workload.Manifest, Previous: p.request.Previous, Now: p.request.Now,
	}
	var err error
	if in.Target, err = p.live(workload.Ref); err != nil {
		return batch.Progress{}, err
	}
	seen := sets.New(identity(workload.Ref))
	for _, tracker := range p.trackers.newestFirst() {
		for _, entry := range slices.Backward(tracker.Spec.ManagedResources) {
			ref := refOf(entry.ClusterObjectReference)
			if !isWorkload(entry) || entry.Component != component || ref.Cluster != "" || ref.GVK.GroupKind() != workload.Ref.GVK.GroupKind() || seen.Has(identity(ref)) {
				continue
			}
			seen.Insert(identity(ref))
			if source, err := p.live(ref); err != nil {
				return batch.Progress{}, err
			} else if source != nil && p.owns(source) {
				in.Sources = append(in.Sources, source)
			}
		}
	}
	return batch.Advance(in)
}

// concludeRollout lets the batches move only while every component can be applied.
// rolled is nil if the first component did not get as far as its workload.
func (p *pass) concludeRollout(r *round, rolled *batch.Progress) error {
	if r.verdict.Phase == workflow.PhaseFailed || rolled == nil {
		p.retryIfRejected()
		why := cmp.Or(r.verdict.Message, "the workload of the first component is managed by a trait, so it cannot be rolled out")
		p.discardApplies()
		p.stop(oam.ApplicationRollingOut, conditionRender, obstruct(cmp.Or(r.verdict.Reason, workflow.ReasonWait), r.verdict.On, "%s", why))
		return nil
	}
	p.setTrue(conditionRender)
	if p.status.Rollout = rolled.Status; rolled.Status.RollingState == oam.RolloutFailedState {
		p.discardApplies()
	}
	for i := range rolled.Plan.Steps {
		// A source shrinks only once the target is written.
		rolled.Plan.Steps[i].Lane = ""
	}
	p.adopt(rolled.Plan, &p.last)
	if rolled.Status.RollingState == oam.RolloutSucceedState && r.verdict.Phase == workflow.PhaseSucceeded {
		return p.succeed(r.ailment)
	}
	if len(p.report.Waiting) == 0 && r.verdict.Message != "" {
		p.report.WaitOn(p.ref, r.verdict.On, workflow.ReasonWait, "%s", r.verdict.Message)
	}
	p.enter(oam.ApplicationRollingOut, p.firstWait())
	return nil
}

// discardApplies takes back the objects that this pass meant to apply.
func (p *pass) discardApplies() {
	t := p.trackers
	p.applies, t.entries, t.applied = plan.Plan{}, nil, nil
	if t.current != nil {
		t.entries = t.current.Spec.ManagedResources
	}
	untracked := func(applied oam.ClusterObjectReference) bool {
		i, tracked := t.index[identity(refOf(applied))]
		return !tracked || i >= len(t.entries)
	}
	p.status.AppliedResources = slices.DeleteFunc(p.status.AppliedResources, untracked)
	p.status.Components = slices.DeleteFunc(p.status.Components, func(workload corev1.ObjectReference) bool {
		return untracked(oam.ClusterObjectReference{ObjectReference: workload})
	})
}
