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
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Planner plans one CollaSet at a time. Its zero value works.
type Planner struct {
	_ base.Room
	// DecorationPartitionHolds reads a PodDecoration's partition as Kuperator does: as
	// the number of pods to hold back, not to update. Give the PodDecoration planner's
	// PartitionHolds the same value.
	DecorationPartitionHolds bool
}

// Info implements [plan.Planner].
func (Planner) Info() plan.Info {
	return plan.Info{
		Name: "collaset",
		For:  []plan.KindInfo{kusion.CollaSetKind.KindInfo},
		Reads: []plan.KindInfo{
			kusion.ResourceContextKind.KindInfo, kube.ControllerRevisionKind.KindInfo,
			kube.PodKind.KindInfo, kube.PersistentVolumeClaimKind.KindInfo, kusion.PodDecorationKind.KindInfo,
			kusion.PodTransitionRuleKind.KindInfo, kube.StorageClassKind.KindInfo,
		},
		Writes: []plan.Access{
			kusion.CollaSetKind.Allow(plan.Patch, plan.Status),
			kusion.ResourceContextKind.Allow(plan.Create, plan.Patch, plan.Delete),
			kube.ControllerRevisionKind.Allow(plan.Create, plan.Patch, plan.Delete),
			kube.PodKind.Allow(plan.Create, plan.Patch, plan.Delete),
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
	if stored.Spec.Replicas == nil {
		// The number of pods is about to be written down, so it must be today's.
		r = plan.Fresh(r)
	}
	s := &pass{Planner: p, ctx: ctx, reader: r, now: req.Now, previous: req.Previous, stored: stored, set: stored.DeepCopy()}
	s.ref = kusion.CollaSetKind.RefOf(stored)
	kusion.SetDefaultCollaSet(s.set)

	var planned plan.Plan
	if stored.DeletionTimestamp != nil {
		planned = s.finalize()
	} else if errs := stored.Validate(nil); len(errs) > 0 {
		planned = s.refuse(errs.ToAggregate())
	} else {
		planned = s.reconcile()
	}
	if s.err != nil {
		return plan.Plan{}, s.err
	}
	return planned, nil
}

// pass is the making of one plan.
type pass struct {
	Planner
	ctx      context.Context
	reader   plan.Reader
	now      time.Time
	previous []plan.Result
	// err is the first read error, which voids the plan.
	err error

	ref plan.Ref
	// stored is the set as read, and set a copy with defaults.
	stored, set *kusion.CollaSet
	// pods are the set's own, as read.
	pods []ownPod
	ids
	revisions
	claims
	decorations

	// work holds the writes to pods and claims, which the context write licenses.
	work plan.Plan
	// beforeRelease holds the deletes that must be done before an ID is free again.
	beforeRelease []plan.Step
	// heldUp is set if pods that are due for an update must wait.
	heldUp bool
	// scaling is the reason of the Scale condition, and troubles say why one is False.
	scaling  plan.Reason
	troubles map[kusion.CollaSetConditionType][]string
}

func (s *pass) reconcile() plan.Plan {
	s.readPods(plan.Query{})
	s.readIDs()
	s.readRevisions()
	s.readClaims()
	if s.err != nil {
		return plan.Plan{}
	}
	s.assignPods()
	s.linkPairs()
	if !s.set.Spec.Paused {
		s.include()
		s.exclude()
	}
	s.releaseIDs()
	s.clearEndedPairs()
	if s.set.Spec.Replicas == nil {
		s.set.Spec.Replicas = ptr.To(countStaying(s.units))
	}
	if s.set.Spec.Paused {
		s.pause()
		s.tendClaims()
		return s.assemble()
	}
	s.scale()
	s.markForDeletion()
	s.update()
	s.createPods()
	s.err = cmp.Or(s.err, s.view.Err)
	s.deleteUnusedClaims()
	s.tendClaims()
	return s.assemble()
}

// assemble puts the writes in order. Those to the set, its revision and its context
// are barriers, so that no pod or claim is touched from an old view of them.
func (s *pass) assemble() plan.Plan {
	record := s.contextWrite()
	if s.overflows() {
		record, s.work.Steps, s.beforeRelease = nil, nil, nil
		s.trouble(kusion.CollaSetScale, plan.Ref{}, plan.ReasonTooLarge,
			"ResourceContext %s would pass the 1.5 MiB that can be stored; scale in or update fewer pods at once", s.set.ContextName())
	}
	acting := len(s.work.Steps)+len(s.beforeRelease) > 0

	var p plan.Plan
	p.Add(s.setPatch(), s.statusWrite())
	if len(p.Steps) == 0 && (acting || len(record) > 0) {
		p.Add(kusion.CollaSetKind.Patch(s.stored, s.stored).AsFence().Because(plan.ReasonFence, "make sure that the spec is current"))
	}
	p.Add(s.history.Steps...)
	if len(s.beforeRelease) > 0 {
		p.Add(s.contextFence()...)
		p.Add(s.beforeRelease...)
	}
	if p.Add(record...); len(record) == 0 && slices.ContainsFunc(s.work.Steps, needsCurrentContext) {
		p.Add(s.contextFence()...)
	}
	p.Append(s.work)
	p.Add(s.history.Prune(int(s.set.Spec.HistoryLimit), s.revisionsInUse()...)...)
	return p
}

// needsCurrentContext tells the steps that an old context could make harmful.
// Beginning and ending operations can be taken back, and saves a write without it.
func needsCurrentContext(step plan.Step) bool {
	return !slices.Contains([]plan.Reason{ReasonUpdateBegun, ReasonUpdateFinished, ReasonCancelled}, step.Reason)
}

// setPatch adds the finalizer, fills in replicas, and drops the requests that need no more attention.
func (s *pass) setPatch() plan.Step {
	after := s.stored.DeepCopy()
	if !s.set.Spec.Paused {
		s.dropServedRequests(&after.Spec.ScaleStrategy)
	}
	// The scale subresource, and so autoscalers and disruption budgets, fail without the field.
	after.Spec.Replicas = s.set.Spec.Replicas
	if slices.Contains(after.Finalizers, kusion.CollaSetFinalizer) {
		if s.stored.Spec.Replicas == nil {
			return kusion.CollaSetKind.Patch(s.stored, after).Because(ReasonReplicasKept, "spec.replicas is unset; keep its %d pods", *after.Spec.Replicas)
		}
		return kusion.CollaSetKind.Patch(s.stored, after).Because(ReasonRequestServed, "drop the pod names that were acted on")
	}
	after.Finalizers = append(after.Finalizers, kusion.CollaSetFinalizer)
	return kusion.CollaSetKind.Patch(s.stored, after).Because(plan.ReasonFinalizerAdded, "add the finalizer, so that pods are drained when it is deleted")
}

func (s *pass) controls(obj metav1.Object) bool { return metav1.IsControlledBy(obj, s.set) }

// list reads objects of the set's namespace. After an error it reads none, and
// the plan is thrown away.
func list[T plan.Object](s *pass, kind plan.Kind[T], q plan.Query) []T {
	if s.err != nil {
		return nil
	}
	q.Namespace = s.set.Namespace
	objects, err := kind.List(s.ctx, s.reader, q)
	s.err = err
	return objects
}

// get reads the object that a query names, or returns nil.
func get[T plan.Object](s *pass, kind plan.Kind[T], q plan.Query) (obj T) {
	if q.Name != "" {
		if objects := list(s, kind, q); len(objects) > 0 {
			obj = objects[0]
		}
	}
	return obj
}
