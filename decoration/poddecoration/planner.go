// Package poddecoration plans PodDecorations: their revisions, status and deletion.
//
// It writes no pod. The CollaSet planner reads what [Planner] records, and rolls each
// change out by the set's own update policy.
package poddecoration

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/bridge/decorate"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Planner plans one PodDecoration at a time. Its zero value works.
type Planner struct {
	_ base.Room
	// PartitionHolds reads rollingUpdate.partition as Kuperator does: as the number of
	// pods to hold back, not to update. The planner records that on each decoration, where
	// the CollaSet planner reads it.
	PartitionHolds bool
}

// Info implements [plan.Planner].
func (Planner) Info() plan.Info {
	return plan.Info{
		Name: "poddecoration",
		For:  []plan.KindInfo{kusion.PodDecorationKind.KindInfo},
		Reads: []plan.KindInfo{
			kusion.CollaSetKind.KindInfo, kusion.ResourceContextKind.KindInfo, kube.ControllerRevisionKind.KindInfo, kube.PodKind.KindInfo,
		},
		Writes: []plan.Access{
			kusion.PodDecorationKind.Allow(plan.Patch, plan.Status),
			kube.ControllerRevisionKind.Allow(plan.Create, plan.Patch, plan.Delete),
		},
	}
}

// Plan implements [plan.Planner].
func (p Planner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	stored, found, err := kusion.PodDecorationKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	switch {
	case err != nil || !found:
		return plan.Plan{}, err
	case stored.DeletionTimestamp != nil:
		return finalize(ctx, r, stored)
	}
	if errs := stored.Validate(nil); len(errs) > 0 {
		return refuse(stored, errs.ToAggregate()), nil
	}
	return p.reconcile(ctx, r, stored)
}

func refuse(stored *kusion.PodDecoration, err error) (p plan.Plan) {
	after := *stored
	after.Status.ObservedGeneration = stored.Generation
	p.Add(kusion.PodDecorationKind.Status(stored, &after).Because(plan.ReasonInvalid, "the spec is invalid"))
	p.Wait(kusion.PodDecorationKind.RefOf(stored), plan.ReasonInvalid, "%s", brief.Message(err.Error()))
	return p
}

func (p Planner) reconcile(ctx context.Context, r plan.Reader, stored *kusion.PodDecoration) (planned plan.Plan, err error) {
	history, err := rollout.ReadHistory(ctx, r, decorate.ReviseInput(stored), stored.Status.UpdatedRevision)
	if err != nil {
		return plan.Plan{}, err
	}
	after := *p.withPartitionRecorded(stored)
	after.Status = kusion.PodDecorationStatus{
		ObservedGeneration: stored.Generation, CollisionCount: history.CollisionCount,
		CurrentRevision: stored.Status.CurrentRevision, UpdatedRevision: history.Updated,
	}
	view := decorate.Open(ctx, r, decorate.Options{Namespace: stored.Namespace})
	selection := selectPods(view, &after)
	selection.count(&planned)
	selection.reportHeld(&planned)
	selection.warn(&planned)
	if after.Status.CurrentRevision != history.Updated && selection.rolledOut() {
		// New pods get the current revision whatever the partition, so an old view must not move it.
		fresh := decorate.Open(ctx, r, decorate.Options{Namespace: stored.Namespace, Fresh: true, FreshPods: true})
		if selectPods(fresh, &after).rolledOut() {
			after.Status.CurrentRevision = history.Updated
		}
		err = fresh.Err
	}
	if err := cmp.Or(view.Err, err); err != nil {
		return plan.Plan{}, err
	}
	trim, err := trimHistory(ctx, r, stored, history)
	if err != nil {
		return plan.Plan{}, err
	}

	// This write goes first even when it changes nothing, if revisions are to be touched:
	// an old view of the spec must neither renumber nor delete one.
	protected := stored
	if step, needed := kusion.PodDecorationKind.AddFinalizer(stored, kusion.ProtectFinalizer); needed {
		protected = step.After.(*kusion.PodDecoration)
		planned.Add(step.Because(plan.ReasonFinalizerAdded, "add the finalizer, so that its revisions last until it is off every pod"))
	} else if len(trim) > 0 || slices.ContainsFunc(history.Steps, func(step plan.Step) bool { return step.Verb != plan.Create }) {
		planned.Add(kusion.PodDecorationKind.Patch(stored, stored).AsFence().Because(plan.ReasonFence, "make sure that the spec is current"))
	}
	if selection.decoration.HasPartition() {
		recorded := p.withPartitionRecorded(protected)
		planned.Add(kusion.PodDecorationKind.Patch(protected, recorded).Because(ReasonPartitionRecorded,
			"record that its partition counts the pods that are %s", recorded.Annotations[decorate.PartitionAnnotation]))
		protected = recorded
	}
	planned.Add(history.Steps...)
	after.ObjectMeta = protected.ObjectMeta
	planned.Add(kusion.PodDecorationKind.Status(protected, &after).Because(plan.ReasonStatusChanged,
		"%d pods selected, %d updated", after.Status.MatchedPods, after.Status.UpdatedPods))
	planned.Add(trim...)
	return planned, nil
}

func (p Planner) withPartitionRecorded(d *kusion.PodDecoration) *kusion.PodDecoration {
	counts := decorate.CountsUpdated
	if p.PartitionHolds {
		counts = decorate.CountsHeld
	}
	recorded := *d
	recorded.Annotations = labels.Merge(d.Annotations, labels.Set{decorate.PartitionAnnotation: counts})
	return &recorded
}

func trimHistory(ctx context.Context, r plan.Reader, stored *kusion.PodDecoration, history rollout.History[decorate.Content]) (steps []plan.Step, err error) {
	limits := kusion.PodDecoration{Spec: kusion.PodDecorationSpec{HistoryLimit: stored.Spec.HistoryLimit}}
	kusion.SetDefaultPodDecoration(&limits)
	inUse := sets.New(stored.Status.CurrentRevision, stored.Status.UpdatedRevision)
	trim := func() []plan.Step { return history.Prune(int(limits.Spec.HistoryLimit), sets.List(inUse)...) }
	for _, fresh := range []bool{false, true} {
		if len(trim()) == 0 {
			return nil, nil
		}
		_, revisions, err := usersOf(ctx, r, stored, fresh)
		if err != nil {
			return nil, err
		}
		inUse.Insert(revisions...)
	}
	return trim(), nil
}
