package application

import (
	"slices"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// finalize deletes the tracked objects, then the trackers, and then lets the
// Application go. It does not look at the spec, which may be invalid.
func (p *pass) finalize() error {
	if !slices.Contains(p.app.Finalizers, Finalizer) && !slices.Contains(p.app.Finalizers, OrphanFinalizer) {
		return nil
	}
	if _, err := p.readRevisions(false); err != nil {
		return err
	}
	if err := p.readTrackers(); err != nil {
		return err
	}
	done, err := p.collectGarbage()
	if err != nil {
		return err
	}
	p.enter(oam.ApplicationDeleting, "the Application is being deleted")
	if p.app.Spec.RolloutPlan != nil {
		p.status.Rollout.RollingState = oam.RolloutDeletingState
	}
	if done {
		after := p.app.DeepCopy()
		after.Finalizers = without(after.Finalizers, Finalizer, OrphanFinalizer)
		p.last.Add(oam.ApplicationKind.Patch(p.app, after).Because(plan.ReasonFinalizerRemoved, "nothing of it is left"))
	}
	return nil
}
