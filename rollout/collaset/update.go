package collaset

import (
	"cmp"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func (s *pass) byLabel() bool { return s.set.Spec.UpdateStrategy.RollingUpdate.ByLabel != nil }

// updateQuota is how many units the partition lets have the updated revision.
func (s *pass) updateQuota() int {
	return max(int(*s.set.Spec.Replicas)-int(*s.set.Spec.UpdateStrategy.RollingUpdate.ByPartition.Partition), 0)
}

// onUpdated reports whether a unit has the updated revision, by its pod or its
// entry. Once its origin is going, a pair has that of its new half.
func (s *pass) onUpdated(u *unit) bool {
	if u.replacement != nil && committed(u) {
		u = u.replacement
	}
	return u.running().revision == s.history.Updated || u.data[keyRevision] == s.history.Updated
}

// update takes each unit that is not being scaled in towards the version it should have.
func (s *pass) update() {
	units := slices.DeleteFunc(slices.Clone(s.units), func(u *unit) bool { return u.origin != nil || u.marked(keyScaleIn) })
	s.readDecorations()
	s.nextReplacement = s.aboveUpdated(units)
	inScope := s.scope(units)
	running := sets.New[string]()
	for _, u := range s.units {
		if u.pod != nil {
			running.Insert(u.running().revision)
		}
	}

	var heldBack []string
	var due []*unit
	targets := map[*unit]version{}
	for _, u := range units {
		revision := u.running().revision
		if u.replacement != nil && committed(u) {
			// There is no way back, so a narrower scope must not roll the new half back.
			revision = cmp.Or(u.replacement.running().revision, revision)
		}
		switch {
		case inScope(u), u.pod == nil && s.neverRan(u, running):
			revision = s.history.Updated
		case u.pod == nil && s.content(revision) == nil:
			revision = s.currentRevision
		}
		if revision != s.history.Updated && u.pod != nil {
			heldBack = append(heldBack, u.pod.Name)
		}
		wanted, known := s.wantedVersion(u, revision)
		if known {
			s.followClaimEdit(u, wanted)
		}
		switch {
		case !known:
		case u.replacement != nil:
			s.tendPair(u, wanted)
		case u.pod == nil:
			u.record(wanted)
		case s.needsBudget(u, wanted, inScope(u)):
			due, targets[u] = append(due, u), wanted
		default:
			s.updatePod(u, wanted, inScope(u))
		}
	}
	held, why := sets.New(due...), "the API server has refused an update"
	if refusal := recallRefusal(s.units, targets, s.set.Generation, s.previous); refusal != "" {
		s.trouble(kusion.CollaSetUpdate, plan.Ref{}, ReasonUpdateRefused, "%s; any edit of the spec tries again", refusal)
		s.work.Warn(s.ref, ReasonUpdateRefused, "%s", refusal)
	} else {
		held, why = s.heldByBudget(units, due), "the default budget is used up"
	}
	s.heldUp = len(held) > 0
	for _, u := range due {
		if held.Has(u) {
			s.windDown(u, why)
			s.recordRunning(u)
		} else {
			s.updatePod(u, targets[u], inScope(u))
		}
	}
	s.reportHeldBack(heldBack)
}

// followClaimEdit gives a pod its new revision at once if only the claim templates were
// edited. The claims then follow, and the pod is neither drained nor restarted.
func (s *pass) followClaimEdit(u *unit, wanted version) {
	if u.pod == nil || !s.onlyClaimsDiffer(u.pod, u.running(), wanted) {
		return
	}
	after := withLabel(u.pod, appsv1.ControllerRevisionHashLabelKey, wanted.revision)
	if s.byLabel() {
		after = withoutLabels(after, kusion.CollaSetUpdateIndicateLabelKey)
	}
	u.record(wanted)
	u.mark(keyRecreating, false)
	s.patchPod(u, after, ReasonRelabelled, "revision %s changes only its claim templates", wanted.revision)
}

// needsBudget reports whether updating the pod would disrupt it. One that is labelled for
// deletion or replacement goes anyway.
func (s *pass) needsBudget(u *unit, wanted version, inScope bool) bool {
	have := u.running()
	if u.summary().toDelete || u.summary().toReplace || have == wanted && (!inScope || s.mountsClaims(u.pod, wanted)) {
		return false
	}
	if _, err := s.render(wanted); err != nil {
		return false
	}
	return s.set.Spec.UpdateStrategy.PodUpdatePolicy != kusion.CollaSetInPlaceOnlyPodUpdateStrategyType || s.inPlace(u, have, wanted).Possible()
}

// heldByBudget returns the due units that must wait. What lets a serving pod through
// is confirmed past the cache.
func (s *pass) heldByBudget(units, due []*unit) sets.Set[*unit] {
	if len(due) == 0 {
		return nil
	}
	operationType := updateOp.Type
	if s.set.Spec.UpdateStrategy.PodUpdatePolicy == kusion.CollaSetReplacePodUpdateStrategyType {
		operationType = deleteType
	}
	rules := list(s, kusion.PodTransitionRuleKind, plan.Query{})
	in := budgetInput{units: units, due: due, checks: preChecksOf(rules, operationType)}
	result := applyBudget(in)
	if result.defers {
		current := list(s, kusion.PodTransitionRuleKind, plan.Query{Fresh: true, MetadataOnly: true})
		in.checks = preChecksOf(slices.DeleteFunc(rules, func(seen *kusion.PodTransitionRule) bool {
			return !slices.ContainsFunc(current, func(now *kusion.PodTransitionRule) bool {
				return now.UID == seen.UID && now.Generation == seen.Generation && now.DeletionTimestamp == nil
			})
		}), operationType)
		result = applyBudget(in)
	}
	if result.spends {
		in.changed = s.changedPods()
		result = applyBudget(in)
	}
	if len(result.held) > 0 {
		s.work.Wait(s.ref, rollout.ReasonBudgetExhausted,
			"an update may leave %d of its pods unavailable, so %d more wait for %s; a PodTransitionRule with an availablePolicy sets another budget",
			result.limit, len(result.held), brief.List(result.unavailable.UnsortedList()))
	}
	return result.held
}

// changedPods names the set's pods that were written, made or deleted after the view was taken.
func (s *pass) changedPods() sets.Set[string] {
	seen := make(map[string]string, len(s.pods))
	for _, pod := range s.pods {
		seen[pod.of.Name] = pod.of.ResourceVersion
	}
	changed := sets.New[string]()
	for _, pod := range list(s, kube.PodKind, plan.Query{Owner: s.set.UID, Fresh: true, MetadataOnly: true}) {
		if s.controls(pod) && seen[pod.Name] != pod.ResourceVersion {
			changed.Insert(pod.Name)
		}
		delete(seen, pod.Name)
	}
	return changed.Union(sets.KeySet(seen))
}

// neverRan reports whether an ID awaits a pod of a revision that no pod runs. The
// server may be refusing that template, and editing it must be enough to mend it.
func (s *pass) neverRan(u *unit, running sets.Set[string]) bool {
	revision := u.data[keyRevision]
	return !u.isNew && (u.marked(keyJustCreated) || u.marked(keyRecreating)) &&
		revision != s.history.Updated && !running.Has(revision) && s.vacant(u)
}

// scope tells the units that are to have the updated revision.
func (s *pass) scope(units []*unit) func(*unit) bool {
	if s.byLabel() {
		return func(u *unit) bool { return hasLabel(u.pod, kusion.CollaSetUpdateIndicateLabelKey) }
	}
	quota := s.updateQuota()
	if quota >= len(units) {
		return func(*unit) bool { return true }
	}
	selection, err := rollout.Select(rollout.SelectInput{
		Members:   members(units),
		Revision:  s.history.Updated,
		Partition: intstr.FromInt(len(units) - quota),
		Pace: s.inOrder(units, func(u *unit) []bool {
			hasPod := u.pod != nil
			return []bool{
				s.onUpdated(u),
				// Of those, the ones with nothing left to do: the others would exceed the quota.
				u.running().revision == s.history.Updated,
				hasPod && (updateOp.InProgress(u.pod) || hasLabel(u.pod, replaceUpdateLabels...)),
				hasPod,
				hasPod && !u.summary().ready,
				s.decorationsDue(u),
				hasPod && !u.summary().available,
			}
		}),
	})
	return s.picked(selection, err).Has
}

func (s *pass) reportHeldBack(names []string) {
	switch {
	case len(names) == 0:
	case s.byLabel():
		s.work.Wait(s.ref, ReasonNotLabelled, "only pods labelled %s are updated, which leaves out %s", kusion.CollaSetUpdateIndicateLabelKey, brief.List(names))
	default:
		s.work.Wait(s.ref, rollout.ReasonPartition, "partition %d keeps %s from the update; lower it to go on",
			*s.set.Spec.UpdateStrategy.RollingUpdate.ByPartition.Partition, brief.List(names))
	}
}

// updatePod takes a live pod that is in no pair one step towards the wanted version.
func (s *pass) updatePod(u *unit, wanted version, inScope bool) {
	have := u.running()
	due := have != wanted || inScope && !s.mountsClaims(u.pod, wanted)
	policy := s.set.Spec.UpdateStrategy.PodUpdatePolicy
	switch {
	case u.summary().toDelete:
		// The lifecycle deletes it, so its successor may as well be up to date.
		u.record(wanted)
		s.windDown(u, "it is being deleted")
	case !due:
		s.windDown(u, "it is no longer due")
		s.recordRunning(u)
		s.beginReplace(u, wanted, false)
	case !s.renders(wanted, kusion.CollaSetUpdate):
		s.windDown(u, "its new version cannot be rendered")
	case policy == kusion.CollaSetReplacePodUpdateStrategyType || u.summary().toReplace:
		s.windDown(u, "it is to be replaced")
		s.beginReplace(u, wanted, true)
	default:
		s.cancelReplace(u, "the policy is no longer Replace")
		s.changePod(u, have, wanted)
	}
}

// recordRunning takes back an entry that was written ahead of an act that never came.
func (s *pass) recordRunning(u *unit) {
	if running := u.running(); running != u.recorded() && s.current(u.pod) {
		u.record(running)
		u.mark(keyRecreating, false)
	}
}

// changePod updates a pod in place or by recreating it, as the policy says.
func (s *pass) changePod(u *unit, have, wanted version) {
	strategy := s.set.Spec.UpdateStrategy
	change := s.inPlace(u, have, wanted)
	target := "revision " + wanted.revision
	if have.revision == wanted.revision && have.decorations != wanted.decorations {
		target = "its new decorations"
	}
	why := "the policy is Recreate"
	if strategy.PodUpdatePolicy != kusion.CollaSetRecreatePodUpdateStrategyType && !change.Possible() {
		why = brief.List(change.Blockers) + " cannot change in place"
	}

	switch {
	case strategy.PodUpdatePolicy != kusion.CollaSetRecreatePodUpdateStrategyType && change.Possible():
		if s.allowed(u, updateOp, *strategy.OperationDelaySeconds, ReasonUpdateBegun, "begin to drain it for "+target) {
			u.record(wanted)
			s.patchPod(u, withoutDecorationOwners(change.Apply(u.pod), s.view.Marks(wanted.decorations)), ReasonUpdatedInPlace, "it is drained; update it in place to %s", target)
		}
	case strategy.PodUpdatePolicy == kusion.CollaSetInPlaceOnlyPodUpdateStrategyType:
		s.windDown(u, why)
		s.trouble(kusion.CollaSetUpdate, plan.Ref{}, ReasonUpdateFailed, "podUpgradePolicy is InPlaceOnly, and %s", why)
	default:
		if s.allowed(u, recreateOp, *strategy.OperationDelaySeconds, ReasonUpdateBegun, fmt.Sprintf("begin to drain it, to be recreated for %s", target)) {
			u.record(wanted)
			u.mark(keyRecreating, true)
			s.work.Add(kube.PodKind.Delete(u.pod).InLane(u.lane()).Because(ReasonRecreated, "it is drained; recreate it, since %s", why))
		}
	}
}
