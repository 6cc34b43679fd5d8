package collaset

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// scale brings the number of units to replicas. A replace pair is one unit, for
// which its origin stands.
func (s *pass) scale() {
	var staying []*unit
	var terminating []*unit
	awaited := 0 // IDs that are not free yet, and whose places are not to be filled until they are
	for _, u := range s.units {
		switch {
		case u.origin != nil:
		case u.leaving:
			awaited++
		case u.marked(keyScaleIn) && s.vacant(u):
			// Deleted already, so past saving. Its ID, claims and name are for whoever comes next.
			s.scaling = ReasonScaleIn
			s.scaleIn(u.replacement)
			if awaited++; len(u.dying) > 0 {
				terminating = append(terminating, u)
			}
		default:
			staying = append(staying, u)
		}
	}
	replicas := int(*s.set.Spec.Replicas)
	victims := s.victims(staying, replicas)
	for _, u := range staying {
		for _, half := range []*unit{u, u.replacement} {
			if victims.Has(u) {
				s.scaleIn(half)
			} else if half != nil {
				s.spare(half, "the set no longer has too many pods")
			}
		}
	}
	if len(staying) < replicas {
		for _, u := range terminating {
			s.work.WaitOn(s.ref, kube.PodKind.RefOf(u.dying[0]), ReasonTerminating, "instance ID %d is free for a new pod once %s is gone", u.id, u.dying[0].Name)
		}
	}
	if missing := replicas - len(staying) - awaited; missing > 0 {
		s.scaleOut(missing, staying)
	}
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

func (s *pass) victims(units []*unit, keep int) sets.Set[*unit] {
	if len(units) <= keep {
		return nil
	}
	listed := sets.New(s.set.Spec.ScaleStrategy.PodToDelete...)
	requested := func(u *unit) bool {
		return listed.Has(u.podName()) || u.pod != nil && lifecycle.MarkedForDeletion(u.pod) && u.replacement == nil
	}
	selection, err := rollout.SelectVictims(rollout.VictimInput{
		Members: members(units),
		Keep:    keep,
		Pace: s.inOrder(units, func(u *unit) []bool {
			return []bool{requested(u), u.marked(keyScaleIn), u.pod == nil}
		}),
	})
	return s.picked(selection, err)
}

// scaleIn takes a victim, which may be nil, one step towards its deletion.
func (s *pass) scaleIn(u *unit) {
	if u == nil {
		return
	}
	s.scaling = ReasonScaleIn
	u.mark(keyScaleIn, true)
	if u.pod == nil || lifecycle.MarkedForDeletion(u.pod) {
		return
	}
	if s.allowed(u, scaleInOp, *s.set.Spec.ScaleStrategy.OperationDelaySeconds, ReasonScaleIn, "begin to drain it: the set has too many pods") {
		s.work.Add(kube.PodKind.Delete(u.pod).InLane(u.lane()).Because(ReasonScaleIn, "it is drained; scale in to %d", *s.set.Spec.Replicas))
	}
}

// spare cancels the scale-in of a unit whose pod is not deleted yet.
func (s *pass) spare(u *unit, why string) {
	if u.pod == nil {
		return
	}
	u.mark(keyScaleIn, false)
	if u.summary().scalingIn {
		s.patchPod(u, scaleInOp.Undo(u.pod), ReasonCancelled, "cancel its scale-in: %s", why)
	}
}

// scaleOut allocates IDs. They get the updated revision, highest first, while the
// partition has room for it.
func (s *pass) scaleOut(missing int, staying []*unit) {
	if ok, room := s.reserve(missing); !ok {
		s.trouble(kusion.CollaSetScale, plan.Ref{}, plan.ReasonTooLarge,
			"spec.replicas: ResourceContext %s could not be stored with %d more instance IDs; it has room for %d", s.set.ContextName(), missing, room)
		return
	}
	quota := 0
	if !s.byLabel() {
		quota = s.updateQuota()
		for _, u := range staying {
			if s.onUpdated(u) {
				quota--
			}
		}
	}
	added := make([]*unit, missing)
	for i := range added {
		added[i] = s.allocate()
	}
	for _, u := range slices.Backward(added) {
		revision := s.currentRevision
		if quota--; quota >= 0 {
			revision = s.history.Updated
		}
		u.put(keyRevision, revision)
		u.mark(keyJustCreated, true)
	}
}
