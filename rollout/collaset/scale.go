package collaset

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

type scaler struct {
	*snapshot
	ids       *idTable
	revisions *revisionCache
	out       *work
	scaling   plan.Reason
}

// scale brings the number of units to replicas. A replace pair is one unit, for
// which its origin stands. The reason is [ReasonScaleIn] while there are victims, and else empty.
func scale(snapshot *snapshot, ids *idTable, revisions *revisionCache) (*work, plan.Reason) {
	p := &scaler{snapshot: snapshot, ids: ids, revisions: revisions, out: newWork(snapshot, ReasonScaleInFailed)}
	var staying []*unit
	var terminating []*unit
	awaited := 0 // IDs that are not free yet, and whose places are not to be filled until they are
	for _, u := range p.ids.units {
		switch {
		case u.origin != nil:
		case u.leaving:
			awaited++
		case u.marked(keyScaleIn) && p.vacant(u):
			// Deleted already, so past saving. Its ID, claims and name are for whoever comes next.
			p.scaling = ReasonScaleIn
			p.scaleIn(u.replacement)
			awaited++
			if len(u.dying) > 0 {
				terminating = append(terminating, u)
			}
		default:
			staying = append(staying, u)
		}
	}
	replicas := int(*p.set.Spec.Replicas)
	victims := p.victims(staying, replicas)
	for _, u := range staying {
		for _, half := range []*unit{u, u.replacement} {
			if victims.Has(u) {
				p.scaleIn(half)
			} else if half != nil {
				p.out.spare(half, "the set no longer has too many pods")
			}
		}
	}
	if len(staying) < replicas {
		for _, u := range terminating {
			p.out.WaitOn(p.ref, kube.PodKind.RefOf(u.dying[0]), ReasonTerminating, "instance ID %d is free for a new pod once %s is gone", u.id, u.dying[0].Name)
		}
	}
	if missing := replicas - len(staying) - awaited; missing > 0 {
		p.scaleOut(missing, staying)
	}
	return p.out, p.scaling
}

// countStaying returns the replicas at which the set neither grows nor shrinks.
func countStaying(units []*unit) (count int32) {
	for _, u := range units {
		if u.origin == nil && !u.leaving && !u.marked(keyScaleIn) {
			count++
		}
	}
	return count
}

func (p *scaler) victims(units []*unit, keep int) sets.Set[*unit] {
	if len(units) <= keep {
		return nil
	}
	listed := sets.New(p.set.Spec.ScaleStrategy.PodToDelete...)
	requested := func(u *unit) bool {
		return listed.Has(u.podName()) || u.toDelete() && u.replacement == nil
	}
	queue := ordered(units, func(u *unit) []bool { return []bool{requested(u), u.marked(keyScaleIn), u.pod == nil} })
	return sets.New(queue[:len(units)-keep]...)
}

// scaleIn takes a victim, which may be nil, one step towards its deletion.
func (p *scaler) scaleIn(u *unit) {
	if u == nil {
		return
	}
	p.scaling = ReasonScaleIn
	u.mark(keyScaleIn, true)
	if u.pod == nil || lifecycle.MarkedForDeletion(u.pod) {
		return
	}
	if p.out.allowed(u, scaleInOp, *p.set.Spec.ScaleStrategy.OperationDelaySeconds, ReasonScaleIn, "begin to drain it: the set has too many pods") {
		p.out.Add(kube.PodKind.Delete(u.pod).InLane(u.lane()).Because(ReasonScaleIn, "it is drained; scale in to %d", *p.set.Spec.Replicas))
	}
}

// scaleOut allocates IDs. They get the updated revision, highest first, while the
// partition has room for it.
func (p *scaler) scaleOut(missing int, staying []*unit) {
	if ok, room := p.ids.reserve(missing, p.revisions.history.Updated); !ok {
		p.out.fail(kusion.CollaSetScale, plan.Ref{}, plan.ReasonTooLarge,
			"spec.replicas: ResourceContext %s could not be stored with %d more instance IDs; it has room for %d", p.set.ContextName(), missing, room)
		return
	}
	quota := 0
	if !p.byLabel() {
		quota = p.updateQuota()
		for _, u := range staying {
			if p.revisions.onUpdated(u) {
				quota--
			}
		}
	}
	added := make([]*unit, missing)
	for i := range added {
		added[i] = p.ids.allocate()
	}
	for _, u := range slices.Backward(added) {
		revision := p.revisions.currentRevision
		if quota > 0 {
			quota--
			revision = p.revisions.history.Updated
		}
		u.put(keyRevision, revision)
		u.mark(keyJustCreated, true)
	}
}
