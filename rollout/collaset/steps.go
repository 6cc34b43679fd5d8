package collaset

import (
	"slices"

	"github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/plan"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// decision is what the phases have decided.
type decision struct {
	work []*work
	// record stores the IDs, which licenses the work. beforeRelease must be done before it.
	record, beforeRelease []plan.Step
	// scaling is the reason of the Scale condition, or empty at rest.
	scaling plan.Reason
	// heldUp is set if pods that are due for an update must wait.
	heldUp bool
	// cannotGrow says why claims stay too small. That can last, so any other failure is shown first.
	cannotGrow string
}

func (d *decision) add(work ...*work) { d.work = append(d.work, work...) }

// assemble puts the writes in order. Those to the set, its revision and its context
// are barriers, so that no pod or claim is touched from an old view of them.
func assemble(s *snapshot, ids *idTable, revisions *revisionCache, d decision) plan.Plan {
	// Room is reserved for IDs and decorations, but not for marking every entry at once.
	if slices.ContainsFunc(d.record, func(step plan.Step) bool { return status.CheckSize(step) != nil }) {
		d.record, d.beforeRelease = nil, nil
		for _, w := range d.work {
			w.Steps = nil
		}
		d.work[0].fail(kusion.CollaSetScale, plan.Ref{}, plan.ReasonTooLarge,
			"ResourceContext %s would pass the 1.5 MiB that can be stored; scale in or update fewer pods at once", s.set.ContextName())
	}
	var all plan.Plan
	needsContext := false
	for _, w := range d.work {
		all.Append(w.Plan)
		needsContext = needsContext || len(w.Steps) > w.reversible
	}

	var p plan.Plan
	p.Add(setPatch(s))
	p.Append(report(s, revisions, d))
	if len(p.Steps) == 0 && len(all.Steps)+len(d.beforeRelease)+len(d.record) > 0 {
		p.Add(kusion.CollaSetKind.Patch(s.stored, s.stored).AsFence().Because(plan.ReasonFence, "make sure that the spec is current"))
	}
	p.Add(revisions.history.Steps...)
	if len(d.beforeRelease) > 0 {
		p.Add(contextFence(s, ids.context)...)
		p.Add(d.beforeRelease...)
	}
	p.Add(d.record...)
	if len(d.record) == 0 && needsContext {
		p.Add(contextFence(s, ids.context)...)
	}
	p.Append(all)
	p.Add(revisions.history.Prune(int(s.set.Spec.HistoryLimit), revisionsInUse(revisions.currentRevision, s.states, ids.units)...)...)
	return p
}

// setPatch adds the finalizer, fills in replicas, and drops the requests that need no more attention.
func setPatch(s *snapshot) plan.Step {
	after := s.stored.DeepCopy()
	if !s.set.Spec.Paused {
		dropServedRequests(s, &after.Spec.ScaleStrategy)
	}
	// The scale subresource, and so autoscalers and disruption budgets, fail without the field.
	// But a template's count would go to the member clusters, and scale the set there.
	if !s.propagated {
		after.Spec.Replicas = s.set.Spec.Replicas
	}
	if add, needed := kusion.CollaSetKind.AddFinalizer(after, kusion.CollaSetFinalizer); needed {
		add.Before = s.stored
		return add.Because(plan.ReasonFinalizerAdded, "add the finalizer, so that pods are drained when it is deleted")
	}
	if s.stored.Spec.Replicas == nil && after.Spec.Replicas != nil {
		return kusion.CollaSetKind.Patch(s.stored, after).Because(ReasonReplicasKept, "spec.replicas is unset; keep its %d pods", *after.Spec.Replicas)
	}
	return kusion.CollaSetKind.Patch(s.stored, after).Because(ReasonRequestServed, "drop the pod names that were acted on")
}
