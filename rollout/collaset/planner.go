// Package collaset plans CollaSets: pods with lasting instance IDs, scaled and
// updated through the operations lifecycle.
//
// Run [Planner] beside the lifecycle's planner, which drains a pod before this one
// disrupts it. It updates a quarter of the pods at a time, unless a transition
// rule with an availablePolicy sets the pace.
//
// The planner keeps nothing in memory. What it decides is written to the set's
// ResourceContext before it acts, so that no ID has two live pods, whatever view it
// is given and wherever it is stopped.
package collaset

import (
	"cmp"
	"context"

	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/planner/propagated"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Planner plans one CollaSet at a time. Its zero value works.
type Planner struct {
	_ base.Room
	// DecorationPartitionHolds reads every PodDecoration's partition as the number of pods
	// to hold back, whatever its planner has recorded. That planner's PartitionHolds is enough.
	DecorationPartitionHolds bool
}

// Info implements [plan.Planner].
func (Planner) Info() plan.Info {
	return plan.Info{
		Name: "collaset",
		For:  []plan.KindInfo{kusion.CollaSetKind.KindInfo},
		Reads: append([]plan.KindInfo{
			kusion.ResourceContextKind.KindInfo, kube.ControllerRevisionKind.KindInfo,
			kube.PodKind.KindInfo, kube.PersistentVolumeClaimKind.KindInfo, kusion.PodDecorationKind.KindInfo,
			kusion.PodTransitionRuleKind.KindInfo, kube.StorageClassKind.KindInfo,
		}, propagationKinds()...),
		Writes: []plan.Access{
			kusion.CollaSetKind.Allow(plan.Patch, plan.Status),
			kusion.ResourceContextKind.Allow(plan.Create, plan.Patch, plan.Delete),
			kube.ControllerRevisionKind.Allow(plan.Create, plan.Patch, plan.Delete),
			kube.PodKind.Allow(plan.Create, plan.Patch, plan.Delete),
			kube.PodKind.Allow(plan.Patch).On("resize"),
			kube.PersistentVolumeClaimKind.Allow(plan.Create, plan.Patch, plan.Delete),
		},
	}
}

// Plan implements [plan.Planner].
func (p Planner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	stored, found, err := kusion.CollaSetKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil {
		return plan.Plan{}, err
	}
	if !found {
		return releaseAbandonedIDs(ctx, r, req.Ref)
	}
	ref := kusion.CollaSetKind.RefOf(stored)
	if !hasStarted(stored) {
		if planned, held, err := propagated.Hold(ctx, r, ref, stored, false); held || err != nil {
			return planned, err
		}
	}
	bound, err := propagated.HasBinding(ctx, r, ref)
	if err != nil {
		return plan.Plan{}, err
	}
	if stored.Spec.Replicas == nil {
		// The number of pods is about to be written down, so it must be today's.
		r = plan.Fresh(r)
	}
	s := &snapshot{ctx: ctx, reader: r, now: req.Now, previous: req.Previous, ref: ref, stored: stored, set: stored.DeepCopy(), selector: match.Selector(stored.Spec.Selector)}
	kusion.SetDefaultCollaSet(s.set)
	s.propagated, s.set.Spec.Paused = bound, s.set.Spec.Paused || bound

	var planned plan.Plan
	if stored.DeletionTimestamp != nil {
		planned = finalize(s)
	} else if errs := stored.Validate(nil); len(errs) > 0 {
		planned = refuse(s, errs.ToAggregate())
	} else {
		planned = p.reconcile(s)
	}
	if s.err != nil {
		return plan.Plan{}, s.err
	}
	if bound && stored.DeletionTimestamp == nil {
		explainPropagated(s, &planned)
	}
	return planned, nil
}

// reconcile runs the phases of a live, valid set in order. Each records what it decides
// in the IDs, where the later ones see it.
func (p Planner) reconcile(s *snapshot) plan.Plan {
	s.readPods(plan.Query{})
	ids := readIDs(s)
	revisions, claims := readRevisions(s, ids.units), readClaims(s)
	if s.err != nil {
		return plan.Plan{}
	}

	var d decision
	d.add(assignPods(s, ids))
	linkPairs(ids)
	if !s.set.Spec.Paused {
		d.add(serveRequests(s, ids, revisions, claims))
	}
	d.beforeRelease = releaseIDs(s, ids, claims)
	d.add(clearEndedPairs(s, ids.units))
	if s.set.Spec.Replicas == nil {
		s.set.Spec.Replicas = ptr.To(countStaying(ids.units))
	}

	var renderer *renderer
	if s.set.Spec.Paused {
		renderer = readDecorations(s, ids, revisions, p.DecorationPartitionHolds)
		d.add(pause(s, ids, revisions))
	} else {
		scaled, scalingIn := scale(s, ids, revisions)
		d.add(scaled, markForDeletion(s, ids.units))
		renderer = readDecorations(s, ids, revisions, p.DecorationPartitionHolds)
		updated, heldUp := update(s, ids, renderer)
		created, scalingOut := createPods(s, ids, renderer, claims)
		d.add(updated, created, deleteUnusedClaims(ids, revisions, claims))
		d.scaling, d.heldUp = cmp.Or(scalingIn, scalingOut), heldUp
	}
	tended, cannotGrow := tendClaims(s, ids, revisions, claims)
	d.add(tendResizes(s, ids, revisions), tended)
	d.cannotGrow = cannotGrow
	d.record = ids.contextWrite(renderer.decorations)
	s.err = cmp.Or(s.err, renderer.decorations.Err)
	return assemble(s, ids, revisions, d)
}
